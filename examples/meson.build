sparse_lu = executable('sparse_lu', 'sparse_lu.c', dependencies: splift_mpi)
