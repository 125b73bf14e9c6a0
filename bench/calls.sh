#!/bin/sh
# What splift costs where it cannot gain: its time over the plain build's, as the median of alternating runs.
set -eu
out=build/bench
cc -O2 bench/calls.c -o $out/calls_plain
build/splift cc -O2 bench/calls.c -o $out/calls_lifted

compare() {
    for _ in $(seq 15); do
        echo "$($out/calls_lifted "$2" "$3") $($out/calls_plain "$2" "$3")"
    done | awk '{ print $1 / $2 }' | sort -g | awk -v name="$1" 'NR == 8 { printf "%-45s %.2f\n", name, $1 }'
}

compare 'one call, a million entries' 200000 1
compare 'a million calls, 50 entries' 10 1000000
busy=
trap 'kill $busy' EXIT
for _ in $(seq "$(nproc)"); do
    sh -c 'while :; do :; done' &
    busy="$busy $!"
done
compare 'busy cores, 10,000 calls, 20,000 entries' 4000 10000
compare 'busy cores, 200 calls, a million entries' 200000 200
