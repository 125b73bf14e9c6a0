/* The run-time half of the dataflow proof: what this thread has announced that it writes. */
#include "runtime/validity/plans.h"

#include <stdlib.h>

enum { LOGGED = 16, FACTS = 4 };

typedef struct {
    Range range;
    long time;
} Write;

/* The elements of `range` are distinct, and lie in `values`. */
typedef struct {
    Range range, values;
    long size, time;
} Fact;

/* Notes stand in the program's own loops, and must cost next to nothing while no stamp or fact is held. */
static _Thread_local int depth __attribute__((tls_model("initial-exec")));
_Thread_local int __splift_keeps_notes __attribute__((tls_model("initial-exec")));

static _Thread_local struct {
    long time, horizon; /* nothing is known of what happened before the horizon */
    long forgotten;     /* nor, of facts, before this */
    Write writes[LOGGED];
    Fact facts[FACTS];
} notes;

static bool meet(Range a, Range b)
{
    return a.begin < b.end && b.begin < a.end;
}

static bool holds(Range outer, Range inner)
{
    return outer.begin <= inner.begin && inner.end <= outer.end;
}

static void keep_notes(void)
{
    if (__splift_keeps_notes)
        return;
    /* A later thread may get these notes' address, but never their times. */
    static atomic_long threads;
    notes.time = notes.time ? notes.time : ++threads << 40;
    notes.forgotten = notes.horizon = ++notes.time;
    __splift_keeps_notes = true;
}

void __splift_forget(void)
{
    __splift_keeps_notes = false;
}

void __splift_doubt(void)
{
    if (!depth)
        __splift_keeps_notes = false;
}

void __splift_trust(int change)
{
    depth += change;
}

static void log_write(Range range)
{
    Write *oldest = notes.writes;
    for (Write *write = notes.writes; write < notes.writes + LOGGED; write++) {
        if (holds(write->range, range) && write->time >= notes.horizon) {
            write->time = ++notes.time;
            return;
        }
        oldest = write->time < oldest->time ? write : oldest;
    }
    notes.horizon = MAX(notes.horizon, oldest->time);
    *oldest = (Write){range, ++notes.time};
}

void trust_note_write(Range range, void *unused)
{
    (void)unused;
    if (!__splift_keeps_notes)
        return;
    log_write(range);
    for (Fact *fact = notes.facts; fact < notes.facts + FACTS; fact++)
        fact->time = meet(fact->range, range) ? 0 : fact->time;
}

static Range between(long first, long last, long size)
{
    return (Range){MIN(first, last), MAX(first, last) + size};
}

void __splift_will_write(long first, long last, long size)
{
    if (__splift_keeps_notes)
        trust_note_write(between(first, last, size), NULL);
}

void __splift_will_fill(long first, long last, long size, long first_value, long last_value, long count)
{
    keep_notes();
    __splift_will_write(first, last, size);
    Fact *oldest = notes.facts;
    for (Fact *fact = notes.facts; fact < notes.facts + FACTS; fact++)
        oldest = fact->time < oldest->time ? fact : oldest;
    Range values = between(first_value, last_value, 1);
    /* Distinct unless it leaves gaps, the step is zero, or the values do not fit their elements. */
    if (labs(last - first) == (count - 1) * size && values.end - values.begin >= count &&
        (size == 8 || (values.begin >= 0 && values.end <= 1L << (8 * size - 1))))
        *oldest = (Fact){between(first, last, size), values, size, notes.time};
}

void __splift_will_swap(long a, long b, long size)
{
    if (!__splift_keeps_notes)
        return;
    Range ends[] = {{a, a + size}, {b, b + size}};
    for (Fact *fact = notes.facts; fact < notes.facts + FACTS; fact++) {
        bool is_inside = fact->size == size && holds(fact->range, ends[0]) && holds(fact->range, ends[1]);
        if (!is_inside && (meet(fact->range, ends[0]) || meet(fact->range, ends[1])))
            fact->time = 0;
    }
    log_write(ends[0]);
    log_write(ends[1]);
}

/* A handler's longjmp would leave trust on for good. */
static bool is_trusted(void)
{
    return depth && !program_catches_signals(now());
}

Stamp trust_now(void)
{
    if (!is_trusted())
        return (Stamp){0};
    keep_notes();
    return (Stamp){&notes, notes.time};
}

Knowledge trust_knows(Stamp stamp, const Range *ranges, long count)
{
    if (!is_trusted() || !__splift_keeps_notes || stamp.thread != &notes || stamp.time < notes.horizon)
        return NOT_KNOWN;
    for (const Write *write = notes.writes; write < notes.writes + LOGGED; write++)
        for (long i = 0; write->time > stamp.time && i < count; i++)
            if (meet(write->range, ranges[i]))
                return KNOWN_WRITTEN;
    return KNOWN_UNTOUCHED;
}

bool trust_knows_distinct(Range indices, long size, Range *values)
{
    if (!is_trusted() || !__splift_keeps_notes)
        return false;
    for (const Fact *fact = notes.facts; fact < notes.facts + FACTS; fact++) {
        if (fact->time >= notes.forgotten && fact->time && fact->size == size &&
            holds(fact->range, indices)) {
            *values = fact->values;
            return true;
        }
    }
    return false;
}
