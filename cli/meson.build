analyser_folder = get_option('libexecdir') / 'splift'
data_folder = get_option('datadir') / 'splift'

configure_file(output: 'paths.h', configuration: {
  'VERSION': '"@0@"'.format(meson.project_version()),
  'SOURCE_ROOT': '"@0@"'.format(meson.project_source_root()),
  'PREFIX': '"@0@"'.format(get_option('prefix')),
  'BIN_FOLDER': '"@0@"'.format(get_option('bindir')),
  'LIB_FOLDER': '"@0@"'.format(get_option('libdir')),
  'INCLUDE_FOLDER': '"@0@"'.format(get_option('includedir')),
  'ANALYSER_FOLDER': '"@0@"'.format(analyser_folder),
  'DATA_FOLDER': '"@0@"'.format(data_folder),
  'HOST_FLAG': '"-D__splift_host=__@0@__"'.format(host_machine.cpu_family()),
  'MPI_FOLDER': '"@0@"'.format(mpi.found() ? mpi.get_variable('libdir') : ''),
  'MULTIARCH': '"@0@-linux-gnu"'.format(host_machine.cpu_family()),
})

wrapper_sources = files('backends.c', 'cc.c', 'command.c', 'home.c', 'link.c', 'screen.c')
analyser_sources = files(
  'analysis.c',
  'clusters.c',
  'dump.c',
  'explain.c',
  'files.c',
  'formula.c',
  'inputs.c',
  'json.c',
  'lift.c',
  'move.c',
  'options.c',
  'profile.c',
  'record.c',
  'report.c',
  'report_html.c',
  'report_sarif.c',
  'report_text.c',
  'rewrite.c',
  'texts.c',
  'views.c',
  'workers.c',
)
# It runs in every build, as no list names the concepts. Its output is compiled only if it has changed.
prepare = executable('prepare', 'prepare.c', dependencies: recognizer)
prepared_concepts = custom_target(output: 'prepared_concepts.c', capture: true, build_always_stale: true,
                                  command: [prepare, meson.project_source_root() / 'concepts'])
cli_dependencies = [rewriter, jansson, dependency('threads')]
cli = declare_dependency(
  link_with: static_library('cli', wrapper_sources, analyser_sources, prepared_concepts,
                            dependencies: cli_dependencies),
  dependencies: cli_dependencies)
install_data('report.css', 'supported.h', install_dir: data_folder)
