mpi_sources = files(
  'binary.c',
  'cuts.c',
  'dense.c',
  'dense_product.c',
  'entries.c',
  'exchange.c',
  'executor.c',
  'file.c',
  'gzip.c',
  'index_set.c',
  'injective.c',
  'layout.c',
  'market.c',
  'matrix.c',
  'move.c',
  'partition.c',
  'ranks.c',
  'read.c',
  'reduce.c',
  'schedule.c',
  'space.c',
)
mpi_sources += files('serve/host.c', 'serve/open.c', 'serve/rotation.c', 'serve/server.c',
                     'serve/transfers.c', 'serve/work.c')
mpi_dependencies = [mpi, libm, dependency('zlib')]
subdir('lu')

libsplift_mpi = static_library('splift-mpi', mpi_sources, objects: lu_kernels, include_directories: root, c_args: runtime_args,
                               link_with: libsplift.get_static_lib(), dependencies: mpi_dependencies, pic: true,
                               install: true)
libsplift_mpi_shared = shared_library('splift-mpi', objects: libsplift_mpi.extract_all_objects(recursive: true),
                                      link_with: libsplift.get_shared_lib(), dependencies: mpi_dependencies,
                                      soversion: 0, install: true, install_rpath: '$ORIGIN')
install_headers('splift_mpi.h')

# For programs of this project, which link it statically.
splift_mpi = declare_dependency(link_with: libsplift_mpi, include_directories: [root, '.'],
                                dependencies: [mpi_dependencies, openmp])
