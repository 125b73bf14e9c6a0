# Loops that share sums and work arrays, or skip zeros. Their marks say which must run on the runtime.
. "$ROOT/tests/programs/compare.sh"
runs_as_marked "$inputs/families.c"

"$BUILD/splift" rewrite -o edited.c "$inputs/families.c" 2>/dev/null
rewritten rewritten gcc -O1 edited.c
agrees ./rewritten
