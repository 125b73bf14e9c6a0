. "$ROOT/tests/dense/inputs/prelude.sh"
keeps_its_bits products.c 'as a tiled' -DREAL=double -DLARGEST=341
