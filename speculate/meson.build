speculate_sources = files(
  'announce.c',
  'closed.c',
  'cut.c',
  'dependence.c',
  'flow.c',
  'place.c',
  'plan.c',
  'product.c',
  'scalars.c',
  'search.c',
  'shape.c',
  'slice.c',
  'summary.c',
)
speculate = declare_dependency(link_with: static_library('speculate', speculate_sources, dependencies: recognizer),
                        dependencies: recognizer)
