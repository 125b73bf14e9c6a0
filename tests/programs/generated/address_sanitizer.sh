. "$ROOT/tests/programs/compare.sh"
generate 400 50
gcc -O1 -w cases.c world.o -o plain -lm
./plain 1 2 >expected
sanitized gcc address,undefined
agrees ./lifted 1 2
[ "$(sites_with fast)" -ge 35 ]
