test('cheapest cut', executable('test_cut', 'test_cut.c', dependencies: [check, speculate]), suite: 'speculate')
test('placement', scripts, args: [meson.current_source_dir() / 'placement'], suite: 'speculate', timeout: 600,
     depends: [splift, splift_cc, analyser, libsplift.get_static_lib()],
     env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
