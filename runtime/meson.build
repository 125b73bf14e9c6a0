runtime_sources = files(
  'columns.c',
  'deal.c',
  'decide.c',
  'dense/clusters.c',
  'dense/elimination.c',
  'dense/gemm.c',
  'dense/lu.c',
  'dense/nest.c',
  'dispatch.c',
  'execute.c',
  'injective.c',
  'levels.c',
  'listing.c',
  'memory.c',
  'modes.c',
  'overlap.c',
  'workers.c',
  'owners.c',
  'pack.c',
  'pages.c',
  'pace.c',
  'pipeline.c',
  'plans.c',
  'product_build.c',
  'product_run.c',
  'race.c',
  'refresh.c',
  'schedule.c',
  'search.c',
  'settings.c',
  'site.c',
  'statistics.c',
  'sums.c',
  'survey.c',
  'sweep.c',
  'team.c',
  'trust.c',
  'tuning.c',
  'verify.c',
  'watch.c',
)
subdir('remote')
# Passed by hand, as meson's own OpenMP dependency fails with some clangs.
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
libm = cc.find_library('m')
runtime_args = ['-ffp-contract=off', '-O3']

instruction_sets = {'portable': [], 'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512vl', '-mavx512dq']}
kernel_objects = []
foreach isa, flags : instruction_sets
  foreach size : ['4', '8']
    kernel_objects += static_library('kernels-@0@-@1@'.format(isa, size), 'kernels.c', include_directories: root,
        c_args: runtime_args + flags + ['-DREAL_SIZE=' + size, '-DKERNELS=__splift_@0@_@1@'.format(isa, size)],
        pic: true).extract_all_objects(recursive: false)
    kernel_objects += static_library('dense-@0@-@1@'.format(isa, size), 'dense/kernels.c', include_directories: root,
        c_args: runtime_args + flags + (isa == 'avx2' ? ['-mfma'] : []) +
                ['-DREAL_SIZE=' + size, '-DKERNELS=__splift_dense_@0@_@1@'.format(isa, size)],
        pic: true).extract_all_objects(recursive: false)
  endforeach
endforeach

libsplift = both_libraries('splift', runtime_sources, objects: kernel_objects, include_directories: root,
                           c_args: runtime_args, dependencies: [openmp, libm], pic: true, soversion: 0,
                           install: true)
install_headers('splift.h')
