/* All of the runtime's memory, counted against one budget. */
#include "runtime/system/support.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LINE = 64, HUGE_PAGE = 2 << 20, LEAST_MAPPED = 64 << 10, LEAST_HUGE = HUGE_PAGE };

typedef struct {
    void *start;
    size_t mapped; /* zero if it came from malloc */
    size_t bytes;
    bool is_zero;
} Header;

static atomic_size_t in_use;

/* Unmapping interrupts every core that the program runs on, so a few small mappings are kept for the next
 * use. */
enum { SPARES = 4, LARGEST_SPARE = 512 << 10 };
static _Atomic(Header *) spares[SPARES];
static atomic_uint next_spare;

static void unmap(Header *header)
{
    if (header)
        munmap(header->start, header->mapped);
}

static char *take_spare(size_t bytes, Header *header)
{
    for (int i = 0; i < SPARES; i++) {
        Header *spare = atomic_exchange(&spares[i], NULL);
        if (spare && spare->mapped >= bytes && spare->mapped <= bytes + bytes / 4) {
            header->mapped = spare->mapped;
            return header->start = spare;
        }
        if (spare)
            unmap(atomic_exchange(&spares[i], spare));
    }
    return NULL;
}

void memory_populate(void *pages, size_t bytes)
{
    enum { POPULATE_FOR_WRITING = 23 }; /* of Linux 5.14; before it, pages come as they are touched */
    int error = errno;
    madvise(pages, bytes, POPULATE_FOR_WRITING);
    errno = error;
}

typedef struct {
    char *memory;
    long count;
    int parts;
} HugePages;

/* A huge page comes six times as fast as small ones, or, where a hypervisor must first find it, six times as
   slowly. So they are taken one by one until one is slow, and small ones after that, many to a call. */
static void take_pages(void *context, int part)
{
    static const double SLOW_SECONDS = 1e-3;
    static atomic_bool are_slow;
    const HugePages *pages = context;
    Range share = even_share(pages->count, part, pages->parts);
    for (long i = share.begin; i < share.end; i++) {
        double start = now();
        if (!are_slow)
            madvise(pages->memory + i * HUGE_PAGE, HUGE_PAGE, MADV_HUGEPAGE);
        memory_populate(pages->memory + i * HUGE_PAGE, HUGE_PAGE);
        if (now() - start > SLOW_SECONDS)
            are_slow = true;
    }
}

/* Large pieces are mapped, so that they get huge pages and leave the program's heap as it was. */
static char *map(size_t bytes, int parts, Header *header)
{
    size_t alignment = bytes >= LEAST_HUGE ? HUGE_PAGE : 0;
    if (bytes <= LARGEST_SPARE && take_spare(bytes, header))
        return header->start;
    header->is_zero = true;
    header->mapped = bytes + alignment;
    header->start = mmap(NULL, header->mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (header->start == MAP_FAILED)
        return NULL;
    if (!alignment)
        return header->start;
    char *aligned = (char *)header->start + (-(uintptr_t)header->start & (alignment - 1));
    team_run(parts, take_pages, &(HugePages){aligned, (long)bytes / HUGE_PAGE, parts});
    return aligned;
}

void *memory_get_with_team(size_t bytes, int parts)
{
    /* Never empty, as a leak checker takes a pointer past the end for none. */
    Header header = {.bytes = (MAX(bytes, 1) + LINE - 1) / LINE * LINE + LINE};
    char *memory = NULL;
    int error = errno; /* the program's, while a loop runs */
    if (atomic_fetch_add(&in_use, header.bytes) + header.bytes <= settings.budget)
        memory = header.bytes >= LEAST_MAPPED ? map(header.bytes, parts, &header)
                                              : (header.start = aligned_alloc(LINE, header.bytes));
    errno = error;
    if (!memory) {
        atomic_fetch_sub(&in_use, header.bytes);
        return NULL;
    }
    memcpy(memory, &header, sizeof header);
    return memory + LINE;
}

void *memory_get(size_t bytes)
{
    return memory_get_with_team(bytes, 1);
}

static Header *header_of(void *memory)
{
    return (Header *)((char *)memory - LINE);
}

void *memory_get_zeroed(size_t bytes)
{
    void *memory = memory_get(bytes);
    return memory && !header_of(memory)->is_zero ? memset(memory, 0, bytes) : memory;
}

void memory_put(void *memory)
{
    if (!memory)
        return;
    Header header = *header_of(memory);
    atomic_fetch_sub(&in_use, header.bytes);
    if (header.mapped > LARGEST_SPARE)
        unmap(&header);
    else if (header.mapped)
        unmap(atomic_exchange(&spares[next_spare++ % SPARES], header.start));
    else
        free(header.start);
}

void memory_discard(char *begin, const char *end)
{
    enum { PAGE = 4096 };
    size_t skipped = -(uintptr_t)begin % PAGE;
    if (end - begin >= LEAST_MAPPED)
        madvise(begin + skipped, ((size_t)(end - begin) - skipped) / PAGE * PAGE, MADV_DONTNEED);
}

/* For what is read at random, where huge pages repay even a slow start. */
void memory_prefer_huge(void *memory)
{
    const Header *header = header_of(memory);
    if (header->bytes >= LEAST_HUGE)
        madvise(header->start, header->mapped, MADV_HUGEPAGE);
}

size_t memory_in_use(void)
{
    return in_use;
}

void *buffer_reserve(Buffer *buffer, size_t bytes)
{
    if (bytes > buffer->bytes || !buffer->memory) {
        buffer_release(buffer);
        buffer->memory = memory_get(bytes + bytes / 8);
        buffer->bytes = buffer->memory ? bytes + bytes / 8 : 0;
    }
    return buffer->memory;
}

void buffer_release(Buffer *buffer)
{
    memory_put(buffer->memory);
    *buffer = (Buffer){0};
}

/* Chunks grow with the pool, so that at most a fifth of a large one is unused. */
void *pool_get(Pool *pool, size_t bytes)
{
    bytes = (bytes + LINE - 1) / LINE * LINE;
    if (bytes > pool->left) {
        size_t step = pool->total < 4L * HUGE_PAGE ? MAX(LEAST_MAPPED, pool->total / 4)
                                                   : pool->total / 4 / HUGE_PAGE * HUGE_PAGE;
        size_t size = MAX(bytes + LINE, step - LINE);
        void **chunk = memory_get(size);
        if (!chunk)
            return NULL;
        *chunk = pool->chunks;
        *pool = (Pool){chunk, (char *)chunk + LINE, size - LINE, pool->total + size};
    }
    pool->left -= bytes;
    pool->next += bytes;
    return pool->next - bytes;
}

void *pool_copy(Pool *pool, const void *data, size_t bytes)
{
    void *copy = pool_get(pool, bytes);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

void pool_release(Pool *pool)
{
    for (void **chunk = pool->chunks, **next; chunk; chunk = next) {
        next = *chunk;
        memory_put(chunk);
    }
    *pool = (Pool){0};
}
