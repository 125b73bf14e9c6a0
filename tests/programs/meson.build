generate = executable('generate', 'generate.c', dependencies: glib)
foreach topic : ['generated', 'corpus', 'guest']
  test('programs ' + topic, scripts, args: [meson.current_source_dir() / topic], suite: 'programs', timeout: 900,
       depends: [generate, splift, analyser, libsplift.get_static_lib()],
       env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
endforeach
