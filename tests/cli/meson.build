scripts = executable('test_scripts', 'test_scripts.c', dependencies: [check, glib])
foreach topic : ['cc', 'report', 'rewrite', 'package']
  test('cli ' + topic, scripts, args: [meson.current_source_dir() / topic], suite: 'cli', timeout: 600,
       depends: [splift, splift_cc, analyser, libsplift.get_static_lib(), libsplift.get_shared_lib()],
       env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
endforeach
test('cli command', executable('test_command', 'test_command.c', dependencies: [check, cli]), suite: 'cli')
