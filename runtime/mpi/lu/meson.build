mpi_sources += files(
  'column_store.c',
  'dynamic.c',
  'eliminate.c',
  'failure.c',
  'heap.c',
  'input.c',
  'left.c',
  'level_solve.c',
  'lists.c',
  'lu.c',
  'markowitz.c',
  'refactor.c',
  'refine.c',
  'remainder.c',
  'right.c',
  'solve.c',
  'weights.c',
)
lu_kernels = []
foreach isa, flags : instruction_sets
  lu_kernels += static_library('lu-' + isa, 'block.c', include_directories: root, dependencies: mpi,
      c_args: runtime_args + flags + (isa == 'avx2' ? ['-mfma'] : []) +
              ['-DREAL_SIZE=8', '-DRUN_BLOCK=__splift_lu_block_' + isa],
      pic: true).extract_all_objects(recursive: false)
endforeach

# SuiteSparse has pkg-config files only from version 7 on.
orderings = []
has_orderings = true
foreach name : ['amd', 'btf', 'colamd']
  orderings += cc.find_library(name, has_headers: 'suitesparse' / name + '.h', required: get_option('suitesparse'))
  has_orderings = has_orderings and orderings[-1].found()
endforeach
mpi_sources += files(has_orderings ? 'order.c' : 'no_order.c')
mpi_dependencies += has_orderings ? orderings : []
install_headers('../splift_lu.h')
