/* Linked with --wrap. In every other call of the runtime, allocation number $FAILING fails. The program ends
   with status 3 if none did. */
#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int __real___splift_run(void *site, void *slots);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset);

static atomic_long left, failures;

int __wrap___splift_run(void *site, void *slots)
{
    static long calls;
    left = calls++ % 2 ? 0 : atol(getenv("FAILING"));
    return __real___splift_run(site, slots);
}

static int fails(void)
{
    if (--left != 0)
        return 0;
    failures++;
    errno = ENOMEM;
    return 1;
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? NULL : __real_aligned_alloc(alignment, size);
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int file, off_t offset)
{
    return fails() ? MAP_FAILED : __real_mmap(at, size, protection, flags, file, offset);
}

__attribute__((destructor)) static void report(void)
{
    if (!failures)
        _exit(3);
}
