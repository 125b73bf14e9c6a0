runtime_sources = files(
  'decide.c',
  'race.c',
  'site.c',
  'statistics.c',
  'trials.c',
  'tuning.c',
  'verify.c',
  'dense/clusters.c',
  'dense/elimination.c',
  'dense/gemm.c',
  'dense/lu.c',
  'dense/nest.c',
  'packed/balance.c',
  'packed/columns.c',
  'packed/deal.c',
  'packed/gather.c',
  'packed/listing.c',
  'packed/offsets.c',
  'packed/pack.c',
  'packed/product_build.c',
  'packed/product_run.c',
  'packed/refresh.c',
  'packed/scatter.c',
  'packed/sorted.c',
  'packed/sweep.c',
  'packed/tiers.c',
  'schedule/aside.c',
  'schedule/execute.c',
  'schedule/fresh.c',
  'schedule/injective.c',
  'schedule/levels.c',
  'schedule/overlap.c',
  'schedule/owners.c',
  'schedule/ownership.c',
  'schedule/pipeline.c',
  'schedule/schedule.c',
  'schedule/search.c',
  'schedule/sums.c',
  'schedule/survey.c',
  'schedule/tally.c',
  'schedule/tape.c',
  'schedule/workspace.c',
  'schedule/zeros.c',
  'simd/dispatch.c',
  'system/memory.c',
  'system/modes.c',
  'system/pace.c',
  'system/settings.c',
  'system/team.c',
  'system/workers.c',
  'validity/bytes.c',
  'validity/pages.c',
  'validity/plans.c',
  'validity/trust.c',
  'validity/watch.c',
)
subdir('remote')
# Passed by hand, as meson's own OpenMP dependency fails with some clangs.
openmp = declare_dependency(compile_args: '-fopenmp', link_args: '-fopenmp')
libm = cc.find_library('m')
runtime_args = ['-ffp-contract=off', '-O3']

instruction_sets = {'portable': [], 'avx2': ['-mavx2'], 'avx512': ['-mavx512f', '-mavx512vl', '-mavx512dq']}
# Where each of their variables lives would add megabytes to every program, and time to its link.
kernel_args = runtime_args + (get_option('debug') ? ['-g1'] : [])
kernel_objects = []
foreach isa, flags : instruction_sets
  foreach size : ['4', '8']
    kernel_objects += static_library('kernels-@0@-@1@'.format(isa, size), 'simd/kernels.c', include_directories: root,
        c_args: kernel_args + flags + ['-DREAL_SIZE=' + size, '-DKERNELS=__splift_@0@_@1@'.format(isa, size)],
        pic: true).extract_all_objects(recursive: false)
    kernel_objects += static_library('dense-@0@-@1@'.format(isa, size), 'dense/kernels.c', include_directories: root,
        c_args: kernel_args + flags + (isa == 'avx2' ? ['-mfma'] : []) +
                ['-DREAL_SIZE=' + size, '-DKERNELS=__splift_dense_@0@_@1@'.format(isa, size)],
        pic: true).extract_all_objects(recursive: false)
  endforeach
endforeach

libsplift = both_libraries('splift', runtime_sources, objects: kernel_objects, include_directories: root,
                           c_args: runtime_args, dependencies: [openmp, libm], pic: true, soversion: 0,
                           install: true)
install_headers('splift.h')
