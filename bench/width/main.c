/* Times the builds of each loop whose row's name matches, and checks splift's bits. Usage: PROGRAM REGEX */
#include "inputs.h"

#include <glib.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PLAIN, NATIVE, OMP, CC, REWRITE, BUILD_COUNT, BATCHES = 12, TRIAL_BATCHES = 3 };

static const Loop *const builds[] = {plain_loops, native_loops, omp_loops, cc_loops, rewrite_loops};
static const char *const peer_names[] = {"O2", "native", "omp"};

typedef struct {
    const char *name;
    Index entries;
    int batch; /* calls */
} Size;

/* In seconds: all calls, and a call in the best batch of the second half. */
typedef struct {
    double whole, steady;
    guint64 hash;
} Result;

static guint64 hash_bytes(guint64 hash, const void *data, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof(guint32)) {
        guint32 word;
        memcpy(&word, (const char *)data + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * 0x9E3779B97F4A7C15U;
    }
    return hash;
}

/* Touched, so that no build is timed on page faults. */
static void *zeros(size_t bytes)
{
    void *memory = g_malloc(bytes);
    explicit_bzero(memory, bytes);
    return memory;
}

/* Gives up once even its best batch is too slow to keep within `limit`, which spares a losing peer's time. */
static Result time_loop(const Loop *loop, const Input *A, int batch, double limit)
{
    g_autofree Real *y = zeros(A->outputs * sizeof *y);
    g_autofree Index *iy = zeros(A->index_outputs * sizeof *iy);
    Result result = {.steady = INFINITY};
    for (int round = 0; round < BATCHES; round++) {
        double start = omp_get_wtime();
        for (int call = 0; call < batch; call++)
            loop->run(A->n, A->m, A->first, A->row, A->col, A->val, A->x, y, iy);
        double seconds = omp_get_wtime() - start;
        result.whole += seconds;
        result.steady = fmin(round == BATCHES / 2 ? INFINITY : result.steady, seconds / batch);
        if (round >= TRIAL_BATCHES - 1 && result.steady * batch * BATCHES > limit)
            return (Result){INFINITY, result.steady, 0};
    }
    result.hash = hash_bytes(hash_bytes(0, y, A->outputs * sizeof *y), iy, A->index_outputs * sizeof *iy);
    return result;
}

/* In a process of its own, which starts with a fresh runtime and leaves no thread spinning. */
static Result time_apart(const Loop *loop, const Input *A, int batch, double limit)
{
    Result *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int status;
    (void)fflush(stdout);
    if (fork() == 0) {
        *shared = time_loop(loop, A, batch, limit);
        exit(0);
    }
    if (wait(&status) < 0 || status != 0)
        g_error("%s failed", loop->concept);
    Result result = *shared;
    munmap(shared, sizeof *shared);
    return result;
}

static void measure(const char *name, int loop, const Input *A, int batch)
{
    Result results[BUILD_COUNT];
    int best = PLAIN;
    double steady = INFINITY;
    for (int build = PLAIN; build < CC; build++) {
        if (build == OMP && plain_loops[loop].by_hand == SERIAL)
            continue;
        results[build] = time_apart(&builds[build][loop], A, batch, build ? results[best].whole : INFINITY);
        best = results[build].whole < results[best].whole ? build : best;
        steady = fmin(steady, results[build].steady);
    }
    for (int build = CC; build < BUILD_COUNT; build++) {
        results[build] = time_apart(&builds[build][loop], A, batch, INFINITY);
        if (results[build].hash != results[PLAIN].hash)
            g_error("%s: the bits differ", name);
    }
    double whole = results[best].whole, slower = fmax(results[CC].whole, results[REWRITE].whole);
    printf("%5.2f  %-34s %5d %-6s %8.1f %5.2f %7.2f %9.1f %5.2f %7.2f %6.2f\n", whole / slower, name,
           batch * BATCHES, peer_names[best], 1e3 * whole, whole / results[CC].whole,
           whole / results[REWRITE].whole, 1e6 * steady, steady / results[CC].steady,
           steady / results[REWRITE].steady, results[PLAIN].whole / slower);
}

static void measure_format(Format format, const Size *size, const char *pattern)
{
    Input A = {0};
    for (int loop = 0; plain_loops[loop].concept; loop++) {
        g_autofree char *name = g_strdup_printf("%s %s i%zu %s", plain_loops[loop].concept, G_STRINGIFY(REAL),
                                                8 * sizeof(Index), size->name);
        if (plain_loops[loop].format != format || !g_regex_match_simple(pattern, name, 0, 0))
            continue;
        if (!A.rarity)
            A = input_make(format, size->entries);
        measure(name, loop, &A, size->batch / A.rarity);
    }
    input_free(&A);
}

int main(int argc, char **argv)
{
    static const Size sizes[] = {{"small", 20000, 200}, {"large", 4000000, 5}};
    for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++)
        for (Format format = 0; format < FORMAT_COUNT; format++)
            measure_format(format, &sizes[size], argc > 1 ? argv[1] : "");
    return 0;
}
