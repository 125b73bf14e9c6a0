/* Pages that lie wholly inside a range are tracked. The partial pages at its ends hold other data too, and
   are compared with a copy, as the whole range is where tracking is not to be had. */
#include "runtime/validity/watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Each range costs a system call at every check. */
enum { MAX_RANGES = 128, MERGED_GAP = 64 };

typedef struct {
    Range bytes;
    Range tracked; /* pages; empty, at the end of `bytes`, if there are none */
    char *copy;    /* of the bytes before `tracked`, then of those after it */
} Piece;

struct Watch {
    Watch *next;
    bool is_tracked, has_changed;
    bool is_scanned_apart; /* one scan for it and its companion has failed */
    long count;
    Piece pieces[];
};

static Watch *watches;

static int compare_ranges(const void *a, const void *b)
{
    long first = ((const Range *)a)->begin, second = ((const Range *)b)->begin;
    return (first > second) - (first < second);
}

long ranges_merge(Range *ranges, long count, long gap)
{
    if (count > 1)
        qsort(ranges, (size_t)count, sizeof *ranges, compare_ranges);
    long kept = 0;
    for (long i = 0; i < count; i++) {
        if (kept && ranges[i].begin <= ranges[kept - 1].end + gap)
            ranges[kept - 1].end = MAX(ranges[kept - 1].end, ranges[i].end);
        else
            ranges[kept++] = ranges[i];
    }
    return kept;
}

Range pages_within(Range bytes)
{
    Range pages = {(bytes.begin + PAGE - 1) & -PAGE, bytes.end & -PAGE};
    return pages.begin < pages.end ? pages : (Range){bytes.end, bytes.end};
}

static bool copy_is_current(const Piece *piece)
{
    long head = piece->tracked.begin - piece->bytes.begin, tail = piece->bytes.end - piece->tracked.end;
    return bytes_are_equal((const char *)piece->bytes.begin, piece->copy, head) &&
           bytes_are_equal((const char *)piece->tracked.end, piece->copy + head, tail);
}

static bool ends_are_readable(const Piece *piece)
{
    Range outer = pages_around(piece->bytes);
    return pages_are_readable((Range){outer.begin, piece->tracked.begin}) &&
           pages_are_readable((Range){piece->tracked.end, outer.end});
}

/* A matrix's arrays lie side by side as a rule, and one system call for all costs a third of one for each. */
static struct {
    Watch *watches[2];
    bool was_tried;
    Range scanned, runs[MOST_RUNS];
    int count;
} together;

void watch_check_together(Watch *first, Watch *second)
{
    together.watches[0] = first;
    together.watches[1] = second;
    together.was_tried = false;
    together.scanned = (Range){0};
}

static void scan_together(void)
{
    enum { PAGES_PER_CALL = 200 }; /* that take as long to scan */
    Range hull = {0};
    long allowance = -PAGES_PER_CALL;
    together.was_tried = true;
    for (int i = 0; i < 2; i++) {
        const Watch *watch = together.watches[i];
        for (long k = 0; watch && !watch->is_scanned_apart && k < watch->count; k++) {
            Range outer = pages_around(watch->pieces[k].bytes);
            if (watch->pieces[k].tracked.begin == watch->pieces[k].tracked.end)
                continue;
            range_widen(&hull, outer);
            allowance += (outer.end - outer.begin) / PAGE + PAGES_PER_CALL;
        }
    }
    if ((hull.end - hull.begin) / PAGE >= allowance)
        return;
    together.count = pages_written(hull, together.runs, MOST_RUNS);
    if (together.count >= 0 && together.count < MOST_RUNS)
        together.scanned = hull;
    for (int i = 0; i < 2 && !together.scanned.end; i++)
        if (together.watches[i])
            together.watches[i]->is_scanned_apart = true;
}

static int written_runs(Range range, Range *runs, int most)
{
    if (!together.was_tried)
        scan_together();
    if (range.begin < together.scanned.begin || range.end > together.scanned.end)
        return pages_written(range, runs, most);
    int count = 0;
    for (const Range *run = together.runs; run < together.runs + together.count && count < most; run++)
        if (run->begin < range.end && range.begin < run->end)
            runs[count++] = (Range){MAX(run->begin, range.begin), MIN(run->end, range.end)};
    return count;
}

/* An end page is as a rule unprotected, and so reported, which shows that it can still be read. */
static bool piece_is_unchanged(const Piece *piece)
{
    Range outer = pages_around(piece->bytes), runs[3];
    if (piece->tracked.begin == piece->tracked.end)
        return bytes_are_as_copied(piece->bytes, piece->copy);
    int count = written_runs(outer, runs, 3);
    long reported = 0;
    for (int i = 0; i < count; i++) {
        if (runs[i].begin < piece->tracked.end && piece->tracked.begin < runs[i].end)
            return false;
        reported += runs[i].end - runs[i].begin;
    }
    bool shows_ends = reported == (outer.end - outer.begin) - (piece->tracked.end - piece->tracked.begin);
    return count >= 0 && (shows_ends || ends_are_readable(piece)) && copy_is_current(piece);
}

bool watch_is_unchanged(Watch *watch)
{
    for (long i = 0; i < watch->count && !watch->has_changed; i++)
        watch->has_changed = !piece_is_unchanged(&watch->pieces[i]);
    return !watch->has_changed;
}

bool watch_compares(const Watch *watch)
{
    return !watch->is_tracked;
}

/* Reads nothing of the program's, which another of its threads may be freeing. */
static void note_written_pages(Watch *watch)
{
    Range run;
    for (const Piece *piece = watch->pieces; piece < watch->pieces + watch->count; piece++)
        if (!watch->has_changed && piece->tracked.begin < piece->tracked.end)
            watch->has_changed = pages_written(piece->tracked, &run, 1) != 0;
}

/* Protecting pages anew would hide from other watches what has happened to them. */
static bool track(const Range *ranges, long count)
{
    if (!pages_are_trackable())
        return false;
    for (Watch *other = watches; other; other = other->next)
        note_written_pages(other);
    for (long i = 0; i < count; i++) {
        Range inner = pages_within(ranges[i]);
        if (inner.begin < inner.end && !(pages_enrol(pages_around(ranges[i]), inner) && pages_protect(inner)))
            return false;
    }
    return true;
}

static bool holds_a_page(const Range *ranges, long count)
{
    for (long i = 0; i < count; i++)
        if (pages_within(ranges[i]).begin < pages_within(ranges[i]).end)
            return true;
    return false;
}

static bool keep_copy(Piece *piece, Range bytes, bool is_tracked)
{
    Range tracked = is_tracked ? pages_within(bytes) : (Range){bytes.end, bytes.end};
    long head = tracked.begin - bytes.begin, tail = bytes.end - tracked.end;
    *piece = (Piece){bytes, tracked, NULL};
    if (tracked.begin < tracked.end ? ends_are_readable(piece) : pages_are_readable(pages_around(bytes)))
        piece->copy = GET(char, head + tail);
    if (!piece->copy)
        return false;
    copy_unchecked(piece->copy, (const char *)bytes.begin, head);
    copy_unchecked(piece->copy + head, (const char *)tracked.end, tail);
    return true;
}

Watch *watch_new(Range *ranges, long *range_count, bool may_copy)
{
    long count = *range_count = ranges_merge(ranges, *range_count, MERGED_GAP);
    Watch *watch =
        count <= MAX_RANGES ? memory_get_zeroed(sizeof *watch + (size_t)count * sizeof(Piece)) : NULL;
    if (!watch)
        return NULL;
    int cancellation; /* the user's loop is no cancellation point, but opening a file is */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    watch->is_tracked = (!may_copy || holds_a_page(ranges, count)) && track(ranges, count);
    pthread_setcancelstate(cancellation, NULL);
    watch->next = watches;
    watches = watch;
    while ((watch->is_tracked || may_copy) && watch->count < count &&
           keep_copy(&watch->pieces[watch->count], ranges[watch->count], watch->is_tracked))
        watch->count++;
    if (watch->count == count)
        return watch;
    watch_free(watch);
    return NULL;
}

void watch_free(Watch *watch)
{
    if (!watch)
        return;
    if (watch == together.watches[0] || watch == together.watches[1])
        watch_check_together(NULL, NULL);
    Watch **link = &watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    for (long i = 0; i < watch->count; i++)
        memory_put(watch->pieces[i].copy);
    memory_put(watch);
}

void watch_in_child(void)
{
    for (Watch *watch = watches; watch; watch = watch->next)
        watch->has_changed |= watch->is_tracked;
    pages_in_child();
}
