install_subdir(meson.project_source_root() / 'concepts', install_dir: data_folder)
install_man('splift.1')
install_data('splift.bash', rename: 'splift', install_dir: get_option('datadir') / 'bash-completion/completions')

import('pkgconfig').generate(libsplift, name: 'splift', description: 'Runtime for code rewritten by splift')
if mpi.found()
  import('pkgconfig').generate(libsplift_mpi_shared, name: 'splift-mpi', requires: ['ompi-c', 'splift'],
                               description: 'Sparse and dense matrices on Open MPI')
endif
if has_offload
  import('pkgconfig').generate(name: 'splift-offload', libraries: libsplift_offload, requires: 'splift',
                               description: 'Runs code rewritten by splift on a GPU')
endif

cmake_folder = get_option('libdir') / 'cmake/splift'
to_prefix = ''
foreach part : cmake_folder.split('/')
  to_prefix += '/..'
endforeach
foreach name : ['splift-config.cmake', 'splift-config-version.cmake']
  configure_file(input: name + '.in', output: name, format: 'cmake@', install_dir: cmake_folder, configuration: {
    'VERSION': meson.project_version(),
    'TO_PREFIX': to_prefix,
    'BIN_FOLDER': get_option('bindir'),
    'LIB_FOLDER': get_option('libdir'),
    'INCLUDE_FOLDER': get_option('includedir'),
  })
endforeach
