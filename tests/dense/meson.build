test('dense nests', scripts, args: [meson.current_source_dir() / 'nests'], suite: 'dense', timeout: 600,
     depends: [splift, splift_cc, analyser, libsplift.get_static_lib()],
     env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
test('clusters', executable('test_clusters', 'test_clusters.c', dependencies: [check, speculate]), suite: 'dense')
