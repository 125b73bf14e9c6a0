/* Runs each nest of the including file on several orders and kinds of data, and prints all that it leaves.
   A loop is marked `kernel` if a dense kernel must serve it, and `miss` if none may. */
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST = 344 };
enum { PLAIN, TIES, ZEROS, SINGULAR, SPECIAL, UPWARD, SHARED_ROWS, OVERLAPPING, KINDS };

static REAL A[MOST][MOST], B[MOST][MOST], C[MOST][MOST], *a[MOST], *b[MOST], *c[MOST];
static int order[MOST];
static long left_over;
static unsigned long state = 1;

/* Null, so that no address may be worked out from it ahead. */
struct {
    REAL *scales;
    int *sizes;
} *absent;

static REAL draw(int kind)
{
    static const REAL specials[] = {0, -0.0, INFINITY, NAN, 1e30F, 1e-30F};
    state = state * 6364136223846793005UL + 1442695040888963407UL;
    unsigned bits = (unsigned)(state >> 33);
    if (kind == SPECIAL && bits % 499 < 6)
        return specials[bits % 499];
    if (kind == ZEROS && bits % 7 == 0)
        return bits % 2 ? 0 : -0.0;
    return kind == TIES && state >> 62 ? (bits % 2 ? 1 : -1) : (REAL)(bits / 1073741824.3 - 1);
}

static void fill(int n, int kind)
{
    for (int i = 0; i < n + 3; i++) {
        for (int j = 0; j < MOST; j++) {
            A[i][j] = draw(kind), B[i][j] = draw(kind);
            C[i][j] = kind == SINGULAR && j == n / 2 ? 0 : draw(kind);
        }
        a[i] = A[i], b[i] = B[i], c[i] = C[i < n ? (i + 2) % n : i];
        order[i] = i;
    }
    if (kind == SHARED_ROWS)
        c[n / 2] = c[0];
    if (kind == OVERLAPPING)
        a[n / 2] = b[n / 3] = c[0] + 1;
}

static unsigned long digest(int n)
{
    unsigned long hash = (unsigned long)left_over;
    for (int i = 0; i < n + 3; i++) {
        hash = hash * 31 + (unsigned long)(order[i] * MOST + (c[i] - C[0]));
        for (int j = 0; j < MOST; j++) {
            unsigned long bits = 0;
            if (!isnan(C[i][j]))
                memcpy(&bits, &C[i][j], sizeof(REAL));
            hash = (hash ^ hash >> 29 ^ bits) * 1099511628211UL;
        }
    }
    return hash;
}

static void run(const char *name, void (*nest)(int n), int sizes)
{
    static const int orders[] = {1, 3, 9, 17, 50, 75, LARGEST};
    for (int kind = 0; kind < KINDS; kind++) {
        for (int size = 0; size < sizes + (kind == PLAIN); size++) {
            int n = orders[size];
            fill(n, kind);
            left_over = 0;
            fesetround(kind == UPWARD ? FE_UPWARD : FE_TONEAREST);
            feclearexcept(FE_ALL_EXCEPT);
            nest(n);
            int flags = fetestexcept(FE_OVERFLOW | FE_DIVBYZERO | (kind == SPECIAL ? 0 : FE_INVALID));
            fesetround(FE_TONEAREST);
            printf("%s/%d/%d: %lx %x\n", name, kind, n, digest(n), (unsigned)flags);
        }
    }
}

#define RUN(nest) run(#nest, nest, 6)
#define RUN_BRIEFLY(nest) run(#nest, nest, 3)
