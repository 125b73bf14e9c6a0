. "$ROOT/tests/remote/inputs/prelude.sh"
gcc -O1 dense.c -o plain
./plain 301 267 >expected
exits 0 splift rewrite --mpi -o edited.c dense.c
has err 'libs splift-mpi'
flags=$(PKG_CONFIG_PATH="$BUILD/meson-uninstalled" pkg-config --cflags --libs splift-mpi)
gcc -O1 edited.c -o rewritten $flags -Wl,-rpath,"$BUILD/runtime:$BUILD/runtime/mpi"
prints_expected on 3 ./rewritten 301 267
ran_away mpi GEMM
ran_away mpi SYRK
splift rewrite --undo --in-place edited.c 2>err
cmp edited.c dense.c

build_plain
splift rewrite --mpi --in-place product.c 2>err
gcc -std=c89 -pedantic-errors -Wall -Wextra -Werror -I"$ROOT/runtime" -c product.c
gcc -O1 main.c product.o -o rewritten $flags -Wl,-rpath,"$BUILD/runtime:$BUILD/runtime/mpi"
./plain >expected
prints_expected on 2 ./rewritten
ran_away mpi MXFV
