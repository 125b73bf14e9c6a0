/* Times each family of loops in steady state, side by side with its peers, and checks splift's bits. */
#include "chart.h"
#include "matrices.h"
#include "peers.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

size_t runtime_memory(void) __asm__("__splift_memory_in_use");

enum { SERIAL, LIFTED, OMP, FIRST_PEER, READER = FIRST_PEER + 3, CONTENDERS };
enum { WARM_UP_CALLS = 80, ROUNDS = 4 };

static const char *const family_names[] = {"gather", "scatter", "symmetric", "triplets", "solve", "CG"};
static const Peer *const peers[READER - FIRST_PEER] = {&rsb_peer,
#ifdef WITH_MKL
                                                       &mkl_peer, &mkl_blocks_peer
#endif
};

typedef struct {
    int family;
    const Matrix *A;
    double *x, *y;
    size_t length, bytes; /* of a vector; of all that a call must read */
    void *handle;         /* a peer's matrix, or the reader's data */
} Case;

typedef struct {
    double best[CONTENDERS]; /* seconds for a call */
    size_t memory;           /* the runtime's */
} Results;

typedef struct {
    double log_serial, log_peer, worst_serial, most_memory;
    int count;
} Mean;

/* All threads just read, which gives the machine's rate. */
static void read_all(long *data, size_t bytes)
{
    long sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
    for (size_t i = 0; i < bytes / sizeof *data; i++)
        sum += data[i];
    *(volatile long *)data = sum & 1;
}

static void call(const Case *c, int contender)
{
    Operation *const *loops[] = {plain_loops, lifted_loops, omp_loops};
    if (contender < FIRST_PEER)
        loops[contender][c->family](c->A, c->x, c->y);
    else if (contender == READER)
        read_all(c->handle, c->bytes);
    else
        peers[contender - FIRST_PEER]->run(c->handle, c->family, c->A, c->x, c->y);
}

/* The best batch of calls, once the contender's data are in the caches. */
static double time_calls(const Case *c, int contender)
{
    static const double SETTLING = 8e-3, TIMING = 5e-3;
    double best = INFINITY;
    int calls = 0;
    for (double end = omp_get_wtime() + SETTLING; omp_get_wtime() < end; calls++)
        call(c, contender);
    calls = MAX(1, calls / 16);
    for (double start = omp_get_wtime(), end = start + TIMING; start < end; start = omp_get_wtime()) {
        for (int i = 0; i < calls; i++)
            call(c, contender);
        best = fmin(best, (omp_get_wtime() - start) / calls);
    }
    return best;
}

static bool has_same_bits(const Case *c)
{
    size_t bytes = 4 * c->length * sizeof *c->y;
    call(c, SERIAL);
    g_autofree double *expected = g_memdup2(c->y, bytes);
    for (int i = 0; i < WARM_UP_CALLS; i++) {
        memset(c->y, 0, bytes);
        call(c, LIFTED);
    }
    return memcmp(expected, c->y, bytes) == 0;
}

/* Returns false if the contender cannot run the case. */
static bool prepare(Case *c, int contender, Results *results)
{
    if (contender == LIFTED) {
        if (!has_same_bits(c))
            g_error("%s: the bits differ", family_names[c->family]);
        results->memory = runtime_memory();
    }
    if (contender < FIRST_PEER)
        return contender != OMP || c->family == GATHER || c->family == CG;
    if (contender == READER)
        c->handle = memset(g_malloc(c->bytes), 1, c->bytes);
    else if (peers[contender - FIRST_PEER])
        c->handle = peers[contender - FIRST_PEER]->prepare(c->family, c->A);
    return c->handle;
}

/* A contender's process, which is stopped, with all its threads, between its rounds. */
static void contend(Case *c, int contender, Results *results)
{
    bool can_run = prepare(c, contender, results);
    for (int round = 0; round < ROUNDS; round++) {
        (void)raise(SIGSTOP);
        if (can_run)
            results->best[contender] = fmin(results->best[contender], time_calls(c, contender));
    }
    exit(0);
}

static void await_turn_end(pid_t process)
{
    int status;
    if (waitpid(process, &status, WUNTRACED) < 0 || (status != 0 && !WIFSTOPPED(status)))
        exit(1);
}

/* Each has a process of its own. In one with splift's workers, libgomp would count more threads than cores
   and stop spinning, which adds 20 microseconds to each of a peer's regions. */
static Results race_contenders(Case *c)
{
    Results *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t processes[CONTENDERS];
    (void)fflush(stdout);
    for (int k = 0; k < CONTENDERS; k++) {
        shared->best[k] = INFINITY;
        if ((processes[k] = fork()) < 0)
            g_error("no process can be started");
        if (processes[k] == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            contend(c, k, shared);
        }
        await_turn_end(processes[k]);
    }
    for (int turn = 0; turn < ROUNDS * CONTENDERS; turn++) {
        kill(processes[turn % CONTENDERS], SIGCONT);
        await_turn_end(processes[turn % CONTENDERS]);
    }
    Results results = *shared;
    munmap(shared, sizeof *shared);
    return results;
}

static void measure(const char *name, int family, const Matrix *A, Mean *mean)
{
    size_t length = (size_t)MAX(A->rows, A->columns);
    g_autofree double *x = g_new(double, length), *y = g_new0(double, 4 * length);
    for (size_t i = 0; i < length; i++)
        x[i] = 1 + sin((double)i);
    Results results =
        race_contenders(&(Case){family, A, x, y, length, 12 * (size_t)A->first[A->rows] + 20 * length, NULL});
    const double *best = results.best;
    double memory = (double)results.memory / (12.0 * A->first[A->rows] + 4.0 * A->rows);
    double mkl = fmin(best[FIRST_PEER + 1], best[FIRST_PEER + 2]);
    double peer = fmin(fmin(best[SERIAL], best[OMP]), fmin(best[FIRST_PEER], mkl));
    printf("%-10s %-20s %9.1f %6.2f %6.2f %6.2f %6.2f %7.2f %8.0f%% %6.2f\n", family_names[family], name,
           1e6 * best[SERIAL], best[SERIAL] / best[OMP], best[SERIAL] / best[FIRST_PEER], best[SERIAL] / mkl,
           best[SERIAL] / best[LIFTED], peer / best[LIFTED],
           100 * best[READER] * (family == CG ? CG_ITERATIONS : 1) / best[LIFTED], memory);
    mean->most_memory = fmax(mean->most_memory, memory);
    mean->log_serial += log(best[SERIAL] / best[LIFTED]);
    mean->log_peer += log(peer / best[LIFTED]);
    mean->worst_serial =
        fmin(mean->count++ ? mean->worst_serial : (double)INFINITY, best[SERIAL] / best[LIFTED]);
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
        measure(name, family, is_derived ? &derived : A, &means[family]);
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
    Mean means[FAMILY_COUNT] = {0};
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
