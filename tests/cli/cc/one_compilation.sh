# The original is compiled only where the compiler has something to say, and then it says the same.
cat >counting <<'END'
#!/bin/sh
case " $* " in *" -E "* | *" -fsyntax-only "* | *cpp-output*) ;; *) echo >>originals ;; esac
exec "$REAL_CC" "$@"
END
chmod +x counting

# compiles_original TIMES ARGS...
compiles_original() {
    local status=0
    : >originals
    "$REAL_CC" "${@:2}" 2>cc.err || status=$?
    exits $status splift-cc ./counting "${@:2}"
    cmp err cc.err
    [ "$(wc -l <originals)" = "$1" ]
}
for compiler in cc clang-19; do
    export REAL_CC=$compiler
    mkdir -p objects
    $compiler -MMD -c product.c -o objects/product.o
    mv objects/product.d expected.d
    compiles_original 0 -O2 -g -Wall -Wextra -c product.c
    has product.o __splift_run
    compiles_original 0 -O2 -Wall main.c product.c -o lifted -lm
    has lifted __splift_run
    splift-cc $compiler -MMD -c product.c -o objects/product.o
    cmp objects/product.d expected.d
    compiles_original 0 -O2 -Wall -c "$ROOT/corpus/apps/cg.c"
    compiles_original 1 -O2 -Werror -c product.c
    compiles_original 1 -O2 -fstack-usage -c product.c
    compiles_original 1 -O2 -Wconversion -DREAL=float -c product.c
    has product.o __splift_run
done

# Only the optimiser sees this one.
export REAL_CC=cc
echo 'int beyond(void) { int a[2] = {1, 2}, i = 2; return a[i]; }' >>product.c
compiles_original 1 -O2 -Wall -c product.c
has err array-bounds
compiles_original 1 -O2 -Werror=array-bounds -c product.c -o refused.o
[ ! -e refused.o ]
