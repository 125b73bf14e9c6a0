#!/bin/sh
# Whole programs of corpus/apps, against the faster of two plain builds. Usage: programs.sh [SIZE [NAME...]]
set -eu
out=build/bench
size=${1:-medium}
[ $# -gt 1 ] && shift || set -- cg cg_multifile pagerank lsqr pcg_ssor gccg md

# Appends the milliseconds that a build takes to its list.
run() {
    start=$(date +%s%N)
    "$out/$1" "$size" >"$out/$1.out"
    echo $((($(date +%s%N) - start) / 1000000)) >>"$out/$1.times"
}

median() {
    sort -n "$out/$1.times" | sed -n 2p
}

for name; do
    sources=$(find corpus/apps -path "corpus/apps/$name.c" -o -path "corpus/apps/$name/*.c")
    # shellcheck disable=SC2086
    {
        cc -O2 $sources -o $out/plain -lm
        cc -O3 -march=native -ffp-contract=off $sources -o $out/native -lm
        build/splift cc -O2 $sources -o $out/lifted -lm
    }
    rm -f $out/*.times
    for build in plain native lifted plain native lifted plain native lifted; do run $build; done
    cmp $out/plain.out $out/lifted.out
    echo "$name $(median plain) $(median native) $(median lifted)"
done >$out/programs.txt
awk '{ plain = $2 < $3 ? $2 : $3; logs += log(plain / $4)
       printf "%-14s plain %5d ms  splift %5d ms  %5.2fx\n", $1, plain, $4, plain / $4 }
     END { printf "geometric mean %.2fx\n", exp(logs / NR) }' $out/programs.txt
