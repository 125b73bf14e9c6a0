# Only clang compiles for both targets, whichever compiler builds the rest.
offload_clang = find_program('clang-19', required: get_option('offload'))
has_offload = (offload_clang.found() and
               find_program('clang-linker-wrapper-19', required: get_option('offload')).found() and
               cc.find_library('omptarget', dirs: llvm_libdir, required: get_option('offload')).found())
if not has_offload
  subdir_done()
endif

offload_compiler = [offload_clang, '-std=c11', '-O2', '-D_GNU_SOURCE', '-fopenmp', '-ffp-contract=off',
                    '-I', meson.project_source_root(), '-Wall', '-Wextra', '-Wno-missing-field-initializers',
                    '-Wno-unknown-cuda-version', get_option('werror') ? ['-Werror'] : []]
for_gpu = ['-Xopenmp-target=nvptx64-nvidia-cuda', '-march=' + get_option('gpu'),
           '--libomptarget-nvptx-bc-path=' + llvm_libdir]
targets = ['-fopenmp-targets=x86_64-pc-linux-gnu']
if get_option('gpu') != '' and find_program('ptxas', required: false).found()
  targets = [targets[0] + ',nvptx64-nvidia-cuda', for_gpu]
endif

libsplift_offload = custom_target(
    input: ['device.c', 'kernels.c'], output: 'libsplift-offload.so',
    depend_files: ['device.h', 'reals.h', '../remote/places.h', '../splift.h', '../packed/pack.h',
                   '../validity/watch.h', '../system/support.h'],
    command: [offload_compiler, targets, '-shared', '-fPIC', '-fvisibility=hidden', '@INPUT@', '-o', '@OUTPUT@',
              '-Wl,-soname,libsplift-offload.so', '-Wl,-z,defs', '-Wl,-rpath,' + llvm_libdir,
              '-L' + llvm_libdir],
    build_by_default: true, install: true, install_dir: get_option('libdir'))
