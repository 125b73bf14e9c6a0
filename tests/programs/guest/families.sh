# Loops that share sums and work arrays, or skip zeros. Their marks say which must run on the runtime.
. "$ROOT/tests/programs/compare.sh"
marked() { grep -n "/\* $1 \*/" "$inputs/families.c" | cut -d: -f1 | sort; }
gcc -O2 "$inputs/families.c" -o plain -lm
./plain >expected
lifted families gcc -O2 "$inputs/families.c"
: >stats
agrees ./families
grep -v '"fast": 0' stats | sed 's/.*"line": \([0-9]*\).*/\1/' | sort -u >ran
comm -23 <(marked runs) ran | sed 's/^/did not run: line /' | diff - /dev/null
comm -12 <(marked stays) ran | sed 's/^/ran: line /' | diff - /dev/null

"$BUILD/splift" rewrite -o edited.c "$inputs/families.c" 2>/dev/null
rewritten rewritten gcc -O1 edited.c
agrees ./rewritten
