/* Each way in which memory can change behind page tracking's back. Where the system tracks no pages, the same
   tests check the comparison that stands in for it. */
#include "tests/runtime/support.h"

#include <fcntl.h>
#include <linux/aio_abi.h>
#include <linux/io_uring.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TABLE = 2 << 20, SIZE = 3 * TABLE, MARGIN = 100, READ_WRITE = PROT_READ | PROT_WRITE };

/* Whole page tables, filled with ones. */
static char *fresh_memory(void)
{
    char *memory = map_pages((SIZE + 3 * TABLE) / PAGE);
    memory += TABLE + (-(long)memory & (TABLE - 1));
    return memset(memory, 1, SIZE);
}

static Watch *watch_bytes(const char *begin, long size)
{
    Watch *watch = watch_new(&(Range){(long)begin, (long)begin + size}, &(long){1}, true);
    ck_assert_ptr_nonnull(watch);
    ck_assert(watch_is_unchanged(watch));
    return watch;
}

static Watch *watch_tracked(const char *begin, long size)
{
    Watch *watch = watch_bytes(begin, size);
    ck_assert(watch_compares(watch) == !pages_are_trackable());
    return watch;
}

static void map_at(char *at, long size, int protection)
{
    ck_assert_ptr_eq(mmap(at, (size_t)size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0), at);
}

static void expect_success_of(pid_t child)
{
    int status;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}

static void store_in_the_middle(char *memory)
{
    memory[TABLE + 5] = 2;
}

static void store_in_the_first_page(char *memory)
{
    memory[MARGIN] = 2;
}

static void store_in_the_last_page(char *memory)
{
    memory[SIZE - MARGIN - 1] = 2;
}

static void read_from_a_file(char *memory)
{
    ck_assert_int_eq(read(open("/dev/zero", O_RDONLY), memory + TABLE, 8), 8);
}

static void write_as_a_debugger(char *memory)
{
    struct iovec from = {"2", 1}, to = {memory + TABLE, 1};
    if (process_vm_writev(getpid(), &from, 1, &to, 1, 0) != 1) /* some containers forbid it */
        store_in_the_middle(memory);
}

static void drop_a_page(char *memory)
{
    ck_assert_int_eq(madvise(memory + TABLE, PAGE, MADV_DONTNEED), 0);
}

static void drop_a_page_table(char *memory)
{
    ck_assert_int_eq(madvise(memory + TABLE, TABLE, MADV_DONTNEED), 0);
}

static void drop_and_read_again(char *memory)
{
    drop_a_page_table(memory);
    for (long at = TABLE; at < 2L * TABLE; at += PAGE)
        ck_assert_int_eq(((volatile char *)memory)[at], 0);
}

static void map_anew(char *memory)
{
    ck_assert_int_eq(munmap(memory + TABLE, TABLE), 0);
    map_at(memory + TABLE, TABLE, READ_WRITE);
}

static void map_anew_and_watch(char *memory)
{
    map_anew(memory);
    watch_tracked(memory, SIZE);
}

static void store_and_watch(char *memory)
{
    store_in_the_middle(memory);
    watch_tracked(memory + TABLE, TABLE);
}

static void move_watched_pages_here(char *memory)
{
    char *other = memset(fresh_memory(), 2, SIZE);
    watch_tracked(other, SIZE);
    ck_assert_ptr_eq(mremap(other, TABLE, TABLE, MREMAP_MAYMOVE | MREMAP_FIXED, memory + TABLE),
                     memory + TABLE);
}

static void move_pages_away(char *memory)
{
    if (mremap(memory + TABLE, TABLE, TABLE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, NULL) == MAP_FAILED)
        drop_a_page_table(memory); /* before Linux 5.7 */
}

static void store_and_collapse(char *memory)
{
    enum { COLLAPSE = 25 };
    store_in_the_middle(memory);
    madvise(memory, SIZE, COLLAPSE);
}

static void store_and_protect(char *memory)
{
    store_in_the_middle(memory);
    ck_assert(mprotect(memory, SIZE, PROT_READ) == 0 && mprotect(memory, SIZE, READ_WRITE) == 0);
}

static void store_and_fork(char *memory)
{
    store_in_the_middle(memory);
    pid_t child = fork();
    if (child == 0)
        _exit(0);
    expect_success_of(child);
}

/* As a daemon does. Other files then get the numbers. */
static void close_descriptors_and_store(char *memory)
{
    for (int descriptor = 40; descriptor < 300; descriptor++)
        dup2(STDERR_FILENO, descriptor);
    store_in_the_middle(memory);
}

static void unmap_all(char *memory)
{
    ck_assert_int_eq(munmap(memory, SIZE), 0);
}

static void leave_only_reserved(char *memory)
{
    map_at(memory, SIZE, PROT_NONE);
}

static void (*const changes[])(char *memory) = {store_in_the_middle,
                                                store_in_the_first_page,
                                                store_in_the_last_page,
                                                read_from_a_file,
                                                write_as_a_debugger,
                                                drop_a_page,
                                                drop_a_page_table,
                                                drop_and_read_again,
                                                map_anew,
                                                map_anew_and_watch,
                                                store_and_watch,
                                                move_watched_pages_here,
                                                move_pages_away,
                                                store_and_collapse,
                                                store_and_protect,
                                                store_and_fork,
                                                close_descriptors_and_store,
                                                unmap_all,
                                                leave_only_reserved};
enum { CHANGE_COUNT = sizeof changes / sizeof *changes };
enum { SMALL_PAGES, HUGE_PAGES, UNTRACKED, MODE_COUNT };

START_TEST(sees_the_change)
{
    int mode = _i / CHANGE_COUNT;
    char *memory = fresh_memory();
    madvise(memory, SIZE, mode == HUGE_PAGES ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    drop_a_page_table(memory);
    memset(memory, 1, SIZE);
    settings.tracks_pages = mode != UNTRACKED;
    Watch *watch = watch_tracked(memory + MARGIN, SIZE - 2 * MARGIN);
    changes[_i % CHANGE_COUNT](memory);
    ck_assert(!watch_is_unchanged(watch));
}
END_TEST

START_TEST(sees_the_change_in_a_shared_scan)
{
    char *memory = fresh_memory();
    Watch *neighbour = watch_tracked(memory, MARGIN / 2 + 3L * PAGE);
    Watch *watch = watch_tracked(memory + MARGIN, SIZE - 2 * MARGIN);
    watch_check_together(neighbour, watch);
    ck_assert(watch_is_unchanged(neighbour) && watch_is_unchanged(watch));
    watch_check_together(NULL, NULL);
    changes[_i](memory);
    watch_check_together(neighbour, watch);
    ck_assert(!watch_is_unchanged(watch));
}
END_TEST

START_TEST(ignores_neighbours_reads_and_other_watches)
{
    char *memory = fresh_memory();
    Watch *watch = watch_tracked(memory + MARGIN, SIZE - 2 * MARGIN);
    memory[MARGIN - 1] = memory[SIZE - MARGIN] = (char)(memory[TABLE] + 1);
    watch_free(watch_tracked(memory + TABLE, TABLE));
    ck_assert(watch_is_unchanged(watch));
}
END_TEST

START_TEST(sees_a_store_to_an_end_page_that_another_watch_tracks)
{
    char *memory = fresh_memory();
    Watch *inner = watch_tracked(memory + TABLE + MARGIN, TABLE);
    memory[TABLE + MARGIN] = 2;
    watch_tracked(memory, SIZE);
    ck_assert(!watch_is_unchanged(inner));
}
END_TEST

START_TEST(sees_the_first_store_to_an_untouched_page)
{
    char *memory = map_pages(SIZE / PAGE);
    Watch *watch = watch_tracked(memory, SIZE);
    store_in_the_middle(memory);
    ck_assert(!watch_is_unchanged(watch));
}
END_TEST

START_TEST(sees_the_heap_shrink_and_grow_again)
{
    watch_free(watch_tracked(fresh_memory(), SIZE)); /* the C library takes its own memory first */
    char *memory = sbrk(SIZE);
    memory += -(long)memory & (TABLE - 1);
    Watch *watch = watch_tracked(memset(memory, 1, 2 * TABLE), 2 * TABLE);
    char *end = sbrk(0);
    ck_assert(brk(memory) == 0 && brk(end) == 0);
    ck_assert(!watch_is_unchanged(watch));
}
END_TEST

/* A small matrix was freed, and its allocator keeps the addresses reserved. */
START_TEST(does_not_read_what_an_old_watch_covers)
{
    char *memory = fresh_memory();
    Watch *small = watch_bytes(memory + MARGIN, MARGIN);
    leave_only_reserved(memory);
    watch_tracked(fresh_memory(), SIZE);
    ck_assert(!watch_is_unchanged(small));
}
END_TEST

/* Shared memory, a shared file and a private view of one. */
START_TEST(sees_another_process_write)
{
    int file = memfd_create("shared", 0);
    static const int flags[] = {MAP_SHARED | MAP_ANONYMOUS, MAP_SHARED, MAP_PRIVATE};
    ck_assert_int_eq(ftruncate(file, SIZE), 0);
    char *memory = mmap(NULL, SIZE, READ_WRITE, flags[_i], _i ? file : -1, 0);
    Watch *watch = watch_bytes(memory, SIZE);
    pid_t child = fork();
    if (child == 0)
        _exit(_i ? pwrite(file, "2", 1, TABLE) != 1 : !(memory[TABLE] = 2));
    expect_success_of(child);
    ck_assert(memory[TABLE] && !watch_is_unchanged(watch));
    ck_assert_ptr_null(watch_new(&(Range){(long)memory, (long)memory + SIZE}, &(long){1}, false));
}
END_TEST

/* With the C library's handlers, and without. */
START_TEST(sees_a_store_in_a_child)
{
    char *memory = fresh_memory();
    Watch *watch = watch_tracked(memory, SIZE);
    pid_t child = fork();
    if (child == 0) {
        if (_i == 0)
            watch_in_child();
        store_in_the_middle(memory);
        Watch *own = watch_new(&(Range){(long)memory, (long)memory + SIZE}, &(long){1}, true);
        bool starts_clean = watch_is_unchanged(own);
        memory[TABLE] = 3;
        _exit(!starts_clean || watch_is_unchanged(own));
    }
    expect_success_of(child);
    if ((child = fork()) == 0) {
        store_in_the_middle(memory);
        _exit(watch_is_unchanged(watch));
    }
    expect_success_of(child);
    ck_assert(watch_is_unchanged(watch));
}
END_TEST

static int open_ring(char *memory)
{
    int ring = (int)syscall(SYS_io_uring_setup, 4, &(struct io_uring_params){0});
    if (ring >= 0 && syscall(SYS_io_uring_register, ring, IORING_REGISTER_BUFFERS,
                             &(struct iovec){memory + TABLE, PAGE}, 1) != 0)
        return -1;
    return ring;
}

/* The kernel may write to pinned pages unseen. A system that has no rings has no such way. */
START_TEST(tracks_nothing_beside_a_ring)
{
    char *memory = fresh_memory();
    int ring = _i < 2 ? open_ring(memory) : (int)syscall(SYS_io_setup, 4, &(aio_context_t){0});
    if (_i == 1 && ring >= 0) {
        ck_assert_ptr_ne(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, ring, IORING_OFF_SQES), MAP_FAILED);
        close(ring);
    }
    ck_assert(watch_compares(watch_bytes(memory, SIZE)) == (ring >= 0 || !pages_are_trackable()));
}
END_TEST

START_TEST(takes_pinning_for_a_change)
{
    char *memory = fresh_memory();
    Watch *watch = watch_tracked(memory, SIZE);
    bool is_pinned = open_ring(memory) >= 0;
    ck_assert(!is_pinned || watch_is_unchanged(watch) == watch_compares(watch));
}
END_TEST

START_TEST(leaves_a_mapping_free_to_grow)
{
    char *memory = memset(map_pages(SIZE / PAGE), 1, SIZE);
    watch_tracked(memory + TABLE, TABLE);
    char *grown = mremap(memory, SIZE, 4L * SIZE, MREMAP_MAYMOVE);
    ck_assert(grown != MAP_FAILED && grown[TABLE] == 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sees_the_change, 0, CHANGE_COUNT * MODE_COUNT);
    tcase_add_loop_test(tests, sees_the_change_in_a_shared_scan, 0, CHANGE_COUNT);
    tcase_add_test(tests, ignores_neighbours_reads_and_other_watches);
    tcase_add_test(tests, sees_a_store_to_an_end_page_that_another_watch_tracks);
    tcase_add_test(tests, sees_the_first_store_to_an_untouched_page);
    tcase_add_test(tests, sees_the_heap_shrink_and_grow_again);
    tcase_add_test(tests, does_not_read_what_an_old_watch_covers);
    tcase_add_loop_test(tests, sees_another_process_write, 0, 3);
    tcase_add_loop_test(tests, sees_a_store_in_a_child, 0, 2);
    tcase_add_loop_test(tests, tracks_nothing_beside_a_ring, 0, 3);
    tcase_add_test(tests, takes_pinning_for_a_change);
    tcase_add_test(tests, leaves_a_mapping_free_to_grow);
}
