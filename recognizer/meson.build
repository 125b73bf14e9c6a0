llvm_configs = []
foreach version : [19, 22, 21, 20, 18, 17]
  llvm_configs += 'llvm-config-@0@'.format(version)
endforeach
llvm_config = find_program(llvm_configs, 'llvm-config', version: '>=17')
llvm_includedir = run_command(llvm_config, '--includedir', check: true).stdout().strip()
llvm_libdir = run_command(llvm_config, '--libdir', check: true).stdout().strip()

# Linked by its path: with -L, that folder's libgomp.so, which is libomp, would be found first.
libclang = declare_dependency(dependencies: cc.find_library('clang', dirs: llvm_libdir),
                              compile_args: ['-isystem', llvm_includedir])

recognizer_sources = files(
  'arena.c',
  'arrays.c',
  'concept.c',
  'conditions.c',
  'dialect.c',
  'directives.c',
  'effects.c',
  'expr.c',
  'factorisations.c',
  'fills.c',
  'image.c',
  'inline.c',
  'ir_print.c',
  'jumps.c',
  'leftovers.c',
  'libc.c',
  'lower_call.c',
  'lower_cursor.c',
  'lower_errors.c',
  'lower_expr.c',
  'lower_layout.c',
  'lower_order.c',
  'lower_place.c',
  'lower_stmt.c',
  'lower_unit.c',
  'match.c',
  'matrices.c',
  'meshes.c',
  'motion.c',
  'nest.c',
  'nest_print.c',
  'normalise.c',
  'obstacle.c',
  'operands.c',
  'parse.c',
  'preprocess.c',
  'process.c',
  'recognize.c',
  'relations.c',
  'source.c',
  'stmt.c',
  'targets.c',
  'term.c',
  'unify.c',
  'words.c',
)
recognizer = declare_dependency(
  link_with: static_library('recognizer', recognizer_sources, include_directories: root,
                            dependencies: [glib, libclang]),
  include_directories: root, dependencies: glib)
