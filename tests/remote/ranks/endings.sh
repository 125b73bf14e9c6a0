. "$ROOT/tests/remote/inputs/prelude.sh"
# mpirun returns only once every rank has ended; `on` would give 124 after a hang.
build --mpi endings.c -pthread -flto
./plain >expected
prints_expected on 3 ./lifted
has out 'overflow 1, invalid 0'
export OMPI_MCA_odls_base_sigkill_timeout=0
for ending in exit:7 quick:0 bare:0 warned:0 closes:1 crash:139 killed:137 thread:0 leave:0; do
    exits "${ending#*:}" on 3 ./lifted "${ending%:*}"
    [ "$(grep -c once out)" = 1 ]
done
./plain parent >expected
prints_expected on 2 ./lifted parent

echo 'int puts(const char *); int main(void) { return puts("no loop") < 0; }' >empty.c
build --mpi empty.c
./plain >expected
prints_expected on 3 ./lifted

# Open MPI would call this for the system's.
echo 'int connect(int *mesh) { return ++mesh[1 << 30]; }' >named.c
build --mpi resident.c named.c
./plain >expected
exits 0 on 2 ./lifted
diff expected out >&2
has err 'needs the name connect'
