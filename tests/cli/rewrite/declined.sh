# What an edit cannot reach safely gets a note, and the file stays as it is.
declines() {
    sed "$2" product.c >case.c
    exits 0 splift rewrite --diff case.c
    has err "$1"
    [ ! -s out ]
}
declines 'preprocessor directive' 's/.*y\[i\] =.*/#if 1\n&\n#endif/'
declines '__LINE__' 's/SCALE 0.5/SCALE __LINE__/'
declines 'pragma' 's/^    for (i/#ifdef _OPENMP\n#pragma omp parallel for private(k)\n#endif\n&/'
declines 'only a part' 's/^    for (i/#define TRACED(s) do { s } while (0)\nTRACED(&/; s/^    }/&);/'
calls='s/SCALE \* s;/half(s);/; s/^void/'
declines 'not static' "$calls"'real half(real s) { return s \/ 2; }\n&/'
declines 'global variable' "$calls"'real two = 2; static real half(real s) { return s \/ two; }\n&/'
declines '__LINE__' "$calls"'static real half(real s) { return s \/ __LINE__; }\n&/'
echo 'static real half(real s) { return s / 2; }' >half.h
declines 'included file' "$calls"'#include "half.h"\n&/'
declines 'names itself' 's/int i, k;/&\n#define x (x + 1)/'
declines 'types that it uses' 's/int i, k;/& int matrix_row = 0; typedef struct { int n; } t; t u = {1}; { int t = 0;/; s/m->n;/m->n - u.n + matrix_row + t;/; s/^}/}}/'
declines 'included file' '1!d; s/.*/#include "product.c"/'
