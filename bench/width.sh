# Usage: bench/run width [REGEX]. Every concept, the report and the builds against the best alternative, worst
# first. REGEX picks rows by name, as in 'MXFV float i64 large', 'report cg.c' or 'build md.c'.
set -eu
out=build/bench/width
make -s -j "$(nproc)" -f bench/width/Makefile
{
    for program in "$out"/*/run; do
        "$program" "${1:-}"
    done
    sh bench/width/tools.sh "${1:-}"
} >$out/rows
echo "Speeds as multiples of the best peer's             all calls, with inspection    steady state"
echo 'worst  row                                calls peer    peer ms    cc rewrite   peer us    cc rewrite  vs O2'
LC_ALL=C sort -n $out/rows
for concept in $(build/splift explain | sed -n 's/^  \([A-Z_]\+\) .*/\1/p'); do
    grep -q "\"$concept\"" bench/width/loops.c || echo "$concept has no loop in bench/width/loops.c" >&2
done
