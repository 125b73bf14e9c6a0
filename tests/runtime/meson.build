foreach name : ['injective', 'products', 'sums', 'watch']
  test('runtime ' + name,
       executable('test_' + name, 'test_' + name + '.c', 'support.c', include_directories: root,
                  c_args: '-ffp-contract=off', link_with: libsplift.get_static_lib(),
                  dependencies: [check, openmp, libm]),
       env: {'OMP_NUM_THREADS': '3', 'OMP_WAIT_POLICY': 'passive'}, suite: 'runtime', timeout: 300)
endforeach
