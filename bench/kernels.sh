#!/bin/sh
# Sparse kernels beside their peers. MKLROOT, if set, names a prefix that holds MKL.
set -eu
out=build/bench
mkl=
[ -z "${MKLROOT:-}" ] || mkl="-DWITH_MKL bench/mkl.c -I$MKLROOT/include $MKLROOT/lib/libmkl_rt.so -Wl,-rpath,$MKLROOT/lib"
# A short loop takes up to three times as long if it straddles two cache lines, or lies in another than the loop
# around it. That would flatter splift.
aligned='-falign-functions=64 -falign-loops=32'
cc -O2 $aligned -DLOOPS=plain_loops -c bench/loops.c -o $out/plain.o
cc -O2 $aligned -DLOOPS=omp_loops -fopenmp -c bench/loops.c -o $out/omp.o
build/splift cc -O2 $aligned -g -DLOOPS=lifted_loops -c bench/loops.c -o $out/lifted.o
# shellcheck disable=SC2046,SC2086
cc -O2 -march=native -fopenmp -Wall -Wextra -Werror bench/kernels.c bench/chart.c bench/matrices.c bench/rsb.c \
    $out/plain.o $out/omp.o $out/lifted.o build/runtime/libsplift.a -lgomp $mkl \
    $(pkg-config --cflags --libs glib-2.0 zlib) -lrsb -lm -o $out/kernels
# Preloaded, as MKL's prefix may hold another library of that name.
LD_PRELOAD=$(cc -print-file-name=libgomp.so.1) MKL_THREADING_LAYER=GNU $out/kernels "$@"
