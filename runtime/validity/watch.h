/* Answers one question: is this memory as it was? */
#pragma once

#include "runtime/system/support.h"

/* bytes.c */
bool bytes_are_equal(const char *a, const char *b, long size) PRIVATE(bytes_are_equal);
bool bytes_are_as_copied(Range bytes, const char *copy) PRIVATE(bytes_are_as_copied); /* and still mapped */
void copy_unchecked(char *to, const char *from, long size) PRIVATE(copy_unchecked);

/* Sorts and merges ranges that lie at most `gap` apart. Returns how many remain. */
long ranges_merge(Range *ranges, long count, long gap) PRIVATE(ranges_merge);

Range pages_within(Range bytes) PRIVATE(pages_within); /* empty, at the end of `bytes`, if there are none */

typedef struct Watch Watch;

/* Tracks the pages where it can. Otherwise keeps a copy to compare with if `may_copy`, or gives null.
   `ranges` is sorted and merged. */
Watch *watch_new(Range *ranges, long *count, bool may_copy) PRIVATE(watch_new);
void watch_free(Watch *watch) PRIVATE(watch_free);
bool watch_is_unchanged(Watch *watch) PRIVATE(watch_is_unchanged);
/* Until the next call, one scan answers for both, so the program must not run meanwhile. Either may be null.
 */
void watch_check_together(Watch *first, Watch *second) PRIVATE(watch_check_together);
bool watch_compares(const Watch *watch) PRIVATE(watch_compares);
void watch_in_child(void) PRIVATE(watch_in_child);

/* pages.c: the kernel's side. All ranges are whole pages. */
enum { PAGE = 4096, MOST_RUNS = 12 };

static inline Range pages_around(Range bytes)
{
    return (Range){bytes.begin & -PAGE, (bytes.end + PAGE - 1) & -PAGE};
}

/* Whether writes to `inner`, which lies in `outer`, can be tracked. Prepares that. */
bool pages_enrol(Range outer, Range inner) PRIVATE(pages_enrol);
bool pages_are_trackable(void) PRIVATE(pages_are_trackable);
bool pages_protect(Range range) PRIVATE(pages_protect);

/* Up to `most` runs of pages that are not write-protected; -1 if the range is no longer enrolled. */
int pages_written(Range range, Range *runs, int most) PRIVATE(pages_written);
bool pages_are_readable(Range range) PRIVATE(pages_are_readable);
void pages_in_child(void) PRIVATE(pages_in_child);
