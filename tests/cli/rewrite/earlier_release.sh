# What release 0.1.0 wrote still builds without a warning, runs fast, is undone, and serves as a profile.
cp "$ROOT"/tests/cli/stored/inputs/* .
gcc -O2 solver.c -o plain
./plain >expected
for compiler in gcc clang-19; do
    $compiler -O2 -Wall -Wextra -Werror -I"$ROOT/runtime" rewritten.c "$BUILD/runtime/libsplift.a" -lgomp -lm -o lifted
    rm -f stats
    SPLIFT_POLICY=test SPLIFT_STATS=stats ./lifted | cmp - expected
    [ "$(grep -c '"fast": 4, "original": 0, "packed": 4' stats)" = 2 ]
done
exits 0 splift rewrite --undo -o undone.c rewritten.c
cmp undone.c solver.c
exits 0 splift report --profile profile.json solver.c
has out '4 of 4 calls fast'
