/* Input of test_exact.c. Every function works on the global `m`. */
#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { N = 16 };
typedef struct { double re, im; } Pair;
struct node { struct node *next; double value; int key; };
enum colour { RED, GREEN = 5, BLUE };

static struct {
    double x[N], y[N], grid[4][4];
    float f[N];
    long double wide[N];
    int k[N], out[N], count;
    unsigned u[N];
    long l[N];
    unsigned long ul[N];
    short s[N];
    unsigned char b[N];
    signed char c[N];
    _Bool flag[N];
    double complex z[N];
    float complex zf[N];
    Pair p[N];
    struct node node[N];
    struct { int tag; union { double real; struct { int low, high; }; }; } cell[N];
} m;

static void fill(void *memory, size_t bytes) { memset(memory, 0x5a, bytes); }

static void reset(void)
{
    memset(&m, 0, sizeof m);
    for (int i = 0; i < N; i++) {
        m.x[i] = (i - 7) / 3.0, m.y[i] = 1.0 / (i + 1), m.f[i] = i / 7.0f - 1, m.wide[i] = i / 3.0L;
        m.k[i] = i * 7 % N, m.u[i] = 4000000000u + i * 30000000u, m.l[i] = (i - 8) * 3000000000L;
        m.s[i] = 32760 + i % 7, m.b[i] = 245 + i, m.c[i] = i * 17;
        m.z[i] = CMPLX(i % 3 ? -0.0 : INFINITY, i % 2 ? -0.0 : i), m.zf[i] = CMPLXF(i / 3.0f, -i);
        m.p[i].re = i / 9.0, m.p[i].im = -i;
        m.node[i].next = &m.node[(i + 3) % N], m.node[i].value = i, m.node[i].key = i * 5 % N;
    }
}

static int differ(const char *name, void (*original)(void), void (*lowered)(void))
{
    static char before[sizeof m], after[sizeof m];
    reset();
    memcpy(before, &m, sizeof m);
    original();
    memcpy(after, &m, sizeof m);
    reset();
    lowered();
    int wrong = memcmp(after, &m, sizeof m) != 0 || memcmp(before, after, sizeof m) == 0;
    if (wrong)
        printf("%s differs, or does nothing\n", name);
    return wrong;
}

#define EACH for (int i = 0; i < N; i++)

void same_float_updates(void) { EACH { m.f[i] += m.y[i]; m.f[i] *= 0.1; m.f[i] -= m.l[i]; m.f[i]++; } }
void same_integer_updates(void) { EACH { m.k[i] *= 1.5; m.s[i] += 9; m.b[i] <<= 1; m.c[i] /= 3u; m.out[i] -= m.u[i]; m.l[i] %= m.u[i]; } }
void same_mixed_signs(void) { EACH { m.out[i] = (m.k[i] - 8 < 3u) + (-1 < m.b[i]) + (-1 < 1u) + -7 / 2 + '\xff'; m.ul[i] = m.k[i] - 8u; m.l[i] = -m.u[i]; } }
void same_shifts(void) { EACH { m.u[i] >>= 3L; m.l[i] >>= m.k[i]; m.ul[i] = 1u << (i + 16); m.c[i] >>= 1; m.out[i] = ~m.b[i]; } }
void same_truth(void) { EACH { m.flag[i] = m.x[i] / 9; m.flag[i]++; m.flag[i] ^= i & 1; m.out[i] = (m.x[i] && m.k[i]) + !m.f[i] + (m.k[i] || (m.count++, 0)) + (_Bool)256; } }
void same_wide(void) { EACH { m.x[i] += m.wide[i] * 0.1L; m.y[i] = 0x1.8p-3 * m.ul[i] + 1e-3f + -0.0 + 0; } }
void same_constants(void) { EACH m.l[i] = BLUE - 7 + sizeof(Pair) * -1 + (enum colour)i - GREEN + (char)200 + 0xffffffff; }
void same_choices(void) { EACH { m.x[i] = i & 1 ? m.f[i] : m.l[i]; m.l[i] = i & 2 ? -1 : m.u[i]; i & 4 ? m.k[i]++ : m.out[i]--; } }
void same_chained_assignments(void) { EACH { m.x[i] = m.k[i] = m.f[i] = m.y[i] * 9; m.out[i] = m.b[i] += 20; m.l[i] = ++m.b[i]; m.ul[i] = m.b[i]--; } }
void same_self_indexing(void) { EACH m.out[m.k[m.k[i] % N]++ % N] += i; }
void same_complex(void) { EACH { m.z[i] = m.z[i] * 2 + 0; m.z[i] *= 3; m.z[i] += 0; m.z[i] -= m.x[i]; m.zf[i] *= m.y[i]; m.x[i] += m.zf[i] * I; } }
void same_math(void) { EACH m.x[i] = sqrt(m.k[i]) + fabsf(m.x[i]) + creal(m.zf[i]) + __builtin_expect(m.y[i] > 0.2, 0); }
void same_pointers(void) { double *p = m.x + N; EACH { *--p = i[m.y]; m.l[i] = m.x - p + (p == m.x); m.y[i] = (*(m.grid + i / 4))[3 - i % 4] + *(m.y + 15 - (unsigned)i); } }
void same_copy_over_its_source(void) { EACH m.node[i] = *m.node[i].next; }
void same_copy_over_its_target(void) { EACH *m.node[i].next->next = m.node[m.node[i].key]; }
void same_local_walk(void) { struct node at = m.node[0]; EACH { at = *at.next; m.x[i] = at.value; m.k[i] = at.key; } }
void same_swap_by_literal(void) { EACH m.p[i] = (Pair){m.p[i].im, m.p[i].re}; }
void same_short_lists(void) { EACH { double a[4] = {i, 2.5f}; Pair p = {1}; int none[2] = {0}; m.x[i] = a[i % 4] + p.im + p.re + none[1]; } }
void same_anonymous_members(void) { EACH { m.cell[i].real = m.y[i]; m.cell[i].tag = m.cell[i].high; m.cell[i].low++; } }
void same_punning(void) { EACH { union { float f; unsigned u; unsigned char b[4]; } v; v.f = m.f[i]; v.b[1] ^= 8; m.u[i] = v.u; } }
void same_late_pointer(void) { double t = 0; for (double *p; m.count < N; m.count++) { if (m.count) *p += 1; p = &t; } m.x[0] = t; }
void same_statement_expressions(void) { EACH m.x[i] = ({ double t = m.y[i]; m.y[i] = 0; t; }) + ({ int q = i; q * q; }); }

static Pair times(Pair a, Pair b) { Pair c = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; a.re = 0; return c; }
static Pair flipped(const Pair *a) { Pair b; b.re = a->im; b.im = a->re; return b; }
static float narrow(x, c) float x; char c; { return x / 3 + c; }
static int clipped(int v) { if (v < 3) return 3; for (int j = 0; j < v; j++) if (j * j > v) return j; return v; }
static void bump(double *where, double by) { *where += by; by = 0; }
static void clear(double a[N], int i) { __typeof__(a) p = a; a++; p[i] = *a; }
static int ticket(void) { return m.count++; }
static inline __attribute__((always_inline)) short halved(int v) { return v / 2 + 32760; }

void same_struct_calls(void) { EACH { m.p[i] = times(m.p[i], times(m.p[i], m.p[N - 1 - i])); m.p[i] = flipped(&m.p[i]); } }
void same_array_parameter(void) { EACH clear(m.x, i); }
void same_old_style_call(void) { EACH m.x[i] = narrow(m.y[i], 200 + i); }
void same_early_returns(void) { for (int i = clipped(1); i < N - clipped(2); i += clipped(i) - 1) m.out[i] = clipped(m.k[i]) + halved(40 * i); }
void same_output_parameters(void) { double s = 1; EACH { bump(&s, m.x[i]); bump(&m.y[i], s); int t = ticket(); m.out[t] = i; } m.x[0] = s; }

void same_switch(void)
{
    EACH {
        switch (m.b[i] % 8) {
        case 0: m.out[i] += 1;
        case 1: m.out[i] += 2; break;
        default: m.out[i] += 4; if (i & 8) continue;
        case 3 ... 5: for (int j = 0;; j++) { if (j > i) break; m.out[i] += 8; }
        }
        m.k[i] = -1;
    }
}

void same_forward_jumps(void)
{
    EACH {
        for (int j = 0; j < N; j++) {
            if (m.k[j] == i) goto found;
            if (j > 11) goto next;
            do { if (j & 1) continue; if (j & 2) break; m.l[i]++; } while (0);
        }
        m.out[i] = -1;
    found:
        m.out[i] += 2;
    next:;
    }
}

void same_backward_jumps(void)
{
    int i = 0, j;
    goto test;
row:
    j = 0;
entry:
    if (m.k[j++] == i) goto entry;
    m.out[i] += j;
    if (j < i) goto entry;
    i++;
test:
    if (i < N - 1) goto row;
}

void same_jump_into_loop(void)
{
    int i = 0;
    switch (m.k[1] % 2) {
    case 0: do { m.out[i++] = 1;
    case 1: m.out[i++] = 2; } while (i < N - 2);
    }
}

#define AT_LEAST(v, low) ({ __label__ done; int r = v; if (r >= low) goto done; r = low; done:; r; })
void same_local_labels(void) { EACH { m.out[i] = AT_LEAST(m.k[i], 4); m.k[i] = AT_LEAST(i, 9); } }

static int difference(int a, int b) { return a - b; }
static int counted(void) { return m.count; }
__attribute__((weak)) double replaceable(double x) { return x; }
__attribute__((target("fma"))) static double fused(double x) { return x * x + 3; }
#pragma weak also_replaceable
double also_replaceable(double x) { return x; }
static double corner(int n, double a[n][n]) { return a[1][1]; }
long expect(long, long) __attribute__((weak));
struct bits { int low : 3, high : 5; };
struct __attribute__((packed)) packed { char tag; double value, more[2]; Pair pair; };
struct member_packed { double first; char tag; double value __attribute__((packed)); };

void declined_order_of_arguments(void) { EACH m.out[i] = difference(ticket(), ticket()); }
void declined_order_of_operands(void) { EACH m.out[i] = m.count - ticket(); }
void declined_order_of_sides(void) { EACH m.out[m.count] = ticket(); }
void declined_order_of_increment(void) { EACH m.out[i] = m.count++ + counted(); }
void declined_weak(void) { EACH m.x[i] = replaceable(i); }
void declined_weak_by_pragma(void) { EACH m.x[i] = also_replaceable(i); }
void declined_other_options(void) { EACH m.x[i] = fused(i); }
void declined_rows_of_a_callee(void) { EACH m.x[i] = corner(4, m.grid); }
void declined_namesake_of_a_builtin(void) { EACH m.l[i] = expect(i, 0); }
void declined_bit_field(struct bits *b) { EACH b[i].low += i; }
void declined_copied_bit_field(struct bits *b) { EACH b[i] = b[0]; }
void declined_packed(struct packed *p) { EACH m.x[i] = p[i].value; }
void declined_packed_array(struct packed *p) { EACH m.x[i] = p[i].more[1]; }
void declined_packed_struct(struct packed *p) { EACH m.x[i] = p[i].pair.im; }
void declined_packed_member(struct member_packed *p) { EACH m.x[i] = p[i].value; }
void declined_volatile(volatile Pair *p) { EACH m.p[i] = p[i]; }
void declined_volatile_array(void) { static volatile double v[N]; EACH v[i] = 0; }
void declined_atomic(_Atomic int *p) { EACH *p += i; }
void declined_huge_integers(void) { EACH m.l[i] = (__int128)m.l[i] * m.l[i] >> 64; }
