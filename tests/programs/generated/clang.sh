. "$ROOT/tests/programs/compare.sh"
generate 100 50
same_results cc 2 clang-19 -O2
[ "$(sites_with fast)" -ge 35 ]
