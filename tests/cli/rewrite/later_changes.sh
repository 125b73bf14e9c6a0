# After a change to what the loop means, it runs as written.
mkdir lifted
splift rewrite -o lifted/product.c product.c
follows() {
    cc -O2 "$@" main.c product.c -o plain
    build_rewritten cc -O0 -I. "$@" main.c lifted/product.c -o changed
    runs_as ./changed ./plain
}
follows -DUNRELATED
has stats MXFV
for flag in -DSCALE=0.25 -DREAL=float -DWITH_NAME -fpack-struct -fsingle-precision-constant; do
    follows $flag
    lacks stats MXFV
done
sed -i 's/s += m->value/s -= m->value/' product.c lifted/product.c
follows
lacks stats MXFV
