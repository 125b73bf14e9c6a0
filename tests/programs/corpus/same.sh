# Each program of the corpus's idioms and traps prints the same through splift cc and through splift rewrite.
. "$ROOT/tests/programs/compare.sh"
settings=("test 3 avx512 on" "race 2 portable off" "verify 2 avx2 on" "auto 2 avx512 on")
for program in "$ROOT"/corpus/{idioms,traps}/*; do
    rm -rf sources && mkdir sources
    if [ -d "$program" ]; then cp "$program"/* sources; else cp "$program" sources; fi
    flags=$(sed -n 's|^/\* flags: \(.*\) \*/.*|\1|p' sources/*.c)
    gcc -O1 $flags sources/*.c -o plain -lm
    ./plain >expected
    lifted lifted gcc -O1 $flags sources/*.c
    agrees ./lifted || { echo "in $program" >&2 && false; }
    "$BUILD/splift" rewrite --in-place sources/*.c -- $flags 2>/dev/null
    rewritten rewritten gcc -O1 $flags sources/*.c
    under "${settings[0]}" ./rewritten | cmp expected - || { echo "in $program" >&2 && false; }
done
[ "$(sites_with fast)" -ge 200 ]
