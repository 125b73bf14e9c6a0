remote_tools = [splift, analyser, starters, libsplift.get_static_lib()]
remote_environment = {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()}
test('directives', scripts, args: [meson.current_source_dir() / 'directives'], suite: 'remote', timeout: 300,
     depends: remote_tools, env: remote_environment)
if mpi.found()
  test('programs on ranks', scripts, args: [meson.current_source_dir() / 'ranks'], suite: 'remote', timeout: 900,
       depends: [remote_tools, libsplift_mpi, libsplift_mpi_shared], env: remote_environment)
endif
