. "$ROOT/tests/dense/inputs/prelude.sh"
keeps_its_bits eliminations.c 'as a blocked' -DREAL=float -DLARGEST=130
