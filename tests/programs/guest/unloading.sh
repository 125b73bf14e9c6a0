# Threads that spin in an OpenMP library must be gone before it is.
. "$ROOT/tests/programs/compare.sh"
gcc -DHOST "$inputs/plugin.c" -o host -ldl
gcc -O2 -fPIC -shared "$inputs/plugin.c" -o plain.so
./host ./plain.so >expected
lifted lifted.so gcc -O2 -fPIC -shared "$inputs/plugin.c"
agrees env OMP_WAIT_POLICY=active ./host ./lifted.so
[ "$(sites_with fast)" = 1 ]
