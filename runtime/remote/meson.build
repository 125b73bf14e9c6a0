runtime_sources += files('choice.c', 'entry.c', 'fusion.c', 'loops.c', 'matrices.c', 'needs.c',
                         'orders.c', 'picks.c', 'places.c', 'program.c',
                         'residency.c', 'slabs.c', 'split.c', 'spreads.c', 'tiles.c')

starters = []
foreach name, more : {'ranks': files('../mpi/serve/exit.c'), 'device': []}
  starters += static_library('splift-start-' + name, 'start.c', more, include_directories: root, pic: true,
                             install: true,
                             c_args: ['-D_GNU_SOURCE', '-DSTARTER=__splift_start_' + name, '-DOPENER=__splift_open_' + name])
endforeach
