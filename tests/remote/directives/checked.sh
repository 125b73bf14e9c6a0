. "$ROOT/tests/remote/inputs/prelude.sh"
# with DIRECTIVE...: puts them at the top of the solver.
with() {
    printf '#pragma splift %s\n' "$@" | cat - resident.c >chosen.c
}

# refuses MESSAGE DIRECTIVE...: for the last of them.
refuses() {
    with "${@:2}"
    exits 2 splift report chosen.c
    has err "chosen.c:$(($# - 1)): error: $1"
}

sparse='sparse A(CRS(val, col, first))'
with 'SPARSE  A ( crs(val,col , first) )' 'distribute A(brs)' 'connect to, a with A(i, :)' \
    'connect from with A(:, j)' 'align b, a with to'
sed -i 's/$/\r/' chosen.c
exits 0 splift report chosen.c
with 'sparse A(CCS(val, col, first))' 'distribute A(BCS)' 'connect from with A(i, :)'
exits 0 splift report chosen.c

refuses '`#pragma splift` takes sparse, distribute, connect or align' 'spread A'
refuses 'the form is `#pragma splift sparse MATRIX(' 'sparse A(CRS(val, col))'
refuses 'the MXFV of line 48 has CRS(val,col,first)' 'sparse A(CRS(val, first, col))'
refuses 'the MXFV of line 48 does not keep val in COO' 'sparse A(COO(val, first, col))'
refuses "no loop that was recognised takes a sparse matrix's values from x" 'sparse A(CRS(x, col, first))'
refuses 'A is declared twice' "$sparse" "$sparse"
refuses 'no earlier `#pragma splift sparse` declares B' "$sparse" 'distribute B(MRD)'
refuses 'a matrix in CRS takes MRD, BLOCK or BRS, and not BCS' "$sparse" 'distribute A(BCS)'
refuses 'A is distributed twice' "$sparse" 'distribute A(MRD)' 'distribute A(BRS)'
refuses "the MXFV of line 48 uses from along the matrix's columns" "$sparse" 'connect from with A(i, :)'
refuses 'no loop that was recognised uses an array w' "$sparse" 'connect w with A(i, :)'
refuses 'no earlier directive connects or aligns b' "$sparse" 'align a with b'

# rewrite leaves the file alone, and cc says so and still builds it.
cp chosen.c before.c
exits 2 splift rewrite --in-place chosen.c
cmp chosen.c before.c
exits 0 splift cc -c chosen.c
has err 'chosen.c:2: error: no earlier directive'
has err 'chosen.c is compiled as it is'

# One in a header may be meant for another file. One before a loop does not keep it.
echo '#pragma splift sparse B(CRS(u, v, w))' >>solver.h
sed -i "s/^    for (int i = 0; i < n; i++) {/#pragma splift $sparse\n&/" solver.h
exits 0 splift report resident.c
has out 'loop in multiply replaced'
