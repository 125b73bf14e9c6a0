. "$ROOT/tests/programs/compare.sh"
generate 200 50
same_results rewrite 2 gcc -O3 -frounding-math
[ "$(sites_with fast)" -ge 35 ]
