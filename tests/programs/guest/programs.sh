# Programs that watch for what the runtime must leave alone, each described at its top.
. "$ROOT/tests/programs/compare.sh"
for name in flags long_jump abandoned_proof threads steps order pitfalls; do
    gcc -O2 -pthread "$inputs/$name.c" -o plain -lm
    ./plain >expected
    lifted $name gcc -O2 -pthread "$inputs/$name.c"
    : >stats
    agrees ./$name
    [ "$(sites_with fast)" -ge 1 ]
done
[ "$(sites_with calls)" -ge 12 ]

gcc -O2 "$inputs/changed_guard.c" -o plain
./plain >expected
lifted changed_guard gcc -O2 "$inputs/changed_guard.c"
: >stats
agrees ./changed_guard
[ "$(sites_with fast)" -ge 1 ]
[ "$(sites_with races)" = 0 ]

gcc -O2 "$inputs/large.c" -o plain
./plain >expected
lifted large gcc -O2 "$inputs/large.c"
: >stats
agrees ./large
[ "$(sites_with packed)" = 3 ]
[ "$(sites_with refreshes)" -ge 2 ]
[ "$(sites_with fast)" -ge 3 ]
