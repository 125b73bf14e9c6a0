# A target attribute keeps the loops that the compiler may put under it, and no others.
cat >base.c <<'END'
#define FMA __attribute__((target("fma")))
typedef void Kernel(int n, double *y, const double *x);
BEFORE
void kernel(int n, double *y, const double *x)
{
    for (int i = 0; i < n; i++)
        y[i] += 3 * x[i];
}
AFTER
END
# replaces COUNT BEFORE AFTER
replaces() {
    rm -f log
    SPLIFT_LOG=log splift-cc -O1 -w -c base.c "-DBEFORE=$2" "-DAFTER=$3" "${@:4}"
    has log "$1 of 1 idioms replaced"
    lacks log 'original stands'
}
replaces 1 '' '' -include immintrin.h
replaces 1 'FMA double other(double x) { return x * x + 1; }' 'void user(double *y) { kernel(9, y, y); other(1); }'
replaces 1 'FMA __m256d other(__m256d x) { return _mm256_fmadd_pd(x, x, x); }' '' -include immintrin.h
replaces 0 FMA ''
replaces 0 'Kernel kernel FMA;' ''
replaces 0 'void kernel(int, double *, const double *) __attribute__((__target__("fpmath=387")));' ''
replaces 0 '' 'void middle(double *y) { kernel(9, y, y); } FMA void top(double *y) { middle(y); }'
replaces 0 'FMA static void top(Kernel *k, double *y) { k(9, y, y); }' 'void user(double *y) { top(kernel, y); }'
replaces 0 '' 'Kernel other __attribute__((alias("kernel"))); FMA void top(double *y) { other(9, y, y); }'
replaces 0 '' 'void unread(double *y) { void inner(void) {} kernel(9, y, y); } FMA void top(double *y) { unread(y); }'
