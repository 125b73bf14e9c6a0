# Usage: bench/run mpi product [L2|L3|DRAM...] | covariance [ROWSxCOLUMNS...] | costs [SIDE]
# The first two run on RANKS ranks of one thread, by default 2, beside PETSc and ScaLAPACK.
set -eu
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
what=${1:-product}
[ $# = 0 ] || shift

# compare NAME PACKAGES [ARGS...]
compare() {
    program=build/bench/mpi_$1
    # shellcheck disable=SC2046,SC2086
    cc -O2 -I. "bench/mpi_$1.c" bench/matrices.c build/runtime/mpi/libsplift-mpi.a \
        build/runtime/libsplift.a $(pkg-config --cflags --libs $2 ompi-c glib-2.0 zlib) -lgomp -lm -o "$program"
    shift 2
    OMPI_MCA_mpi_yield_when_idle=0 tests/mpi/on-ranks "${RANKS:-2}" "$program" "$@"
}

case $what in
product)
    compare product petsc "$@"
    ;;
covariance)
    [ $# -gt 0 ] || set -- 200x200 500x500 1000x1000 2000x2000 20000x500 500x4000
    # OpenBLAS takes processors that are newer than itself for old ones.
    if grep -qw avx512vl /proc/cpuinfo; then export OPENBLAS_CORETYPE=SkylakeX; fi
    compare covariance scalapack-openmpi "$@"
    ;;
costs)
    for ranks in 1 2 4 6; do
        tests/mpi/on-ranks $ranks build/tests/mpi/test_costs "${1:-120}"
    done
    ;;
*)
    sed -n '1s/^# //p' "$0" >&2
    exit 2
    ;;
esac
