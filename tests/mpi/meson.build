on_ranks = find_program('on-ranks')
check_on_ranks = declare_dependency(
    link_with: static_library('on-ranks', 'on_ranks.c', dependencies: [check, splift_mpi]),
    compile_args: '-ffp-contract=off', dependencies: [check, splift_mpi])

samples = static_library('samples', 'sample.c', dependencies: [check_on_ranks, glib])
wraps = {
  'memory': '-Wl,--wrap=__splift_memory_get,--wrap=__splift_memory_get_zeroed,--wrap=__splift_buffer_reserve,--wrap=__splift_pool_get',
  'products': '-Wl,--wrap=__splift_team_size',
}

foreach name, counts : {
  'costs': [1, 2, 4, 6],
  'dense': [1, 3, 4, 6, 9],
  'files': [1, 3, 4],
  'memory': [1, 3],
  'partitions': [1, 4, 6],
  'points': [1, 4, 6],
  'products': [1, 2, 6],
  'vectors': [1, 2, 6],
}
  program = executable('test_' + name, 'test_' + name + '.c', link_with: samples, dependencies: [check_on_ranks, glib],
                       link_args: wraps.get(name, []))
  foreach count : counts
    test('mpi @0@ on @1@'.format(name, count), on_ranks, args: [count.to_string(), program], suite: 'mpi',
         timeout: 120)
  endforeach
endforeach

test('mpi package', scripts, args: [meson.current_source_dir() / 'package'], suite: 'mpi', timeout: 120,
     depends: [splift, splift_cc, analyser, libsplift_mpi, libsplift_mpi_shared],
     env: {'BUILD': meson.project_build_root(), 'ROOT': meson.project_source_root()})
