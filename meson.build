project('splift', 'c', version: '0.3.0', meson_version: '>=1.0',
        default_options: ['c_std=c11', 'warning_level=2', 'werror=true', 'buildtype=debugoptimized',
                          'pkgconfig.relocatable=true'])

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-Wmissing-prototypes', '-Wshadow', '-Wno-missing-field-initializers',
                      language: 'c')
root = include_directories('.')
glib = dependency('glib-2.0', version: '>=2.70', include_type: 'system')
jansson = dependency('jansson', include_type: 'system')
mpi = dependency('ompi-c', include_type: 'system', required: get_option('mpi'))

subdir('runtime')
if mpi.found()
  subdir('runtime/mpi')
  subdir('examples')
endif
subdir('recognizer')
subdir('runtime/offload')
subdir('speculate')
subdir('rewriter')
subdir('cli')

# The linker drops libclang from the first two, which use none of it.
splift = executable('splift', 'cli/main.c', c_args: '-DIS_WRAPPER=0', dependencies: cli, install: true)
splift_cc = executable('splift-cc', 'cli/main.c', c_args: '-DIS_WRAPPER=1', dependencies: cli, install: true)
analyser = executable('splift-analyser', 'cli/analyser.c', dependencies: cli, install: true,
                      install_dir: analyser_folder, install_rpath: llvm_libdir)

subdir('packaging')
subdir('tests')
