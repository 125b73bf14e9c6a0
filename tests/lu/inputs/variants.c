#ifndef VALUE
#define VALUE double
#endif
#ifndef INDEX
#define INDEX int
#endif
#ifndef BASE
#define BASE 0
#endif
#ifndef END
#define END ap[j + 1]
#endif

void factor(int n, int *ap, int *end, INDEX *ai, VALUE *ax, int *lp, int *li, VALUE *lx, VALUE *ud, VALUE *w)
{
    int nz = 0;
    for (int j = BASE; j < n + BASE; j++) {
        for (int p = ap[j]; p < END; p++) w[ai[p]] = ax[p];
        for (int k = BASE; k < j; k++)
            for (int p = lp[k]; p < lp[k + 1]; p++) w[li[p]] -= lx[p] * w[k];
        ud[j] = w[j];
        for (int i = j + 1; i < n + BASE; i++)
            if (w[i] != 0) { li[nz] = i; lx[nz++] = w[i] / ud[j]; }
        lp[j + 1] = nz;
        for (int i = BASE; i < n + BASE; i++) w[i] = 0;
    }
}
