. "$ROOT/tests/remote/inputs/prelude.sh"
build --mpi hazards.c -frounding-math -pthread
./plain >expected
prints_expected on 3 ./lifted
ran_away mpi SPMV_COO
ran_away mpi VMXF
SPLIFT_POLICY=verify prints_expected on 2 ./lifted
SPLIFT_WATCH=off prints_expected on 2 ./lifted
SPLIFT_MEMORY=1 prints_expected on 2 ./lifted
