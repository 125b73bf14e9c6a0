ptx = custom_target(input: '../../runtime/offload/kernels.c', output: 'kernels.ptx', depends: libsplift_offload,
                    command: [offload_compiler, '--offload-arch=sm_90', '--offload-device-only', '-nogpulib', '-S',
                              '@INPUT@', '-o', '@OUTPUT@'], build_by_default: true)
test('programs on a device', scripts, args: [meson.current_source_dir() / 'device'], suite: 'offload', timeout: 900,
     depends: [remote_tools, libsplift_offload, ptx], env: remote_environment)
