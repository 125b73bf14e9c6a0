check = dependency('check', include_type: 'system', required: get_option('tests'))
if check.found()
  check = declare_dependency(dependencies: check, include_directories: '..')
  subdir('cli')
  subdir('recognizer')
  subdir('speculate')
  subdir('runtime')
  subdir('programs')
  subdir('dense')
  subdir('remote')
  if has_offload
    subdir('offload')
  endif
  if mpi.found()
    subdir('mpi')
    subdir('lu')
  endif
endif
if get_option('fuzzers')
  subdir('fuzz')
endif
