cat >solver.c <<'END'
void refine(int *ix);
void solve(int n, double *x, int *ix, const double *y)
{
    for (int round = 0; round < 9; round++) {
        refine(ix);
        for (int step = 0; step < 99; step++)
            for (int i = 0; i < n; i++)
                x[ix[i]] += y[i];
    }
}
END
splift report --format=json solver.c | tr -d ' \n' >out
has out '"line":7,"column":13,"text":"for(inti=0;i<n;i++)","kind":"disjoint"'
has out 'step++)","kind":"injective","arrays":["ix"],"forced_by":[{"file":"solver.c","line":5,'
