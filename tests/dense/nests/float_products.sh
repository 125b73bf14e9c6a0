. "$ROOT/tests/dense/inputs/prelude.sh"
keeps_its_bits products.c 'as a tiled' -DREAL=float -DLARGEST=130
