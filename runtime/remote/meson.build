runtime_sources += files('callbacks.c', 'choice.c', 'fusion.c', 'inspect.c', 'loops.c', 'orders.c', 'remote.c',
                         'residency.c', 'split.c', 'spreads.c', 'tiles.c')

starters = []
foreach name : ['ranks', 'device']
  starters += static_library('splift-start-' + name, 'start.c', include_directories: root, pic: true, install: true,
                             c_args: ['-DSTARTER=__splift_start_' + name, '-DOPENER=__splift_open_' + name])
endforeach
