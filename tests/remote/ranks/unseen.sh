. "$ROOT/tests/remote/inputs/prelude.sh"
build --mpi unseen.c
for cases in 'frames outgrows spellings' traps pipe cookie; do
    ./plain $cases <unseen.c >expected
    prints_expected on 2 ./lifted $cases <unseen.c
    ran_away mpi MXFV
done
