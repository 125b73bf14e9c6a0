. "$ROOT/tests/remote/inputs/prelude.sh"
export OMP_TARGET_OFFLOAD=mandatory
build --offload unseen.c
for cases in 'frames outgrows spellings' traps pipe cookie; do
    ./plain $cases <unseen.c >expected
    prints_expected ./lifted $cases <unseen.c
    ran_away device MXFV
done
