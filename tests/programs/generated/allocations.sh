# The first allocation of a call fails, then the second, until no call makes so many. Then small budgets.
. "$ROOT/tests/programs/compare.sh"
generate 1000 50
gcc -O1 -w cases.c world.o -o plain -lm
./plain 1 1 >expected
lifted lifted gcc -O1 -w cases.c world.o "$inputs/failing.c" -Wl,--wrap=__splift_run,--wrap=aligned_alloc,--wrap=mmap
for policy in test race; do
    for ((number = 1, status = 0; status == 0; number++)); do
        FAILING=$number SPLIFT_POLICY=$policy ./lifted 1 1 >actual 2>complaints || status=$?
        cmp expected actual
        [ ! -s complaints ]
    done
    [ $status = 3 ]
    [ $number -gt 20 ]
done
lifted lifted gcc -O1 -w cases.c world.o
SPLIFT_MEMORY=0 agrees ./lifted 1 1
SPLIFT_MEMORY=1 agrees ./lifted 1 1
