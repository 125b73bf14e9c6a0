/* Times each family of loops in steady state, side by side with its peers, and checks splift's bits. */
#include "chart.h"
#include "matrices.h"
#include "peers.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

size_t runtime_memory(void) __asm__("__splift_memory_in_use");

enum { SERIAL, LIFTED, OMP, FIRST_PEER, CONTENDERS = FIRST_PEER + 3, WARM_UP_CALLS = 80, ROUNDS = 4 };

static const char *const family_names[] = {"gather", "scatter", "symmetric", "triplets", "solve", "CG"};
static const Peer *const peers[CONTENDERS - FIRST_PEER] = {&rsb_peer,
#ifdef WITH_MKL
                                                           &mkl_peer, &mkl_blocks_peer
#endif
};

typedef struct {
    int family;
    const Matrix *A;
    double *x, *y;
    void *handles[CONTENDERS];
} Case;

typedef struct {
    double log_serial, log_peer, worst_serial, most_memory;
    int count;
} Mean;

static void call(const Case *c, int contender)
{
    Operation *const *loops[] = {plain_loops, lifted_loops, omp_loops};
    if (contender < FIRST_PEER)
        loops[contender][c->family](c->A, c->x, c->y);
    else
        peers[contender - FIRST_PEER]->run(c->handles[contender], c->family, c->A, c->x, c->y);
}

/* The best batch of calls, once the threads of the contender before have stopped spinning on the same cores
   and this one's data are in the caches. */
static double time_calls(const Case *c, int contender, int calls)
{
    static const double SETTLING = 15e-3, TIMING = 5e-3;
    double best = INFINITY;
    g_usleep((gulong)(1e6 * SETTLING));
    for (double end = omp_get_wtime() + SETTLING / 2; omp_get_wtime() < end;)
        call(c, contender);
    for (double start = omp_get_wtime(), end = start + TIMING; start < end; start = omp_get_wtime()) {
        for (int i = 0; i < calls; i++)
            call(c, contender);
        best = fmin(best, (omp_get_wtime() - start) / calls);
    }
    return best;
}

static bool has_same_bits(const Case *c, size_t bytes)
{
    memset(c->y, 0, bytes);
    call(c, SERIAL);
    g_autofree double *expected = g_memdup2(c->y, bytes);
    for (int i = 0; i < WARM_UP_CALLS; i++) {
        memset(c->y, 0, bytes);
        call(c, LIFTED);
    }
    return memcmp(expected, c->y, bytes) == 0;
}

/* Bytes a second, when all threads just read this many. */
static double read_rate(size_t bytes)
{
    g_autofree long *data = memset(g_malloc(bytes), 1, bytes);
    double best = INFINITY;
    g_usleep(20000);
    for (double start = omp_get_wtime(), end = start + 0.02; start < end; start = omp_get_wtime()) {
        long sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (size_t i = 0; i < bytes / sizeof *data; i++)
            sum += data[i];
        best = fmin(best, omp_get_wtime() - start);
        *(volatile long *)data = sum & 1;
    }
    return (double)bytes / best;
}

static void race_contenders(Case *c, double best[CONTENDERS])
{
    int calls = (int)fmax(1, 1e-3 / time_calls(c, SERIAL, 1));
    for (int k = FIRST_PEER; k < CONTENDERS; k++)
        c->handles[k] = peers[k - FIRST_PEER] ? peers[k - FIRST_PEER]->prepare(c->family, c->A) : NULL;
    for (int k = 0; k < CONTENDERS; k++)
        best[k] = INFINITY;
    for (int round = 0; round < ROUNDS; round++)
        for (int k = 0; k < CONTENDERS; k++)
            if (k < OMP || c->handles[k] || (k == OMP && (c->family == GATHER || c->family == CG)))
                best[k] = fmin(best[k], time_calls(c, k, calls));
    for (int k = FIRST_PEER; k < CONTENDERS; k++)
        if (c->handles[k])
            peers[k - FIRST_PEER]->release(c->handles[k]);
}

static void measure(const char *name, int family, const Matrix *A, Mean *mean)
{
    size_t length = (size_t)MAX(A->rows, A->columns), bytes = 12 * (size_t)A->first[A->rows] + 20 * length;
    g_autofree double *x = g_new(double, length), *y = g_new0(double, 4 * length);
    for (size_t i = 0; i < length; i++)
        x[i] = 1 + sin((double)i);
    Case c = {family, A, x, y, {0}};
    if (!has_same_bits(&c, 4 * length * sizeof *y))
        g_error("%s on %s: the bits differ", family_names[family], name);
    double best[CONTENDERS], memory = (double)runtime_memory() / (12.0 * A->first[A->rows] + 4.0 * A->rows);
    race_contenders(&c, best);
    double mkl = fmin(best[FIRST_PEER + 1], best[FIRST_PEER + 2]);
    double peer = fmin(fmin(best[SERIAL], best[OMP]), fmin(best[FIRST_PEER], mkl));
    printf("%-10s %-20s %9.1f %6.2f %6.2f %6.2f %6.2f %7.2f %8.0f%% %6.2f\n", family_names[family], name,
           1e6 * best[SERIAL], best[SERIAL] / best[OMP], best[SERIAL] / best[FIRST_PEER], best[SERIAL] / mkl,
           best[SERIAL] / best[LIFTED], peer / best[LIFTED],
           100.0 * (double)bytes * (family == CG ? CG_ITERATIONS : 1) / best[LIFTED] / read_rate(bytes),
           memory);
    mean->most_memory = fmax(mean->most_memory, memory);
    mean->log_serial += log(best[SERIAL] / best[LIFTED]);
    mean->log_peer += log(peer / best[LIFTED]);
    mean->worst_serial =
        fmin(mean->count++ ? mean->worst_serial : (double)INFINITY, best[SERIAL] / best[LIFTED]);
}

/* In a process of its own, so that the runtime's memory is this case's alone. */
static void measure_apart(const char *name, int family, const Matrix *A, Mean *mean)
{
    int status;
    (void)fflush(stdout);
    if (fork() == 0) {
        measure(name, family, A, mean);
        exit(0);
    }
    if (wait(&status) < 0 || status != 0)
        exit(1);
}

static void summarise(const Mean *means, const char *chart)
{
    Bars bars[FAMILY_COUNT];
    int count = 0;
    for (const Mean *mean = means; mean < means + FAMILY_COUNT; mean++) {
        if (!mean->count)
            continue;
        Bars *bar = &bars[count++];
        *bar = (Bars){family_names[mean - means], exp(mean->log_serial / mean->count),
                      exp((mean->log_serial - mean->log_peer) / mean->count)};
        printf(
            "mean %-10s %2d cases: %.2f x serial (worst %.2f), %.2f x the fastest peer; at most %.2f x the "
            "matrix's memory\n",
            bar->name, mean->count, bar->ours, mean->worst_serial, bar->ours / bar->peer, mean->most_memory);
    }
    if (chart && !chart_write(chart, bars, count))
        g_error("%s cannot be written", chart);
}

static void measure_families(const char *name, Matrix *A, const char *families, Mean *means)
{
    for (int family = 0; family < FAMILY_COUNT; family++) {
        bool is_derived = family == SYMMETRIC || family == SOLVE || family == CG;
        if (!g_regex_match_simple(families, family_names[family], 0, 0) ||
            (is_derived && A->rows != A->columns))
            continue;
        Matrix derived = is_derived ? matrix_lower(A, family == CG) : (Matrix){0};
        measure_apart(name, family, is_derived ? &derived : A, &means[family]);
        matrix_free(&derived);
    }
    matrix_free(A);
}

int main(int argc, char **argv)
{
    char *families = "", *generated = "", *chart = NULL;
    const GOptionEntry options[] = {
        {"families", 0, 0, G_OPTION_ARG_STRING, &families, "only those that match", "REGEX"},
        {"generated", 0, 0, G_OPTION_ARG_STRING, &generated, "only the generated matrices that match",
         "REGEX"},
        {"chart", 0, 0, G_OPTION_ARG_FILENAME, &chart, "draw the means", "FILE.svg"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new("[FILE.mtx[.gz]...]");
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_option_context_parse(context, &argc, &argv, NULL))
        return 2;
    Mean *means =
        mmap(NULL, FAMILY_COUNT * sizeof *means, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    printf("%-10s %-20s %9s %6s %6s %6s %6s %7s %9s %6s\n", "family", "matrix", "serial us", "omp", "librsb",
           "MKL", "splift", "/ peer", "bandwidth", "memory");
    for (int i = 0; i < KIND_COUNT * SIZE_COUNT; i++) {
        g_autofree char *name =
            g_strdup_printf("%s, %s", kind_names[i % KIND_COUNT], size_names[i / KIND_COUNT]);
        if (g_regex_match_simple(generated, name, 0, 0)) {
            Matrix A = matrix_generate(i % KIND_COUNT, i / KIND_COUNT);
            measure_families(name, &A, families, means);
        }
    }
    for (int i = 1; i < argc; i++) {
        Matrix A;
        g_autofree char *name = g_path_get_basename(argv[i]);
        if (!matrix_read(argv[i], &A)) {
            g_printerr("%s: not a Matrix Market file of coordinates\n", argv[i]);
            return 2;
        }
        measure_families(strtok(name, "."), &A, families, means);
    }
    summarise(means, chart);
    return 0;
}
