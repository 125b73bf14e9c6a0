. "$ROOT/tests/remote/inputs/prelude.sh"
# In 200 iterations, less than ten vectors' worth of halos and vectors travels.
build --mpi resident.c -DN=60000
for changes in 0 3; do
    ./plain $changes >expected
    prints_expected on 2 ./lifted $changes
    ran_away mpi MXFV
    [ "$(counted MXFV inspections)" = $((changes + 1)) ]
done
./plain >expected
OMP_NUM_THREADS=2 prints_expected on 1 ./lifted

sed -i 's/i % 997 == 0/0/' solver.h
build --mpi resident.c -DN=60000
./plain >expected
prints_expected on 3 ./lifted
[ "$(counted . moved)" -lt $((10 * 60000 * 8)) ]

# The default policy tries the ranks, and comes back to compare.
SPLIFT_POLICY=auto prints_expected on 2 ./lifted
[ "$(counted MXFV away)" -gt 0 ]
[ "$(counted MXFV away)" -lt 190 ]
