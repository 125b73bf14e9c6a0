rewriter_sources = files(
  'rewrite.c',
  'aside.c',
  'batches.c',
  'body.c',
  'dense.c',
  'dense_nest.c',
  'functions.c',
  'steps.c',
  'tables.c',
  'text.c',
  'edit.c',
  'guard.c',
  'locate.c',
  'share.c',
  'splice.c',
)
rewriter = declare_dependency(link_with: static_library('rewriter', rewriter_sources, dependencies: speculate),
                        dependencies: speculate)
