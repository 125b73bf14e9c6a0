. "$ROOT/tests/remote/inputs/prelude.sh"
export OMP_TARGET_OFFLOAD=mandatory
build --offload unseen.c
ulimit -Ss 4096
for cases in 'frames outgrows spellings stack hole signal' traps pipe cookie; do
    ./plain $cases <unseen.c >expected
    prints_expected ./lifted $cases <unseen.c
    ran_away device MXFV
done
