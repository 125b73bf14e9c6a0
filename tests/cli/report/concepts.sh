# A user's concept needs no rebuild, and a faulty one is named with its place.
mkdir mine
cp "$ROOT/tests/fuzz/inputs/concept/row_sums" mine/row_sums.c
sed 's/ \* x\[m->column\[k\]\]//' product.c >sums.c
exits 0 splift report --concepts mine sums.c
has out '[ROW_SUMS]'
exits 0 splift explain --concepts mine ROW_SUMS
has out 'Built from: VSUM'
sed -i 's/Value s = /Value s = = /' mine/row_sums.c
exits 2 splift report --concepts mine sums.c
has err 'mine/row_sums.c:8'
