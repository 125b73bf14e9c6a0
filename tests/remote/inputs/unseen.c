/* Reads of a solver's vectors that no statement of its loop shows. The argument chooses one. */
#define _GNU_SOURCE
#include "solver.h"

#include <printf.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define STEPS for (int step = 0; step < 4; step++)

typedef union {
    double real;
    long count;
    Real *vector;
} Word;

typedef struct __attribute__((packed)) {
    char tag;
    Real *vector;
} Packed;

static Real seen;
static sigjmp_buf way_out;

static void copy(double *to, const double *from)
{
    for (int i = 0; i < n; i++)
        to[i] = from[i] * 1;
}

static void copy_words(Word *to, const Word *from)
{
    for (int i = 0; i < n; i++)
        to[i].real = from[i].real * 1;
}

static void divided_bound(const double *size) { for (int i = 0; i < n / (int)*size; i++) z[i] = z[i] / 2 + x[i]; }
static void chosen_vector(Real **all, const double *k) { for (int i = 0; i < n; i++) y[i] = all[(int)*k][i] * 3; }
static void real_start(const double *start) { for (int i = (int)*start; i < n; i++) x[i] = y[i] / 5; }
static void punned_start(const Word *word) { for (long i = word->count; i < n; i++) z[i] = z[i] / 2 + x[i]; }
static void punned_vector(const Word *word) { for (int i = 0; i < n; i++) y[i] = word->vector[i] + x[i]; }

/* A vector loop has just written each bound, start or pointer, where there was a zero. */
static void frames(void)
{
    double *sizes = calloc(5 * (size_t)n, sizeof *sizes), *given = sizes + 4 * n;
    Word *words = calloc(9 * (size_t)n, sizeof *words), *model = words + 8 * n;
    Real **vectors = calloc(2, sizeof *vectors);
    given[n - 1] = 2, given[n - 2] = 1, given[n - 3] = 70;
    model[n - 1].count = 100, model[n - 2].vector = vectors[1] = z;
    STEPS {
        double *end = sizes + (step + 1) * n;
        copy(end - n, given);
        divided_bound(end - 1);
        chosen_vector(vectors, end - 2);
        real_start(end - 3);
        iterate();
    }
    STEPS { copy_words(words + step * n, model); punned_start(words + (step + 1) * n - 1); iterate(); }
    STEPS { copy_words(words + (step + 4) * n, model); punned_vector(words + (step + 5) * n - 2); iterate(); }
}

static void copy_up_to(const Real *bound) { for (int i = 0; i < (int)*bound; i++) z[i] = x[i] * 1; }

/* The loop moves its own bound, and so reaches further than it seemed to. */
static void outgrows(void)
{
    STEPS { iterate(); z[50] = 100; x[50] = n; copy_up_to(z + 50); x[50] = 0; }
}

static Real ends_of(Triple triple) { return triple.a + triple.c; }

static void spellings(void)
{
    Packed packed = {0, x};
    _Complex double *pairs = (_Complex double *)x;
    STEPS { iterate(); Real listed[] = {x[n - 1], y[n - 1]}; seen += listed[0] - listed[1]; }
    STEPS { iterate(); seen += (Triple){x[n - 1], 0, y[n - 2]}.c; }
    STEPS { iterate(); seen += ends_of(*(Triple *)(x + n - 3)); }
    STEPS { iterate(); seen += packed.vector[n - 1]; }
    STEPS { iterate(); seen += memcmp(packed.vector + n - 4, "\x80", 1); }
    STEPS { iterate(); seen += __imag__ pairs[n / 2 - 1]; }
    STEPS { iterate(); seen += x[n - 1] ?: 1; }
    STEPS { iterate(); seen += _Generic(seen, double: x[n - 1], default: 0); }
    STEPS { iterate(); char room[1 + (int)fabs(999 * x[n - 1])]; seen += sizeof room; }
    STEPS { iterate(); seen += sizeof(char[1 + (int)fabs(999 * x[n - 1])]); }
    STEPS { iterate(); char (*rows)[1 + (int)fabs(999 * x[n - 1])] = NULL; seen += sizeof *rows; }
    STEPS { iterate(); seen += (long)((char (*)[1 + (int)fabs(999 * x[n - 1])])NULL + 1); }
    STEPS { iterate(); seen += step && x[n - 1] > 0 ? fabs(y[n - 1]) : (n - 2)[x]; }
    STEPS { iterate(); printf("%a %a\n", x[n - 1], dot(x, y)); }
    STEPS { iterate(); x = realloc(x, (size_t)(n + 9000 * step + 8) * sizeof *x); }
    for (int step = 0; step < 4; seen += x[n - 1], step++) { iterate(); if (step % 2) continue; iterate(); }
    { int step = 0; do iterate(); while (seen += x[n - 1], ++step < 4); }
    { int step = 0; while (iterate(), ++step < 4) seen += x[n - 1]; }
}

static void look(int signal) { seen += x[n - 1] + signal; }
static void leave(int signal) { siglongjmp(way_out, signal); }

static void divides(int by) { STEPS { iterate(); seen += n / (by - step); } }

static void traps(void)
{
    signal(SIGFPE, leave);
    if (!sigsetjmp(way_out, 1))
        divides(2);
    look(0);
}

static void breaks_pipe(void)
{
    int ends[2];
    FILE *stream = pipe(ends) ? NULL : fdopen(ends[1], "w");
    close(ends[0]);
    STEPS { iterate(); }
    signal(SIGPIPE, look);
    STEPS { iterate(); fprintf(stream, "%d", step); fflush(stream); }
}

static ssize_t write_and_look(void *cookie, const char *bytes, size_t count)
{
    look(cookie == bytes);
    return (ssize_t)count;
}

static void calls_back(void)
{
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_and_look});
    STEPS { iterate(); fprintf(stream, "%d", step); fflush(stream); }
}

__attribute__((noinline)) static Real beyond_limit(void)
{
    Real local[1 << 20];
    blend(n, local, 3, x, y);
    Real sum = dot(local, x);
    return sum + local[n - 1];
}

/* The test starts it with less. */
static void grows_stack(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_STACK, &limit);
    limit.rlim_cur = 16 << 20;
    setrlimit(RLIMIT_STACK, &limit);
    STEPS { iterate(); seen += beyond_limit(); }
}

/* The indices skip a page that cannot be read. */
static void skips_hole(void)
{
    enum { PAGE = 4096, EACH = PAGE / sizeof(Real) };
    Real *apart = mmap(NULL, 3 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int *other = malloc((size_t)first[n] * sizeof *other);
    for (int i = 0; i < 3 * EACH; i++)
        apart[i] = i;
    mprotect(apart + EACH, PAGE, PROT_NONE);
    for (int k = 0; k < first[n]; k++)
        other[k] = col[k] % EACH + k % 2 * 2 * EACH;
    STEPS { iterate(); for (int i = 0; i < n; i++) z[i] = apart[other[i]] - x[other[2 * i]]; }
    STEPS { iterate(); for (int k = 0; k < n; k++) apart[other[k]] += val[k] * x[col[k]]; }
    seen += apart[0] + apart[3 * EACH - 1];
}

/* A thread that does not block the signal would die of it. */
static void awaits_signal(void)
{
    sigset_t set;
    int signal = 0;
    sigemptyset(&set);
    sigaddset(&set, SIGUSR1);
    sigprocmask(SIG_BLOCK, &set, NULL);
    kill(getpid(), SIGUSR1);
    STEPS { iterate(); }
    sigwait(&set, &signal);
    seen += signal;
    for (signal = 1; signal < 32; signal++) {
        struct sigaction action;
        sigaction(signal, NULL, &action);
        seen += action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
    }
}

/* That these are linked is enough to bring vectors home. */
#ifdef CONVERTS
static int convert(FILE *stream, const struct printf_info *info, const void *const *arguments)
{
    return fprintf(stream, "%a", x[n - *(const int *)arguments[0] - 1] + info->width);
}

static int describe(const struct printf_info *info, size_t count, int *types, int *sizes)
{
    if (count)
        *types = PA_INT;
    return 1;
}

static void runs_in_print(void)
{
    register_printf_specifier('i', convert, describe);
    STEPS { iterate(); printf("%i\n", step); }
}
#elif defined CANCELS
static void clean_up(void *unused)
{
    printf("%a\n", x[n - 1]);
    exit(unused != NULL);
}

static void prints(void) { STEPS { iterate(); printf("%d", step); fflush(stdout); } }

static void runs_in_print(void)
{
    pthread_cleanup_push(clean_up, NULL);
    pthread_cancel(pthread_self());
    prints();
    pthread_cleanup_pop(0);
}
#else
static void runs_in_print(void) { abort(); }
#endif

__attribute__((constructor(101))) static void read_input(void)
{
    printf("input %d\n", getchar());
    fflush(stdout);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {{"frames", frames}, {"outgrows", outgrows}, {"spellings", spellings},
                 {"traps", traps},   {"pipe", breaks_pipe},  {"cookie", calls_back},
                 {"stack", grows_stack}, {"hole", skips_hole}, {"signal", awaits_signal}, {"print", runs_in_print}};
    set_up();
    for (int word = 1; word < argc; word++) {
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
            if (strcmp(argv[word], cases[i].name) == 0)
                cases[i].run();
        printf("%a ", seen);
        show(argv[word]);
    }
    return 0;
}
