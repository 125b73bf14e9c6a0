# Usage: bench/run lu [FILE.mtx[.gz]...] [SIDE^2...] [SIDE^3...]. The sparse LU beside KLU and SuperLU, on the
# files and on grids. Needs libsuitesparse-dev and libsuperlu-dev.
set -eu
out=build/bench
case $* in
*^*) ;;
*) set -- "$@" 100^2 300^2 15^3 25^3 ;;
esac
# shellcheck disable=SC2046
cc -O2 -Wall -Werror -Iruntime/mpi bench/lu.c bench/lu_peers.c bench/matrices.c \
    build/runtime/mpi/libsplift-mpi.a build/runtime/libsplift.a -lgomp -lklu -lamd -lbtf -lcolamd -lsuperlu \
    $(pkg-config --cflags --libs ompi-c glib-2.0 zlib) -lm -o $out/lu
# Idle threads of SuperLU's BLAS would spin on the cores that the others are timed on.
OPENBLAS_NUM_THREADS=1 $out/lu "$@"
