. "$ROOT/tests/remote/inputs/prelude.sh"
# Each keeps the bits. Scattered rows need more of the other ranks' elements than blocks do.
sed -i 's/i % 997 == 0/0/' solver.h
declare -A moved
for distribution in MRD BLOCK BRS; do
    printf '#pragma splift %s\n' 'sparse A(CRS(val, col, first))' "distribute A($distribution)" | cat - resident.c >chosen.c
    build --mpi chosen.c -DREAL=float -DN=20000
    ./plain >expected
    prints_expected on 3 ./lifted
    ran_away mpi MXFV
    moved[$distribution]=$(counted MXFV moved)
done
[ "${moved[BRS]}" -gt $((2 * moved[MRD])) ]
