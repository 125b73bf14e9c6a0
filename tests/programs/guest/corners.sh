# Searches, owners and skipped operands. The rewritten build also has races won, whose rest the owners run.
. "$ROOT/tests/programs/compare.sh"
runs_as_marked "$inputs/corners.c"

"$BUILD/splift" rewrite -o edited.c "$inputs/corners.c" 2>/dev/null
rewritten rewritten gcc -O2 edited.c "${head_start[@]}"
settings+=("test 5 avx2 on" "race 5 avx2 on")
: >stats
agrees ./rewritten
[ "$(sites_with races_won)" -ge 1 ]
