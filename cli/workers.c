#include "cli/workers.h"
#include "recognizer/process.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

/* libclang recurses once for each `else if` and each operator. Only the pages that it touches cost memory. */
#define STACK_BYTES ((size_t)1 << 30)

typedef struct {
    const GPtrArray *items;
    const char *label;
    void (*work)(void *item, void *context);
    void *context;
    atomic_uint next;
} Queue;

static void *drain(void *context)
{
    Queue *queue = context;
    for (guint i; (i = queue->next++) < queue->items->len;) {
        if (queue->label)
            g_printerr("\r%s file %u of %u\033[K", queue->label, i + 1, queue->items->len);
        queue->work(queue->items->pdata[i], queue->context);
    }
    return NULL;
}

void work_in_parallel(const GPtrArray *items, int jobs, const char *label,
                      void (*work)(void *item, void *context), void *context)
{
    Queue queue = {items, items->len > 1 && isatty(STDERR_FILENO) ? label : NULL, work, context};
    guint wanted = MIN((guint)jobs, items->len), started = 0;
    g_autofree pthread_t *threads = g_new(pthread_t, wanted);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (started < wanted && pthread_create(&threads[started], &attributes, drain, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    for (guint i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    /* Under a limit on address space, there may have been no thread. */
    drain(&queue);
    if (queue.label)
        g_printerr("\r\033[K");
}

static json_t *try_in_child(const GPtrArray *items, Batch *batch, void *context)
{
    g_autoptr(Arena) arena = arena_new();
    int file = memory_file(arena);
    pid_t child = fork();
    if (child == 0) {
        FILE *stream = fdopen(file, "w");
        _exit(!stream || json_dumpf(batch(items, context), stream, JSON_COMPACT) != 0 || fclose(stream) != 0);
    }
    return process_wait(child) == 0 ? json_loads(memory_file_text(arena, file, NULL), JSON_ALLOW_NUL, NULL)
                                    : NULL;
}

json_t *work_in_child(const GPtrArray *items, Batch *batch, void *context)
{
    json_t *results = try_in_child(items, batch, context);
    if (results || items->len == 1)
        return results ? results : json_pack("[n]");
    results = json_array();
    for (guint begin = 0, half = (items->len + 1) / 2; begin < items->len; begin += half) {
        g_autoptr(GPtrArray) part = g_ptr_array_new();
        for (guint i = begin; i < MIN(begin + half, items->len); i++)
            g_ptr_array_add(part, items->pdata[i]);
        json_auto_t *more = work_in_child(part, batch, context);
        json_array_extend(results, more);
    }
    return results;
}
