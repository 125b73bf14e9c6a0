. "$ROOT/tests/remote/inputs/prelude.sh"
build --mpi unseen.c
ulimit -Ss 4096
for cases in 'frames outgrows spellings stack hole signal' traps pipe cookie; do
    ./plain $cases <unseen.c >expected
    prints_expected on 2 ./lifted $cases <unseen.c
    ran_away mpi MXFV
done
for way in CONVERTS CANCELS; do
    build --mpi unseen.c -D$way -pthread
    ./plain print <unseen.c >expected
    prints_expected on 2 ./lifted print <unseen.c
    ran_away mpi MXFV
done
