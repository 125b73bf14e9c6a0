/* The lowest eigenpair of an Anderson Hamiltonian, by Davidson's method with an SSOR correction.
   In the manner of translated Fortran 77: one-based, arguments by address, static locals, labels.
   Usage: davidson [small|medium|large] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef long int integer;
typedef double doublereal;
#define abs(x) ((x) >= 0 ? (x) : -(x))
#define MAXBAS 8

struct {
    integer iseed, nmult;
} comdav_;
#define comdav_1 comdav_

static integer c__1 = 1;
static doublereal c_b7 = 1., c_b8 = 0., c_b9 = -1.;

doublereal urand_()
{
    comdav_1.iseed = comdav_1.iseed * 16807 % 2147483647;
    return (doublereal) comdav_1.iseed / 2147483647.;
}

/* Hopping on a cube, with a few long bonds, as triplets in no order of rows. */
int hamgen_(m, nnz, ir, jc, val, diag)
integer *m, *nnz, *ir, *jc;
doublereal *val, *diag;
{
    static integer i__, j, l, n, is;
    --diag; --val; --jc; --ir;
    n = *m * *m * *m;
    *nnz = 0;
    for (i__ = 1; i__ <= n; ++i__) {
	diag[i__] = urand_() * 1.5 + 6.;
	is = 1;
	for (l = 1; l <= 4; ++l) {
	    j = l < 4 ? i__ + is : i__ + 2 + (integer) (urand_() * 3 * *m);
	    is *= *m;
	    if (j > n) goto L10;
	    ++(*nnz); ir[*nnz] = i__; jc[*nnz] = j; val[*nnz] = l < 4 ? -1. : -.05;
	    ++(*nnz); ir[*nnz] = j; jc[*nnz] = i__; val[*nnz] = val[*nnz - 1];
L10:	    ;
	}
    }
    return 0;
}

/* Rows with their lower entries first. iu(i) is the first entry above the diagonal. */
int coocsr_(n, nnz, val, ir, jc, a, ja, ia, iu)
integer *n, *nnz, *ir, *jc, *ja, *ia, *iu;
doublereal *val, *a;
{
    integer i__1;
    static integer i__, k, iad;
    --iu; --ia; --ja; --a; --jc; --ir; --val;
    i__1 = *n + 1;
    for (k = 1; k <= i__1; ++k) ia[k] = 0;
    i__1 = *nnz;
    for (k = 1; k <= i__1; ++k) { /* expect: HISTOGRAM */
	++ia[ir[k] + 1];
    }
    ia[1] = 1;
    i__1 = *n;
    for (k = 1; k <= i__1; ++k) { /* expect: PREFIX_SUM */
	ia[k + 1] += ia[k];
    }
    i__1 = *n;
    for (k = 1; k <= i__1; ++k) iu[k] = ia[k];
    i__1 = *nnz;
    for (k = 1; k <= i__1; ++k) { /* expect: SPTRANSPOSE */
	i__ = ir[k];
	iad = iu[i__];
	a[iad] = val[k];
	ja[iad] = jc[k];
	iu[i__] = iad + 1;
    }
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) {
	k = ia[i__];
L20:	if (k < ia[i__ + 1] && ja[k] < i__) { ++k; goto L20; }
	iu[i__] = k;
    }
    return 0;
}

int hmult_(n, diag, a, ja, ia, x, y)
integer *n, *ja, *ia;
doublereal *diag, *a, *x, *y;
{
    integer i__1, i__2;
    static integer i__, k;
    --y; --x; --ia; --ja; --a; --diag;
    ++comdav_1.nmult;
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) { /* expect: MXFV */
	y[i__] = diag[i__] * x[i__];
	i__2 = ia[i__ + 1] - 1;
	for (k = ia[i__]; k <= i__2; ++k) {
	    y[i__] += a[k] * x[ja[k]];
/* L10: */
	}
    }
    return 0;
}

/* The norm of H x - theta x, with no work vector. */
doublereal resnrm_(n, diag, a, ja, ia, theta, x)
integer *n, *ja, *ia;
doublereal *diag, *a, *theta, *x;
{
    integer i__1, i__2;
    doublereal ret_val, d__1;
    static integer i__, k;
    static doublereal t;
    --x; --ia; --ja; --a; --diag;
    ret_val = 0.;
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) { /* expect: MXFV_REDUCE */
	t = (diag[i__] - *theta) * x[i__];
	i__2 = ia[i__ + 1] - 1;
	for (k = ia[i__]; k <= i__2; ++k) t += a[k] * x[ja[k]];
	d__1 = t;
	ret_val += d__1 * d__1;
    }
    return sqrt(ret_val);
}

int ssor_(n, diag, a, ja, ia, iu, omega, r__, z__)
integer *n, *ja, *ia, *iu;
doublereal *diag, *a, *omega, *r__, *z__;
{
    integer i__1, i__2;
    static integer i__, k, ii, k1, k2;
    static doublereal t;
    --z__; --r__; --iu; --ia; --ja; --a; --diag;
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) { /* expect: TRSV_ROW */
	t = r__[i__];
	k1 = ia[i__];
	k2 = iu[i__] - 1;
	if (k2 < k1) goto L20;
	i__2 = k2;
	for (k = k1; k <= i__2; ++k) t -= a[k] * z__[ja[k]];
L20:
	z__[i__] = *omega * t / diag[i__];
    }
    i__1 = *n;
    for (ii = 1; ii <= i__1; ++ii) { /* expect: TRSV_ROW */
	i__ = *n + 1 - ii;
	t = 0.;
	i__2 = ia[i__ + 1] - 1;
	for (k = iu[i__]; k <= i__2; ++k) t += a[k] * z__[ja[k]];
	z__[i__] -= *omega * t / diag[i__];
    }
    return 0;
}

int dgemv_(trans, m, n, alpha, a, lda, x, beta, y)
char *trans;
integer *m, *n, *lda;
doublereal *alpha, *a, *x, *beta, *y;
{
    integer a_dim1, a_offset, i__1, i__2;
    static integer i__, j;
    static doublereal temp;
    a_dim1 = *lda;
    a_offset = 1 + a_dim1;
    a -= a_offset;
    --x; --y;
    if (*trans == 'T') goto L50;
    if (*beta == 0.) {
	i__1 = *m;
	for (i__ = 1; i__ <= i__1; ++i__) y[i__] = 0.;
    }
    i__1 = *n;
    for (j = 1; j <= i__1; ++j) { /* expect: GEMV */
	temp = *alpha * x[j];
	i__2 = *m;
	for (i__ = 1; i__ <= i__2; ++i__) y[i__] += temp * a[i__ + j * a_dim1];
    }
    return 0;
L50:
    i__1 = *n;
    for (j = 1; j <= i__1; ++j) { /* expect: GEMV */
	temp = 0.;
	i__2 = *m;
	for (i__ = 1; i__ <= i__2; ++i__) temp += a[i__ + j * a_dim1] * x[i__];
	y[j] = *alpha * temp;
    }
    return 0;
}

int dunit_(n, x, incx)
integer *n, *incx;
doublereal *x;
{
    integer i__1;
    static integer i__, ix;
    static doublereal s;
    --x;
    s = 0.;
    ix = 1;
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) { s += x[ix] * x[ix]; ix += *incx; }
    s = 1. / sqrt(s);
    i__1 = *n;
    for (i__ = 1; i__ <= i__1; ++i__) x[(i__ - 1) * *incx + 1] *= s;
    return 0;
}

/* The lowest pair of the projected matrix, by shifted powers. */
int lowest_(k, h__, s, theta)
integer *k;
doublereal *h__, *s, *theta;
{
    static integer i__, it, ld = MAXBAS;
    static doublereal w[MAXBAS];
    for (it = 1; it <= 200; ++it) {
	dgemv_("T", k, k, &c_b7, h__, &ld, s, &c_b8, w);
	*theta = 0.;
	for (i__ = 0; i__ < *k; ++i__) { *theta += s[i__] * w[i__]; s[i__] = s[i__] * 14. - w[i__]; }
	dunit_(k, s, &c__1);
    }
    return 0;
}

/* The largest amplitude on a list of probe sites, and their weight. */
int probes_(np, isite, x, w, imax, weight)
integer *np, *isite, *imax;
doublereal *x, *w, *weight;
{
    integer i__1;
    doublereal d__1;
    static integer k;
    static doublereal big;
    --w; --x; --isite;
    i__1 = *np;
    for (k = 1; k <= i__1; ++k) w[k] = x[isite[k]]; /* expect: VGATHER */
    *weight = 0.;
    i__1 = *np;
    for (k = 1; k <= i__1; ++k) *weight += w[k] * x[isite[k]]; /* expect: VXDOTV */
    big = -1.;
    i__1 = *np;
    for (k = 1; k <= i__1; ++k) { /* expect: VXMAXLOC */
	if ((d__1 = x[isite[k]], abs(d__1)) <= big) goto L30;
	big = (d__1 = x[isite[k]], abs(d__1));
	*imax = isite[k];
L30:	;
    }
    return 0;
}

#define REALS(n) (doublereal *) calloc((size_t) (n), sizeof(doublereal))
#define INTS(n) (integer *) calloc((size_t) (n), sizeof(integer))

int main(argc, argv)
int argc;
char **argv;
{
    static char *names[] = {"tiny", "small", "medium", "large"};
    static integer sides[] = {12, 28, 50, 72}, steps[] = {10, 110, 160, 150};
    static doublereal h__[MAXBAS * MAXBAS], s[MAXBAS], c__[MAXBAS], theta, omega = 1.2, rnorm, weight;
    integer size = 0, n, nnz, i__, k, iter, np, imax = 0, *ir, *jc, *ia, *ja, *iu;
    doublereal *val, *diag, *a, *v, *hv, *x, *r__;

    for (i__ = 1; i__ < 4; ++i__) if (argc > 1 && strcmp(argv[1], names[i__]) == 0) size = i__;
    n = sides[size] * sides[size] * sides[size];
    ir = INTS(8 * n); jc = INTS(8 * n); ja = INTS(8 * n); ia = INTS(n + 1); iu = INTS(n);
    val = REALS(8 * n); a = REALS(8 * n); diag = REALS(n); x = REALS(n); r__ = REALS(n);
    v = REALS(n * MAXBAS); hv = REALS(n * MAXBAS);
    comdav_1.iseed = 4711;
    hamgen_(&sides[size], &nnz, ir, jc, val, diag);
    coocsr_(&n, &nnz, val, ir, jc, a, ja, ia, iu);
    for (i__ = 0; i__ < n; ++i__) x[i__] = 1.;
    iter = 0;
L100:
    memcpy(v, x, n * sizeof *v);
    k = 0;
L110:
    dunit_(&n, &v[k * n], &c__1);
    hmult_(&n, diag, a, ja, ia, &v[k * n], &hv[k * n]);
    s[k] = k == 0;
    ++k;
    dgemv_("T", &n, &k, &c_b7, v, &n, &hv[(k - 1) * n], &c_b8, c__);
    for (i__ = 0; i__ < k; ++i__) h__[i__ + (k - 1) * MAXBAS] = h__[k - 1 + i__ * MAXBAS] = c__[i__];
    lowest_(&k, h__, s, &theta);
    dgemv_("N", &n, &k, &c_b7, v, &n, s, &c_b8, x);
    rnorm = resnrm_(&n, diag, a, ja, ia, &theta, x);
    if (++iter >= steps[size]) goto L200;
    if (k == MAXBAS) goto L100;
    dgemv_("N", &n, &k, &c_b7, hv, &n, s, &c_b8, r__);
    for (i__ = 0; i__ < n; ++i__) r__[i__] -= theta * x[i__];
    ssor_(&n, diag, a, ja, ia, iu, &omega, r__, &v[k * n]);
    dgemv_("T", &n, &k, &c_b7, v, &n, &v[k * n], &c_b8, c__);
    dgemv_("N", &n, &k, &c_b9, v, &n, c__, &c_b7, &v[k * n]);
    goto L110;
L200:
    np = n / 2;
    probes_(&np, ja, x, r__, &imax, &weight);
    printf("n %ld products %ld\ntheta %a residual %a\npeak %ld weight %a\n", n, comdav_1.nmult, theta, rnorm,
	   imax, weight);
    return 0;
}
