foreach reader : ['arguments', 'profile', 'concept', 'undo']
  executable('fuzz_' + reader, 'fuzz_' + reader + '.c', dependencies: cli, link_args: '-fsanitize=fuzzer')
endforeach
