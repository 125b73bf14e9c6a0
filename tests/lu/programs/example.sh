# The example solves by both methods, on one rank and on a mesh, and says why it cannot.
example() {
    "$ROOT/tests/mpi/on-ranks" "$1" "$BUILD/examples/sparse_lu" "${@:2}"
}
awk 'BEGIN {
    print "%%MatrixMarket matrix coordinate real general\n50 50 150"
    for (i = 0; i < 50; i++)
        printf "%d %d 3\n%d %d -1.5\n%d %d 0.7\n", i + 1, (i + 1) % 50 + 1, i + 1, i * 7 % 50 + 1, i + 1, i + 1
}' >ring.mtx
for run in '1 --method left' '2 --method left' '4 --method right'; do
    exits 0 example $run ring.mtx
    tail -1 out | awk '{ exit !($1 $2 == "backwarderror" && $3 > 0 && $3 < 1e-14) }'
done
printf '%%%%MatrixMarket matrix coordinate real general\n3 3 3\n1 1 1\n2 1 1\n3 3 1\n' >singular.mtx
exits 1 example 2 singular.mtx
has err 'singular: there is no pivot in column 1'
exits 2 example 1 --method up ring.mtx
has err Usage
