# Under limits on memory that leave room for no thread's stack, for one, and for several.
. "$ROOT/tests/programs/compare.sh"
gcc -O2 "$inputs/flags.c" -o plain -lm
./plain >expected
lifted lifted gcc -O2 "$inputs/flags.c"
settings=("auto 2 avx512 on" "test 3 avx2 on")
for kibibytes in 12000 16000 20000 24000 32000 40000; do
    agrees bash -c "ulimit -v $kibibytes; exec ./lifted"
done
