# Light loops that could hardly gain are kept, and equal functions are generated once.
cat >loops.c <<'END'
double exp(double);
void work(void);
void rows(int n, const int *first, const int *column, double *a, double *w, int *count)
{
    for (int i = 0, used = 0; i < n; i++) {
        int last = first[i + 1];
        work();
        for (int k = first[i]; k < last; k++) w[column[k]] = a[k]; /* one row */
        for (int k = 0; k < count[i]; k++) a[k] *= 2; /* one row */
        for (int k = 0; k < used; k++) w[column[k]] = 0; /* one row */
        for (int k = first[i]; k < last; k++) a[k] = exp(a[k]); /* replace */
        for (int k = i; k < n; k++) w[k] -= 2 * a[k]; /* replace */
        for (int k = 0; k < n; k++) w[column[k]] = a[k]; /* replace */
        for (int k = 0; k < n; k++) w[k] = 0; /* replace */
        used += 2;
    }
}
void steps(int n, const int *column, double *a, double *w)
{
    for (int step = 0, k; step < 9; step++) {
        for (k = 0; k < 4; k++) work();
        k = 0;
        while (k < n) w[column[k]] += a[k], k++; /* replace */
    }
}
void set_up(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++) x[i] = y[i]; /* only fills or copies */
    work();
    for (int i = 0; i < n; i++) x[i] += y[i]; /* replace */
}
void copy(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++) x[i] = y[i]; /* replace */
}
void unrolled(int n, double *x, double *y)
{
    int m = n % 2;
    for (int i = 0; i < m; i++) x[i] *= y[i]; /* too short */
    for (int i = m; i < n; i += 2) x[i] += y[i], x[i + 1] += y[i + 1]; /* replace */
}
extern double u[9000], v[9000];
int main(void)
{
    for (int i = 0; i < 9000; i++) u[i] += v[i]; /* runs only once */
    for (int i = 0; i < 9000; i++) u[i] = exp(v[i]); /* replace */
}
END
splift report --format=json loops.c | tr -d ' \n' | sed 's/{"file"/\n&/g' >idioms
grep -n -o '/\* .* \*/' loops.c | tr -d ' */' | while IFS=: read -r line verdict; do
    grep -m1 "\"line\":$line," idioms | sed 's/.*"action"//' >action
    has action "$verdict"
done
SPLIFT_LOG=log splift-cc --only VSCATTER -c loops.c
has log '3 of 15 idioms'

cat >twins.c <<'END'
void add(int n, double *x, double *y) { for (int i = 0; i < n; i++) x[i] += y[i]; }
void again(int m, double *a, double *b) { for (int k = 0; k < m; k++) a[k] += b[k]; }
void subtract(int n, double *x, double *y) { for (int i = 0; i < n; i++) x[i] -= y[i]; }
END
splift-cc -O2 -fno-ipa-icf -c twins.c
[ "$(nm twins.o | grep -c ' t __splift_enter')" = 1 ]
[ "$(nm twins.o | grep -c ' t __splift_range_[0-9]')" = 2 ]
