/* A solve by columns that skips zeros is inspected and run as if it did not.

   The survey may thus read what the loop never would, and first asks whether the memory is there. A column
   that should have been skipped adds zeros, which changes only a negative zero, or it makes a NaN; and its
   unknown is scaled to a negative zero at worst. Where either turns up, the vector is put back and the
   original runs. */
#include "runtime/packed/product.h"
#include "runtime/schedule/aside.h"
#include "runtime/schedule/schedule.h"

#include <string.h>

int __splift_is_readable(__splift_extent *known, long address)
{
    enum { AHEAD = 64 * PAGE, FARTHEST = 4096 * PAGE };
    Range page = pages_around((Range){address, address + (long)sizeof(Slot)});
    if (address < PAGE || address >= 1L << 56)
        return false;
    bool is_above = address > known->AT(last);
    Range more = is_above ? (Range){known->AT(last) & -PAGE, page.end + AHEAD}
                          : (Range){page.begin - AHEAD, known->AT(first)};
    if (known->AT(first) && more.end - more.begin < FARTHEST && pages_are_readable(more))
        page = is_above ? (Range){known->AT(first), more.end} : (Range){more.begin, known->AT(last) + 1};
    else if (!pages_are_readable(page) && !pages_are_readable(page = (Range){page.begin, page.begin + PAGE}))
        return false;
    *known = (__splift_extent){page.begin, page.end - 1};
    return true;
}

typedef struct {
    char *vector, *copy;
    long count, size;
    int parts;
    bool saves;
    atomic_long zeros, oddities;
} Scan;

static Buffer before;

/* By their bits, which raises no flag. */
#define DEFINE_SCAN(name, Bits, SIGN, INFINITE)                                                              \
    static inline void name(Scan *scan, const Bits *values, long count)                                      \
    {                                                                                                        \
        Bits zeros = 0, oddities = 0;                                                                        \
        for (long i = 0; i < count; i++) {                                                                   \
            Bits magnitude = values[i] & ~(SIGN), zero = (magnitude - 1) & (SIGN);                           \
            zeros += zero >> (8 * sizeof(Bits) - 1);                                                         \
            oddities |= (zero & values[i]) | (((INFINITE) - magnitude) & (SIGN));                            \
        }                                                                                                    \
        scan->zeros += (long)zeros;                                                                          \
        scan->oddities += oddities != 0;                                                                     \
    }

DEFINE_SCAN(scan_doubles, __splift_any_u64, 1UL << 63, 0x7ffUL << 52)
DEFINE_SCAN(scan_floats, __splift_any_u32, 1U << 31, 0xffU << 23)

static void scan_part(void *context, int part)
{
    Scan *scan = context;
    Range share = even_share(scan->count, part, scan->parts);
    long first = share.begin, count = share.end - share.begin;
    const void *values = scan->vector + first * scan->size;
    if (scan->saves)
        memcpy(scan->copy + first * scan->size, values, (size_t)(count * scan->size));
    if (scan->size == sizeof(double))
        scan_doubles(scan, values, count);
    else
        scan_floats(scan, values, count);
}

static void scan_vector(const Call *call, Scan *scan)
{
    scan->vector = swept_vector(call);
    scan->copy = before.memory;
    scan->count = call->end;
    scan->size = call->code->AT(real_size);
    scan->parts = levels_parts(call);
    team_run(scan->parts, scan_part, scan);
}

/* Where most of the right-hand side is zero, skipping is likely to be the faster. */
bool zeros_begin(const Call *call)
{
    Scan scan = {.saves = true};
    if (!call->plan->product || !sweep_step(call) ||
        !buffer_reserve(&before, (size_t)(call->end * call->code->AT(real_size))))
        return false;
    scan_vector(call, &scan);
    return !scan.oddities && scan.zeros < (settings.policy == POLICY_AUTO ? call->end / 2 : call->end);
}

/* The flags that the packed values raised include those of columns that are skipped. */
bool zeros_end(const Call *call)
{
    Scan scan = {.saves = false};
    scan_vector(call, &scan);
    bool stands = !scan.oddities && !(scan.zeros && call->plan->product->flags_raised);
    if (!stands)
        memcpy(scan.vector, scan.copy, (size_t)(scan.count * scan.size));
    return stands;
}
