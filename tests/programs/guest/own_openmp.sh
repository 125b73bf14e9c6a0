# Beside a program's own OpenMP the workers are plain threads: the only regions are the program's four.
. "$ROOT/tests/programs/compare.sh"
spies=-Wl,--wrap=GOMP_parallel,--wrap=pthread_create
gcc -O2 -fopenmp "$inputs/own_openmp.c" $spies -o plain
./plain >expected
lifted beside gcc -O2 -fopenmp "$inputs/own_openmp.c" $spies
agrees ./beside
[ "$(sites_with fast)" -ge 1 ]

rm starts
under "test 3 avx2 on" ./beside >actual
[ "$(grep -c region starts)" = 4 ]
[ "$(grep -c thread starts)" -ge 3 ]
