# Messages, status, dependencies and untouched objects are the compiler's own.
same_as_cc() {
    local status=0
    cc "$@" >cc.out 2>cc.err || status=$?
    exits $status splift-cc "$@"
    cmp out cc.out
    cmp err cc.err
}
same_as_cc --version
same_as_cc -E product.c
same_as_cc
same_as_cc -c missing.c
same_as_cc -Wconversion -DREAL=float -c product.c
has err warning
same_as_cc -Wconversion -Werror -DREAL=float -c product.c -o refused.o
[ ! -e refused.o ]
sed 's/real s = 0;/real s = 0/' product.c >broken.c
same_as_cc -c broken.c
same_as_cc -c product.c -o /dev/null
[ -c /dev/null ]

cc -g -MD -MP -c product.c
mv product.d cc.d
splift-cc -g -MD -MP -c product.c
cmp product.d cc.d
has product.o __splift_run
objdump --dwarf=decodedline product.o | grep -qE '^product.c +14 '

cc -O2 -g -c main.c -o cc.o
splift-cc -O2 -g -c main.c
cmp main.o cc.o

# A probe for libm must fail without -lm.
echo 'char cos(); int main(void) { return cos(); }' >conftest.c
exits 1 splift-cc -fno-builtin conftest.c
splift-cc -x c - -c -o piped.o <product.c
nm piped.o | grep -q 'T product'
