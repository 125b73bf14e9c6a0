recognizer_support = declare_dependency(
  sources: files('support.c'),
  compile_args: '-DSOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  dependencies: [recognizer, dependency('check', include_type: 'system')])

foreach name : ['exact', 'library', 'matrices', 'respellings', 'size']
  test('recognizer ' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: recognizer_support),
       suite: 'recognizer', timeout: 300,
       # GLib leaks its outgrown tables of interned strings on purpose, and only huge inputs outgrow them.
       env: name == 'size' ? ['ASAN_OPTIONS=detect_leaks=0'] : [])
endforeach

markers = executable('test_markers', 'test_markers.c', dependencies: recognizer_support)
corpus = meson.project_source_root() / 'corpus'
test('recognizer cases', markers, args: meson.current_source_dir() / 'cases', suite: 'recognizer', timeout: 300)
test('recognizer corpus', markers, args: [corpus / 'idioms', corpus / 'apps', corpus / 'traps', corpus / 'fresh'],
     suite: 'recognizer', timeout: 300)
