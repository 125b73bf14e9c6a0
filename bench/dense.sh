# Usage: bench/run dense [ORDER...]. GFLOP/s of plain loops built by splift cc, against the fastest of
# OpenBLAS's kernels for this processor. Needs libopenblas-dev.
set -eu
out=build/bench
threads=${OMP_NUM_THREADS:-$(nproc)}
[ $# -gt 0 ] || set -- 200 500 1000 2000
build/splift cc -O2 bench/dense.c -o $out/dense -lm
cc -O2 -DPEER bench/dense.c -o $out/dense_peer $(pkg-config --cflags --libs openblas) -lm
cc -O3 -march=native -ffp-contract=off -I. bench/dense_core.c -o $out/dense_core -lm

# OpenBLAS takes processors that are newer than itself for old ones.
cores=Haswell
if grep -qw avx512_bf16 /proc/cpuinfo; then
    cores="SkylakeX Cooperlake"
elif grep -qw avx512vl /proc/cpuinfo; then
    cores=SkylakeX
fi

peak=$($out/dense_core peak)
echo "Peak without fusing: $peak GFLOP/s on each of $threads threads"
echo "order |  GEMM  peer ratio  peak |  SYRK  peer ratio |    LU  peer ratio  peak | pipelined/plain panel"
for order; do
    {
        OMP_NUM_THREADS=$threads $out/dense "$order"
        $out/dense_core "$order"
        for core in $cores; do
            OPENBLAS_NUM_THREADS=$threads OPENBLAS_CORETYPE=$core $out/dense_peer "$order"
            echo
        done
    } | awk -v order="$order" -v peak="$peak" -v threads="$threads" '
        NR == 1 { split($0, own) }
        NR > 1 { for (i = 1; i <= 3; i++) if ($i > peer[i]) peer[i] = $i }
        END {
            printf "%5d", order
            for (i = 1; i <= 3; i++) {
                printf " | %5.0f %5.0f %5.2f", own[i], peer[i], own[i] / peer[i]
                if (i != 2) printf " %4.0f%%", 100 * own[i] / peak / threads
            }
            printf " | %.2f\n", own[4]
        }'
done
