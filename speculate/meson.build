speculate_sources = files(
  'plan.c',
)
speculate = declare_dependency(link_with: static_library('speculate', speculate_sources, dependencies: recognizer),
                        dependencies: recognizer)
