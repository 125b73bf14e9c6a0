. "$ROOT/tests/remote/inputs/prelude.sh"
export OMP_TARGET_OFFLOAD=mandatory
build --offload hazards.c -frounding-math -pthread -DREAL=float
./plain >expected
prints_expected ./lifted
ran_away device SPMV_COO
ran_away device VMXF

# The device would lose the flags that this one reads.
build --offload endings.c -pthread
./plain >expected
prints_expected ./lifted
has out 'overflow 1'
