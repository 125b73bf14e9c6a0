# Whatever splift cannot or may not replace is compiled as it is, and the log says why.
untouched() {
    rm -f log
    SPLIFT_LOG=log splift-cc "${@:2}" -c product.c
    lacks product.o __splift_
    has log "$1"
}
untouched 'under -ftrapv' -ftrapv
untouched 'under --coverage' --coverage
untouched 'under -fpack-struct' -fpack-struct
untouched 'a macro changes the types' -Dfloat=double
untouched 'hosted C' g++
untouched '0 of 1 idioms' --only VDOT,VMXF
SPLIFT_DISABLE=1 splift-cc -c product.c
lacks product.o __splift_

# A compiler that refuses the edited text.
printf '#!/bin/sh\ncase "$*" in *cpp-output*) exit 1 ;; esac\nexec cc "$@"\n' >picky
chmod +x picky
untouched 'the original stands' ./picky

echo '{"file": 3}' >profile
untouched profile:1 --profile profile 2>warning
has warning 'product.c is compiled as it is'

cp product.c original.c
sed 's|for (i = 0.*|& /* splift: off */|' original.c >product.c
untouched '0 of 1 idioms'
sed 's|    for (i = 0|    // splift: off, as it is checked by hand\n&|' original.c >product.c
untouched '0 of 1 idioms'
sed 's|int i, k;|& /* splift: off */|' original.c >product.c
splift-cc -c product.c
has product.o __splift_run

echo 'int f(void) { do { return 1; } while (0); }' >product.c
untouched 'no loop'
ldd "$BUILD/splift-cc" >libraries
lacks libraries clang
