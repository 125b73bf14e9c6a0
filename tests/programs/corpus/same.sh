# Each program of the corpus, but for its apps, prints the same, and ends alike, through splift cc and through
# splift rewrite.
. "$ROOT/tests/programs/compare.sh"
with_status=(sh -c '"$0"; echo "status $?"')
for program in "$ROOT"/corpus/{idioms,traps,fresh}/* "$ROOT/tests/recognizer/cases/leftovers.c"; do
    echo "$program" >&2
    rm -rf sources && mkdir sources
    if [ -d "$program" ]; then cp "$program"/* sources; else cp "$program" sources; fi
    flags=$(sed -n 's|^/\* flags: \(.*\) \*/.*|\1|p' sources/*.c)
    gcc -O1 $flags sources/*.c -o plain -lm
    "${with_status[@]}" ./plain >expected
    lifted lifted gcc -O1 $flags sources/*.c
    settings=("test 2 avx512 on" "auto 2 portable on" "verify 3 avx2 off")
    agrees "${with_status[@]}" ./lifted
    "$BUILD/splift" rewrite --in-place sources/*.c -- $flags 2>/dev/null
    rewritten rewritten gcc -O0 $flags sources/*.c
    settings=("race 2 avx2 off")
    agrees "${with_status[@]}" ./rewritten
done
[ "$(sites_with fast)" -ge 200 ]
