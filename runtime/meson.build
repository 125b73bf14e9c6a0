runtime_sources = files('site.c')
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
libm = cc.find_library('m')
libsplift = both_libraries('splift', runtime_sources, include_directories: root, dependencies: [openmp, libm],
                           pic: true, soversion: 0, install: true)
install_headers('splift.h')
