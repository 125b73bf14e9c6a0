/* In the middle of a solver, the program's own code reaches its vectors in every way that it can. */
#include "solver.h"

#include <fenv.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEPS for (int step = 0; step < 4; step++)

typedef struct {
    Real *v, last;
    int limit;
} Context;

static Real seen, scalar = 3;
static jmp_buf way_out;

static Real last_of(const Real *v) { return v[n - 1]; }
static void poke(Real *v) { v[n - 2] += 1; }
static Real iterated(void) { iterate(); return 7; }
static void look(Real **v) { seen += (*v)[n - 1]; }
static void *look_from_thread(void *v) { seen += dot(v, v) + last_of(v); return NULL; }
static void escape(void) { longjmp(way_out, 1); }

static Real last_of_any(int count, ...)
{
    va_list list;
    va_start(list, count);
    Real last = va_arg(list, Real *)[n - 1];
    va_end(list);
    return last;
}

static void elements(void)
{
    Context context = {x, 0, 4}, *c = &context;
    STEPS { iterate(); seen += x[n - 1 - step]; y[n - 9] = 2; blend(n, z, 1, y, z); }
    STEPS { iterate(); Real declared = y[n - 3], other = last_of(x); seen += declared - other; }
    STEPS { iterate(); if (x[n - 5] > y[n - 7]) x[n - 5]++; else x[n - 6]--; }
    for (int step = 0; step < c->limit && c->v[n - 1] != 77; step++) { iterate(); c->last += c->v[n - 2]; }
    STEPS { x[n - 4] = iterated(); iterate(); }
    STEPS { iterate(); Triple t = *(Triple *)(x + n - 6); *(Triple *)(y + n - 3) = t; seen += dot(y, x); }
    STEPS { iterate(); seen += ((unsigned char *)x)[n * sizeof *x - 3]; }
    STEPS { iterate(); switch (step) { case 1: seen += x[n - 1]; break; case 2: poke(x); default: seen += last_of(y); } }
    seen += c->last;
}

static void calls(void)
{
    Real (*through)(const Real *) = last_of;
    STEPS { iterate(); poke(x); seen += through(y); }
    STEPS { iterate(); seen += last_of_any(1, x); }
    STEPS { iterate(); memcpy(z, x, (size_t)n * sizeof *z); seen += dot(z, y); memset(x + n - 9, 0, 16); }
    STEPS { iterate(); seen += memcmp(x + n - 8, y + n - 8, 32) > 0; }
    STEPS { Real *w = vector(); blend(n, w, 2, x, w); iterate(); blend(n, x, 0.5, w, x); free(w); }
    STEPS { iterate(); for (int i = 1; i < n; i++) z[i] = z[i - 1] / 2 + x[i]; seen += dot(z, x); }
    STEPS { iterate(); seen += ({ Real t = x[n - 1]; t + y[n - 1]; }); }
}

static Real returns(void)
{
    STEPS { iterate(); if (step == 2) return 1; }
    return 0;
}

static void jumps(void)
{
    seen += returns();
    seen += x[n - 1];
    STEPS { iterate(); if (step == 1) goto out; }
out:
    seen += last_of(x);
}

static void jumps_in(int step)
{
    if (step)
        goto inside;
    for (; step < 4; step++) {
        iterate();
    inside:
        seen += x[n - 1];
    }
}

static void leaves(void) { STEPS { iterate(); if (step == 2) escape(); } }

static void jumps_far(void)
{
    if (!setjmp(way_out))
        leaves();
    iterate();
    seen += last_of(x);
}

static void cleans_up(void)
{
    STEPS { Real *v __attribute__((cleanup(look))) = x; iterate(); }
}

static void recurses(int depth)
{
    STEPS { iterate(); if (depth && step == 1) recurses(depth - 1); seen += y[n - 1]; }
}

static Real on_stack(void)
{
    Real local[N] = {0};
    blend(n, local, 3, x, y);
    return dot(local, x);
}

static Real on_stack_unset(void)
{
    Real local[N];
    multiply(x, local);
    return dot(local, y) + local[N - 1];
}

static void storage(void)
{
    static Real fixed[N];
    STEPS { iterate(); seen += on_stack(); seen += on_stack_unset(); }
    STEPS { iterate(); blend(n, fixed, 1, x, fixed); seen += fixed[N - 1]; }
    STEPS { iterate(); blend(1, &scalar, 2, x + n - 1, &scalar); seen += scalar++; }
}

static void overlaps(void)
{
    STEPS { iterate(); blend(n, z + 1, 0.25, z, x); blend(n - 700, z + 705, 0.5, x + 3, y + 600); }
    STEPS { iterate(); blend(n, z, 0.5, z, z); blend(100, z + n - 50 - 50, 2, x + n - 100, y); }
    STEPS { iterate(); blend(first[n], val, 0.5, val, val); blend(n, val + n, 0.01, x, val + n); }
    STEPS { iterate(); blend(0, z, 1, x, y); blend(n, y, 0.125, x, y); multiply(y, y); }
    STEPS { iterate(); for (int i = 0; i < n; i++) z[i] = z[i] / 4 - x[n - 1] * y[i]; }
    STEPS { iterate(); for (int i = 0; i < n - 1; i++) z[n - 1] += x[i] * y[i]; seen += dot(z, x); }
    STEPS { iterate(); for (int i = 0; i < n / 2; i++) z[2 * i] += x[i]; seen += dot(z, x); }
}

static void shapes(void)
{
    Real t = 0, u = 0;
    int i;
    STEPS { iterate(); for (i = 0; i < n; i++) { t = x[i]; x[i] = -y[i]; y[i] = t; u -= t * t; } seen += t + u + i; }
    STEPS {
        for (i = 0; i < n; i++) {
            t = z[i];
            for (int k = first[i]; k < first[i + 1]; k++)
                t -= val[k] * x[col[k]];
            y[i] = t / 2;
            u += t * x[i];
        }
        seen += t + u;
        iterate();
    }
    STEPS {
        for (i = 0; i < n; i++)
            for (int k = first[i]; k < first[i + 1]; k++)
                z[i] += val[k] * x[col[k]];
        for (i = 0; i < n; i++)
            for (int k = first[i]; k < first[i + 1]; k++)
                y[col[k]] += val[k] * z[i];
        blend(n, x, 0.5, y, x);
    }
    STEPS { iterate(); for (i = 0; i < n; i++) z[i] = x[col[5 * i / 2]] - y[col[2 * i]]; col[n + step] = n - 1; }
}

static void add_to(Real *sum, const Real *a)
{
    for (int i = 0; i < n; i++)
        *sum += a[i] / 4096;
}

/* Neighbours that may run as one loop, and some that only seem to. */
static void neighbours(void)
{
    Real *w = calloc(3 * (size_t)n, sizeof *w);
    blend(3 * n, w, 1, w, w);
    STEPS { blend(n, z, 2, x, y); blend(n, y, 0.5, z, y); blend(n, z, 3, y, x); seen += dot(z, y); iterate(); }
    STEPS { blend(n, w, 2, x, y); blend(n, y, 0.5, w + 1, y); blend(n, w + 2, 1, y, x); seen += dot(w, y); }
    STEPS { blend(n, z, 0.5, w, z); blend(n, w + 200, 1, x, y); seen += dot(w + 200, z); }
    STEPS { multiply(x, y); blend(n, x, 0.5, y, x); multiply(x, z); multiply(z, y); seen += dot(x, y); }
    STEPS { blend(n, z, 0.5, z, y); multiply(x, y); seen += dot(z, y); blend(n, x, 1, y, x); x[step] = z[step]; }
    STEPS { blend(n, z, 0.5, z, y); add_to(z + 1, x); blend(n, z, 0.5, z, y); add_to(z + n - 1, x); }
    for (int step = 0; step < 40; step++)
        blend(n, z, 0.5, x, z);
    free(w);
}

/* Only the outputs that are multiples of three get entries. */
static void gaps(void)
{
    int *rows = malloc((size_t)n * sizeof *rows);
    for (int i = 0; i < n; i++)
        rows[i] = rand() % n / 3 * 3;
    STEPS {
        if (step % 2)
            blend(n, z, 1, x, y);
        for (int k = 0; k < n; k++)
            z[rows[k]] += val[k] * x[col[k]];
        seen += dot(z, y);
        poke(z);
    }
    free(rows);
}

static void others(void)
{
    pthread_t thread;
    STEPS { iterate(); pthread_create(&thread, NULL, look_from_thread, x); pthread_join(thread, NULL); }
    STEPS {
        iterate();
        fflush(stdout);
        if (step == 1 && fork() == 0) {
            iterate();
            show("child");
            exit(0);
        }
        wait(NULL);
    }
    STEPS { iterate(); fesetround(step % 2 ? FE_TONEAREST : FE_UPWARD); }
}

static void show_at_exit(void)
{
    iterate();
    show("exit");
}

#define TRY(call) (call, printf("%a ", (double)seen), show(#call))

int main(void)
{
    set_up();
    atexit(show_at_exit);
    TRY(elements());
    TRY(calls());
    TRY(jumps());
    TRY(jumps_in(1));
    TRY(jumps_far());
    TRY(cleans_up());
    TRY(recurses(2));
    TRY(storage());
    TRY(overlaps());
    TRY(shapes());
    TRY(neighbours());
    TRY(gaps());
    TRY(others());
    STEPS { iterate(); if (step == 2) exit(0); }
    return 1;
}
