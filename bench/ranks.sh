#!/bin/sh
# Usage: ranks [PROGRAM [SIZE]]. Whole runs of a program of the corpus, with mpirun's own time: the plain build,
# and the build by splift cc --mpi on one and two ranks of one thread. Each time is the median of five.
set -eu
out=build/bench
program=${1:-cg}
size=${2:-large}
cc -O2 "corpus/apps/$program.c" -o $out/plain -lm
build/splift cc --mpi -O2 "corpus/apps/$program.c" -o $out/served -lm
$out/plain "$size" >$out/expected

milliseconds() {
    start=$(date +%s%N)
    OMP_NUM_THREADS=1 OMPI_MCA_mpi_yield_when_idle=0 "$@" "$size" >$out/actual
    echo $((($(date +%s%N) - start) / 1000000))
    cmp $out/expected $out/actual
}

median() {
    cut -d' ' -f"$1" $out/times | sort -n | sed -n 3p
}

for _ in 1 2 3 4 5; do
    plain=$(milliseconds $out/plain)
    one=$(milliseconds tests/mpi/on-ranks 1 $out/served)
    two=$(milliseconds tests/mpi/on-ranks 2 $out/served)
    echo "$plain $one $two"
done >$out/times
awk -v plain="$(median 1)" -v one="$(median 2)" -v two="$(median 3)" 'BEGIN {
    printf "plain %d ms; one rank %d ms, %.2fx; two ranks %d ms, %.2fx\n", plain, one, plain / one, two, plain / two }'
