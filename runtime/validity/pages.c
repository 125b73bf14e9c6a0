/* Page tracking by userfaultfd's asynchronous write protection, read back with PAGEMAP_SCAN (Linux 6.7).
   The kernel resolves each fault itself, so the program sees no signal and no failed system call. */
#include "runtime/validity/watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* From linux/fs.h and linux/userfaultfd.h, which older systems have without them. */
typedef struct {
    uint64_t start, end, categories;
} ScanRun;

typedef struct {
    uint64_t size, flags, start, end, walk_end, runs, run_count, max_pages;
    uint64_t inverted, required, any_of, returned;
} Scan;

#define SCAN_PAGEMAP _IOWR('f', 16, Scan)
enum {
    SCAN_CHECKS_ENROLMENT = 2,
    IS_WRITTEN = 2,
    IS_PRESENT = 8,
    POPULATE_FOR_READING = 22,
    PROTECTS_UNPOPULATED = 1 << 13,
    PROTECTS_ASYNCHRONOUSLY = 1 << 15
};
enum { LEAST_DESCRIPTOR = 60, MEMORY_DEVICES = 1, LAST_TERMINAL_DEVICE = 5 };

static struct {
    bool was_tried, works, overlooks_holes;
    int faults, pagemap;
    volatile char
        *is_own; /* in a page that any kind of fork clears, and that is cheaper to ask than getpid */
    ino_t faults_inode;
} tracker;

int pages_written(Range range, Range *runs, int most)
{
    ScanRun found[MOST_RUNS];
    Scan scan = {.size = sizeof scan,
                 .flags = SCAN_CHECKS_ENROLMENT,
                 .start = (uint64_t)range.begin,
                 .end = (uint64_t)range.end,
                 .runs = (uintptr_t)found,
                 .run_count = (uint64_t)MIN(most, MOST_RUNS),
                 .inverted = tracker.overlooks_holes ? IS_PRESENT : 0,
                 .required = tracker.overlooks_holes ? 0 : IS_WRITTEN,
                 .any_of = tracker.overlooks_holes ? IS_WRITTEN | IS_PRESENT : 0,
                 .returned = IS_WRITTEN};
    int count = tracker.works && *tracker.is_own ? ioctl(tracker.pagemap, SCAN_PAGEMAP, &scan) : -1;
    for (int i = 0; i < count; i++)
        runs[i] = (Range){(long)found[i].start, (long)found[i].end};
    return count;
}

bool pages_protect(Range range)
{
    struct uffdio_writeprotect protect = {{(uint64_t)range.begin, (uint64_t)(range.end - range.begin)},
                                          UFFDIO_WRITEPROTECT_MODE_WP};
    if (tracker.overlooks_holes && !pages_are_readable(range)) /* which makes them all present */
        return false;
    return range.end <= range.begin || ioctl(tracker.faults, UFFDIO_WRITEPROTECT, &protect) == 0;
}

/* Freed memory may still be reserved, with no access. Before Linux 5.14 that cannot be told. */
bool pages_are_readable(Range range)
{
    void *start = (void *)range.begin;
    size_t size = (size_t)(range.end - range.begin);
    return madvise(start, size, POPULATE_FOR_READING) == 0 ||
           (madvise(start, 0, POPULATE_FOR_READING) != 0 && syscall(SYS_msync, start, size, MS_ASYNC) == 0);
}

static bool enrol(Range range)
{
    struct uffdio_register request = {
        {(uint64_t)range.begin, (uint64_t)(range.end - range.begin)}, UFFDIO_REGISTER_MODE_WP, 0};
    return ioctl(tracker.faults, UFFDIO_REGISTER, &request) == 0;
}

static bool passes_self_test(void)
{
    char *memory = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    Range range = {(long)memory, (long)memory + 2 * PAGE}, run;
    bool passes = enrol(range) && pages_protect(range) && pages_written(range, &run, 1) == 0;
    *(volatile char *)&memory[PAGE] = 1;
    passes = passes && pages_written(range, &run, 1) == 1 && run.begin == range.begin + PAGE;
    munmap(memory, 2 * PAGE);
    return passes;
}

/* Memory that is given back may lose its page table, and the protection with it. A kernel that does not call
   such a hole written is asked for absent pages too, which is slower. */
static bool overlooks_holes(void)
{
    enum { TABLE = 2 << 20 };
    char *memory = mmap(NULL, 2L * TABLE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return true;
    long begin = ((long)memory + TABLE - 1) & -TABLE;
    Range hole = {begin, begin + TABLE}, run;
    bool overlooks = !enrol(hole) || pages_written(hole, &run, 1) != 1;
    munmap(memory, 2L * TABLE);
    return overlooks;
}

/* The name `close` may be the program's own. */
static void close_descriptor(int descriptor)
{
    syscall(SYS_close, descriptor);
}

/* Out of the way of the numbers that the program's own files would have had, but below 64: growing the table
   of a process with threads takes milliseconds. */
static int moved_up(int descriptor)
{
    int moved = descriptor < 0 ? -1 : fcntl(descriptor, F_DUPFD_CLOEXEC, LEAST_DESCRIPTOR);
    if (descriptor >= 0)
        close_descriptor(descriptor);
    return moved;
}

static ino_t inode_of(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? status.st_ino : 0;
}

static bool mark_process(void)
{
    char *page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED || madvise(page, PAGE, MADV_WIPEONFORK) != 0)
        return false;
    *page = true;
    tracker.is_own = page;
    return true;
}

static void start_tracker(void)
{
    struct uffdio_api api = {UFFD_API, PROTECTS_ASYNCHRONOUSLY | PROTECTS_UNPOPULATED, 0};
    tracker.was_tried = true;
    tracker.faults = moved_up((int)syscall(SYS_userfaultfd, O_CLOEXEC | UFFD_USER_MODE_ONLY));
    tracker.pagemap = moved_up(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC));
    tracker.faults_inode = inode_of(tracker.faults);
    tracker.works = mark_process() && tracker.faults >= 0 && tracker.pagemap >= 0 &&
                    ioctl(tracker.faults, UFFDIO_API, &api) == 0;
    tracker.overlooks_holes = false;
    tracker.works = tracker.works && passes_self_test();
    tracker.overlooks_holes = tracker.works && overlooks_holes();
}

/* A device or a ring may pin pages and write to them unseen, and another tracker may hide writes. */
static bool is_harmless(int descriptor)
{
    struct stat status;
    if (descriptor == tracker.faults || fstat(descriptor, &status) != 0)
        return true;
    char path[40], target[40] = "";
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (readlink(path, target, sizeof target - 1) > 0 &&
        strncmp(target, "anon_inode:", strlen("anon_inode:")) == 0)
        return strstr(target, "[event") || strstr(target, "[timerfd") || strstr(target, "[signalfd") ||
               strstr(target, "inotify");
    unsigned kind = major(status.st_rdev);
    return !S_ISCHR(status.st_mode) || (kind >= MEMORY_DEVICES && kind <= LAST_TERMINAL_DEVICE) ||
           isatty(descriptor);
}

static bool descriptors_are_harmless(void)
{
    DIR *folder = opendir("/proc/self/fd");
    bool harmless = folder != NULL;
    for (const struct dirent *entry; harmless && (entry = readdir(folder));)
        harmless = entry->d_name[0] == '.' || is_harmless((int)strtol(entry->d_name, NULL, 10));
    if (folder)
        closedir(folder);
    return harmless;
}

bool pages_are_trackable(void)
{
    if (!settings.tracks_pages)
        return false;
    if (!tracker.was_tried)
        start_tracker();
    /* The program may have closed descriptors that it does not know, or forked without the C library. */
    tracker.works = tracker.works && *tracker.is_own && inode_of(tracker.faults) == tracker.faults_inode;
    return tracker.works && descriptors_are_harmless();
}

typedef struct {
    Range range;
    bool is_private, is_anonymous, is_harmless;
} Mapping;

static Mapping read_mapping(char *line)
{
    Mapping mapping;
    char *at;
    mapping.range.begin = (long)strtoul(line, &at, 16);
    mapping.range.end = (long)strtoul(at + 1, &at, 16);
    mapping.is_private = at[1] == 'r' && at[4] == 'p';
    mapping.is_anonymous = strstr(at, " 00:00 0") != NULL;
    bool is_device = strstr(at, " /dev/") && !strstr(at, " /dev/zero") && !strstr(at, " /dev/shm/");
    mapping.is_harmless = !is_device && !strstr(at, "[aio]") && !strstr(at, "anon_inode:");
    return mapping;
}

/* Whole mappings are enrolled, since splitting one would make the program's mremap of it fail. Another
   process may change shared memory, and the file behind a private mapping. */
bool pages_enrol(Range outer, Range inner)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return false;
    char *line = NULL;
    size_t capacity = 0;
    bool harmless = true;
    Range covered = {outer.begin, outer.begin};
    while (harmless && getline(&line, &capacity, maps) > 0) {
        Mapping mapping = read_mapping(line);
        harmless = mapping.is_harmless;
        if (mapping.range.begin > covered.end || mapping.range.end <= covered.end || covered.end >= outer.end)
            continue;
        harmless &= mapping.is_private && (mapping.is_anonymous || mapping.range.end <= inner.begin ||
                                           mapping.range.begin >= inner.end);
        covered = (Range){MIN(covered.begin, mapping.range.begin), mapping.range.end};
    }
    free(line);
    (void)fclose(maps);
    return harmless && covered.end >= outer.end && enrol(covered);
}

/* The inherited descriptors speak of the parent's memory. */
void pages_in_child(void)
{
    if (tracker.works && inode_of(tracker.faults) == tracker.faults_inode) {
        close_descriptor(tracker.faults);
        close_descriptor(tracker.pagemap);
    }
    tracker.was_tried = tracker.works = false;
}
