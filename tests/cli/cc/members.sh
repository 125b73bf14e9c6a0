# A member of a local struct that no loop hands on is a temporary. Any other is left as the loop would leave it.
cat >members.c <<'END'
#include <stdio.h>
typedef struct { float r, i; } Pair;
static Pair a[64], b[64], *kept;
static void show(Pair *p) { printf("%a %a\n", p->r, p->i); }

#define LOOP(n)                                                          \
    for (int k = 0; k < n; k++) {                                        \
        float r = x.r * a[k].r - x.i * a[k].i, i = x.i * a[k].r + x.r * a[k].i; \
        (&t)->r = r, t.i = i;                                            \
        b[k].r -= t.r, b[k].i -= t.i;                                    \
    }
#define CASE __attribute__((noinline)) void
#ifdef DEAD
CASE run(int n, Pair x) { Pair t; LOOP(n) t.r = 1; b[0].r += t.r; }
#else
CASE read_later(int n, Pair x) { Pair t = x; LOOP(n) printf("%a\n", t.i); }
CASE set_in_a_branch(int n, Pair x) { Pair t = x; LOOP(n) if (n > 99) t.r = 1; printf("%a\n", t.r); }
CASE loop_in_a_branch(int n, Pair x) { Pair t = x; if (n) LOOP(n) printf("%a\n", t.r); }
CASE pointed_to(int n, Pair x) { Pair t = x; kept = &t; LOOP(n) show(kept); }
CASE cleaned_up(int n, Pair x) { Pair t __attribute__((cleanup(show))) = x; LOOP(n) }
CASE in_assembly(int n, Pair x) { Pair t = x; LOOP(n) __asm__("" : "=x"(x.r) : "0"(t.r)); show(&x); }
CASE next_round(int n, Pair x) { Pair t = x; for (int j = 0; j < 2; j++) { printf("%a\n", t.r); LOOP(n) } }
CASE run(int n, Pair x)
{
    read_later(n, x), set_in_a_branch(n, x), loop_in_a_branch(n, x), pointed_to(n, x);
    cleaned_up(n, x), in_assembly(n, x), next_round(n, x);
}
#endif
int main(int count, char **words)
{
    for (volatile int k = 0; k < 64; k++)
        a[k] = (Pair){k + 1, 2 * k + 3};
    run(63 + count, a[1]);
    show(&b[63]);
}
END
cc -O1 members.c -o plain
splift-cc -O1 members.c -o lifted
runs_as ./lifted ./plain
[ "$(grep -c '"fast": 1\|"fast": 2' stats)" = 7 ]

# gcc 12 at -O3 leaves a wrong value in t, which only a comparison of dead values could see.
splift-cc -O3 -DDEAD members.c -o lifted
: >stats
SPLIFT_POLICY=verify SPLIFT_STATS=stats exits 0 ./lifted
lacks err differs
has stats '"fast": 1'
