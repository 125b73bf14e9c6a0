. "$ROOT/tests/dense/inputs/prelude.sh"
keeps_its_bits products.c 'as a tiled' -DREAL=double -DLARGEST=341

# In a rewritten source every variable that is declared outside a loop outlives it.
splift rewrite -o edited.c "$ROOT/tests/dense/inputs/products.c" -- -O2 -DREAL=double -DLARGEST=341 2>/dev/null
rewritten edited gcc -O2 -frounding-math -DREAL=double -DLARGEST=341 -I"$ROOT/tests/dense/inputs" edited.c
: >stats
under 'test 2 avx512 on' ./edited | cmp - expected
[ "$(sites_with fast)" -ge "$(wc -l <wanted)" ]
