/* Compares and copies the program's memory. */
#include "runtime/validity/watch.h"

#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

typedef char Bytes __attribute__((vector_size(32), aligned(1), may_alias));
typedef long Words __attribute__((vector_size(32)));

/* Not memcmp and memcpy: the gaps in a range, and a range that has been freed, are no error to read, but a
   sanitizer in the program would take them for one. */
UNCHECKED __attribute__((always_inline)) static inline bool compare(const char *a, const char *b, long size)
{
    long at = 0;
    Words difference = {0};
    for (; at + (long)sizeof(Bytes) <= size; at += sizeof(Bytes))
        difference |= (Words)(*(const Bytes *)(a + at) ^ *(const Bytes *)(b + at));
    for (; at < size; at++)
        difference[0] |= a[at] ^ b[at];
    return !(difference[0] | difference[1] | difference[2] | difference[3]);
}

UNCHECKED __attribute__((target("avx2"))) static bool compare_wide(const char *a, const char *b, long size)
{
    return compare(a, b, size);
}

UNCHECKED bool bytes_are_equal(const char *a, const char *b, long size)
{
    return settings.isa >= ISA_AVX2 ? compare_wide(a, b, size) : compare(a, b, size);
}

typedef struct {
    const char *a, *b;
    long size;
    int parts;
    atomic_bool differ;
} Comparison;

static void compare_part(void *context, int part)
{
    Comparison *all = context;
    Range share = even_share(all->size, part, all->parts);
    Range bytes = {(long)all->a + share.begin, (long)all->a + share.end};
    if (!pages_are_readable(pages_around(bytes)) ||
        !bytes_are_equal(all->a + share.begin, all->b + share.begin, share.end - share.begin))
        all->differ = true;
}

/* Each thread compares about the indices that it then runs on. */
bool bytes_are_as_copied(Range bytes, const char *copy)
{
    enum { BYTES_PER_OPERATION = 4 };
    long size = bytes.end - bytes.begin;
    Comparison all = {(const char *)bytes.begin, copy, size, parts_for(size / BYTES_PER_OPERATION)};
    team_run(all.parts, compare_part, &all);
    return !all.differ;
}

void copy_unchecked(char *to, const char *from, long size)
{
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(size) : : "memory");
}
