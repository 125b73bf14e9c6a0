#!/bin/sh
# What the race costs when its guess is wrong, and which side wins when it is right.
set -eu
out=build/bench
cc -O2 -DLOOPS=plain_loops -c bench/race_loops.c -o $out/race_plain.o
build/splift cc -O2 -DLOOPS=lifted_loops -c bench/race_loops.c -o $out/race_lifted.o
# shellcheck disable=SC2046
build/splift cc -O2 -Wall -Wextra -Werror bench/race.c $out/race_plain.o $out/race_lifted.o \
    $(pkg-config --cflags --libs glib-2.0) -lm -o $out/race
for case in 'light body, wrong guess' 'heavy body, wrong guess' 'light body, right guess' 'heavy body, right guess'; do
    rm -f $out/race.json
    SPLIFT_POLICY=race SPLIFT_STATS=$out/race.json $out/race "$case"
    sed -n 's/.*race_loops.*"races": \([0-9]*\), "races_won": \([0-9]*\).*/    the speculation won \2 of \1 races/p' $out/race.json
done
