. "$ROOT/tests/speculate/inputs/prelude.sh"
sed 's/steps\[\] = {720,/steps[] = {3,/' "$ROOT/corpus/apps/cg.c" >cg.c
cc -O2 cg.c -o plain -lm
splift cc -O2 cg.c -o lifted -lm
counts ./lifted MXFV
[ "$packed" = "$fast" ]
[ "$fast" -gt 90 ]
[ "$tests" = 1 ]
has stats '"inspections": 1,'
