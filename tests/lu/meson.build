lu_systems = declare_dependency(link_with: static_library('lu-systems', 'systems.c', dependencies: check_on_ranks),
                                dependencies: check_on_ranks)
lu_threads = {'OMP_NUM_THREADS': '3', 'OMP_WAIT_POLICY': 'passive'}
foreach name, stand_in : {'alone': [], 'unordered': files('../../runtime/mpi/lu/no_order.c')}
  test('lu ' + name, executable('test_' + name, 'test_alone.c', stand_in, dependencies: lu_systems), env: lu_threads,
       suite: 'lu', timeout: 120)
endforeach

wrapped = []
foreach function : ['malloc', 'calloc', 'realloc', 'aligned_alloc', 'mmap64', 'free']
  wrapped += '-Wl,--wrap=' + function
endforeach
foreach name, counts : {'ranks': [1, 2, 3, 4], 'fill_in': [1, 4], 'memory': [1, 2]}
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: lu_systems,
                       link_args: name == 'memory' ? wrapped : [])
  foreach count : counts
    test('lu @0@ on @1@'.format(name, count), on_ranks, args: [count.to_string(), program],
         env: count == 1 ? lu_threads : {}, suite: 'lu', timeout: 120, is_parallel: count == 1)
  endforeach
endforeach

test('lu programs', scripts, args: [meson.current_source_dir() / 'programs'], suite: 'lu', timeout: 120,
     depends: [splift, analyser, sparse_lu, libsplift_mpi_shared],
     env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
