# The report names the calls to move to, and those calls solve the program's own system.
cp "$ROOT"/corpus/idioms/lu_{left,right}.c "$ROOT"/tests/lu/inputs/* .
advice() {
    exits 0 splift report "$1"
    sed -n 's/^ *\(move to:\)\? *\(splift_.*\)/\2/p' out
}
advice lu_left.c >left.inc
has left.inc 'splift_lu_factor_columns(n, A->start, A->row, A->val, NULL, &lu);'
advice lu_right.c | sed 's/^splift_fill_in/EVERY_ENTRY &/' >right.inc
has right.inc 'splift_fill_in(entries, LINE, u->col, u->a);'
cc -Wall -Werror moved.c $(PKG_CONFIG_PATH="$BUILD/meson-uninstalled" pkg-config --cflags --libs splift-mpi) \
    -Wl,-rpath,"$BUILD/runtime/mpi:$BUILD/runtime" -o moved
exits 0 "$ROOT/tests/mpi/on-ranks" 1 ./moved
has out 'left 1 2, right 1 2'

for format in json sarif html; do
    exits 0 splift report --format=$format lu_left.c
    has out 'splift_lu_factor_columns(n, A-'
done
has out 'A-&gt;start'

# Arrays that the call cannot take as they are go through fill-in.
for flag in -DVALUE=float -DINDEX=long -DBASE=1 '-DEND=end[j]'; do
    exits 0 splift report variants.c -- "$flag"
    has out 'splift_fill_in(entries, ai[p], LINE, ax[p]);'
done
exits 0 splift report variants.c
has out 'splift_lu_factor_columns(n, ap, ai, ax,'
exits 0 splift report variants.c -- '-DVALUE=_Complex double'
lacks out 'move to'
