# Each fault is named with its place, and the other files are still reported.
echo '#include "absent.h"' >header.c
printf 'void f(void)\n{\n    int = 3;\n}\n' >syntax.c
iconv -t utf-16 product.c >wide.c
{ echo 'int f(int x) { return'; printf '(%.0s' $(seq 1100); echo x; printf ')%.0s' $(seq 1100); echo '; }'; } >deep.c
truncate -s 70M large.c
exits 2 splift report missing.c header.c syntax.c wide.c deep.c large.c product.c
has err 'missing.c: error: No such file'
has err 'header.c:1:10: fatal error: absent.h'
has err 'syntax.c:3:9: error'
has err 'wide.c: error: not C text'
has err 'deep.c:2: error: nested more than 1000 deep'
has err 'large.c: error: larger than 64 MiB'
has out '[MXFV]'
has out '6 files could not be analysed'
echo 'void g(int *a) { while (*a) a++; }' >>deep.c
splift-cc -c deep.c

# What only libclang refuses costs one function.
{ cat product.c; echo 'int outer(void) { int inner(void) { return 1; } return inner(); }'; } >nested.c
exits 0 splift report nested.c
has err 'warning: nested.c:18'
has out '[MXFV]'

# A compiler that kills the analysis, as a crash would.
printf '#!/bin/sh\ncase "$*" in *main.c*) kill -9 $PPID; exit ;; esac\nexec cc "$@"\n' >deadly
chmod +x deadly
SPLIFT_CC=./deadly exits 2 splift report nested.c main.c product.c
has err 'main.c: error: the analysis crashed'
has out '2 idioms in 2 files'

for misuse in '' frobnicate report 'report --format=xml product.c' 'report -j0 product.c' 'explain NONE' \
    'report --only NONE product.c' 'report --profile absent product.c' 'report -p absent' 'report --diff product.c' \
    'report --concepts absent product.c' 'rewrite --diff --in-place product.c' 'rewrite main.c product.c'; do
    exits 2 splift $misuse
    has err splift
done
