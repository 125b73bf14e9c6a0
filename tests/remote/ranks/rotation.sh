. "$ROOT/tests/remote/inputs/prelude.sh"
# Small integers add up exactly in any order: by the fold on three ranks, Cannon on four, and panels on five.
gcc -O1 -DRANDOM='rand() % 99' dense.c -o plain
./plain 101 67 >expected
lifted lifted gcc --mpi --reassociate -O1 -DRANDOM='rand() % 99' dense.c
for ranks in 3 4 5; do
    prints_expected on $ranks ./lifted 101 67
    ran_away mpi GEMM
    ran_away mpi SYRK
done

# The first product starts from zero, so only a rotated sum differs from that on two ranks.
lifted lifted gcc --mpi --reassociate -O1 dense.c
for ranks in 2 3; do
    on $ranks ./lifted 101 67 | grep lower >lower$ranks
done
[ "$(cat lower2)" != "$(cat lower3)" ]
