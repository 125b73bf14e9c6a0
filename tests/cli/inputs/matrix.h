#ifndef REAL
#define REAL double
#endif
typedef REAL real;

struct matrix {
    int n;
#ifdef WITH_NAME
    const char *name;
#endif
    int *start, *column;
    real *value;
};

void product(const struct matrix *m, const real *x, real *y);
