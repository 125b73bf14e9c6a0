/* The directory of the vectors that have left the host. A region is a range of the host's addresses with room
   at every place; its stretches tell who holds each byte's current contents. Halos need no code of their own:
   they are the stretches that a place needs and another has written. */
#include "runtime/remote/remote.h"

#include <string.h>

enum { MAX_REGIONS = 96, SPARE_STRETCHES = 64 };

/* It ends where the next begins. */
typedef struct {
    long begin;
    uint64_t holders;
    int source; /* the holder that copies come from */
    bool is_written;
} Stretch;

typedef struct {
    Range range;
    char *memory[MAX_PLACES];
    Stretch *stretches; /* and one more, for the end */
    long count, capacity;
    long last_call, promised; /* the stretches that this call may add */
} Region;

static Region regions[MAX_REGIONS];
static int region_count;
static long call_number;
static Statistics *last_payer;
static bool is_empty = true;

static uint64_t only(int place)
{
    return 1UL << place;
}

static Range common(Range a, Range b)
{
    return (Range){MAX(a.begin, b.begin), MIN(a.end, b.end)};
}

static void leave_to_host(Region *region)
{
    region->stretches[0] = (Stretch){region->range.begin, only(HOST), HOST, false};
    region->stretches[1].begin = region->range.end;
    region->count = 1;
}

static Region *region_at(long address)
{
    Region *region = regions;
    while (address < region->range.begin || address >= region->range.end)
        region++;
    return region;
}

/* A region may begin with floats and go on with doubles, which a device reads only if they are aligned. */
static long origin_of(Range range)
{
    return range.begin - range.begin % (long)sizeof(double);
}

static char *address_in(const Region *region, int place, long address)
{
    return place == HOST ? (char *)address : region->memory[place] + (address - origin_of(region->range));
}

char *residency_address(int place, long address)
{
    return address_in(region_at(address), place, address);
}

static Stretch *stretch_at(const Region *region, long address)
{
    long low = 0;
    for (long high = region->count; low < high;)
        if (region->stretches[(low + high + 1) / 2].begin <= address)
            low = (low + high + 1) / 2;
        else
            high = (low + high + 1) / 2 - 1;
    return region->stretches + low;
}

/* Returns the stretch that begins at `address`. */
static Stretch *cut_at(Region *region, long address)
{
    Stretch *stretch = stretch_at(region, address);
    if (stretch->begin == address)
        return stretch;
    memmove(stretch + 1, stretch, (size_t)(region->stretches + ++region->count - stretch) * sizeof *stretch);
    stretch[1].begin = address;
    return stretch + 1;
}

static bool bring(const Region *region, int place, const Stretch *stretch)
{
    if (stretch->holders & only(place))
        return false;
    orders_flush();
    last_payer->moved += stretch[1].begin - stretch->begin;
    places->copy(place, address_in(region, place, stretch->begin), stretch->source,
                 address_in(region, stretch->source, stretch->begin),
                 (size_t)(stretch[1].begin - stretch->begin));
    return true;
}

/* Returns whether anything is copied. */
static bool share(Region *region, int place, Range range)
{
    bool copies = false;
    for (Stretch *stretch = stretch_at(region, range.begin); stretch->begin < range.end; stretch++) {
        if (stretch->holders & only(place))
            continue;
        stretch = cut_at(region, MAX(stretch->begin, range.begin));
        cut_at(region, MIN(stretch[1].begin, range.end));
        copies = bring(region, place, stretch);
        stretch->holders |= only(place);
        is_empty = false;
    }
    return copies;
}

static bool are_alike(const Stretch *a, const Stretch *b)
{
    return a->holders == b->holders && a->source == b->source && a->is_written == b->is_written;
}

static void assign(Region *region, Range range, int place, bool is_written)
{
    Stretch *first = cut_at(region, range.begin), *after = cut_at(region, range.end),
            *end = region->stretches + region->count;
    *first = (Stretch){range.begin, only(place), place, is_written};
    after += after < end && are_alike(first, after);
    first -= first > region->stretches && are_alike(first - 1, first);
    memmove(first + 1, after, (size_t)(end + 1 - after) * sizeof *after);
    region->count -= after - (first + 1);
}

void residency_need(int place, Range range)
{
    if (bytes_in(range) > 0)
        share(region_at(range.begin), place, range);
}

void residency_wrote(int place, Range range)
{
    assign(region_at(range.begin), range, place, true);
    is_empty = false;
}

void residency_discard(Range range)
{
    assign(region_at(range.begin), range, HOST, false);
}

bool residency_is_written(Range range)
{
    for (const Stretch *at = stretch_at(region_at(range.begin), range.begin); at->begin < range.end; at++)
        if (!at->is_written)
            return false;
    return true;
}

static bool settle(Region *region)
{
    bool copies = false;
    orders_flush();
    for (long i = 0; i < region->count; i++)
        copies |= bring(region, HOST, region->stretches + i);
    leave_to_host(region);
    return copies;
}

bool residency_fetch(Range range, bool writes)
{
    bool copies = false, has_run = false;
    for (Region *region = regions; !is_empty && region < regions + region_count; region++) {
        Range part = common(range, region->range);
        if (bytes_in(part) <= 0)
            continue;
        has_run |= orders_flush();
        if (region->count + 3 > region->capacity) {
            copies |= settle(region);
            continue;
        }
        copies |= share(region, HOST, part);
        if (writes)
            assign(region, part, HOST, false);
    }
    if (copies)
        places->wait();
    return copies || has_run;
}

void residency_settle(void)
{
    orders_flush();
    if (is_empty)
        return;
    for (Region *region = regions; region < regions + region_count; region++)
        settle(region);
    places->wait();
    is_empty = true;
}

bool residency_is_empty(void)
{
    return is_empty;
}

bool residency_meets(Range range)
{
    for (const Region *region = regions; !is_empty && region < regions + region_count; region++)
        if (bytes_in(common(range, region->range)) > 0)
            return true;
    return false;
}

static void remove_region(Region *region)
{
    if (region->stretches && settle(region))
        places->wait();
    for (int place = 1; place < places->count; place++)
        if (region->memory[place])
            places->release(place, region->memory[place]);
    memory_put(region->stretches);
    *region = regions[--region_count];
}

void residency_release(void)
{
    residency_settle();
    while (region_count)
        remove_region(regions);
}

void residency_begin_call(Statistics *payer)
{
    last_payer = payer;
    call_number++;
}

static bool promise(Region *region, long stretches)
{
    region->promised = (region->last_call == call_number ? region->promised : 0) + stretches;
    region->last_call = call_number;
    long wanted = region->count + region->promised + SPARE_STRETCHES;
    if (wanted <= region->capacity)
        return true;
    Stretch *larger = GET(Stretch, 2 * wanted);
    if (!larger)
        return false;
    if (region->stretches)
        memcpy(larger, region->stretches, (size_t)(region->count + 1) * sizeof *larger);
    memory_put(region->stretches);
    region->stretches = larger;
    region->capacity = 2 * wanted;
    return true;
}

/* A call has fewer vectors than there are regions, so the oldest is none of its own. */
static bool add_region(Range range, long stretches)
{
    Region *oldest = regions;
    for (Region *region = regions; region < regions + region_count; region++)
        oldest = region->last_call < oldest->last_call ? region : oldest;
    if (region_count == MAX_REGIONS)
        remove_region(oldest);
    Region *region = &regions[region_count++];
    *region = (Region){range};
    bool has_room = promise(region, stretches);
    if (has_room)
        leave_to_host(region);
    for (int place = 1; has_room && place < places->count; place++)
        has_room =
            (region->memory[place] = places->allocate(place, (size_t)(range.end - origin_of(range)))) != NULL;
    if (!has_room)
        remove_region(region);
    return has_room;
}

bool residency_admit(Range range, long uses)
{
    long stretches = 2 * uses;
    for (int i = region_count; i-- > 0;) {
        Region *region = &regions[i];
        long overlap = bytes_in(common(range, region->range));
        if (overlap == bytes_in(range))
            return promise(region, stretches);
        if (overlap <= 0)
            continue;
        stretches += region->last_call == call_number ? region->promised : 0;
        range_widen(&range, region->range);
        remove_region(region);
    }
    return add_region(range, stretches);
}
