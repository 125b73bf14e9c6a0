/* Dense products of any size in bounded memory. Each place keeps a tile of sums while panels of both factors
   stream past it in ascending order of k, which keeps the bits. Where the order is free, the places may
   rotate the factors among themselves instead. */
#include "runtime/remote/remote.h"
#include "runtime/system/modes.h"

#include <string.h>

enum { LEAST_SIDE = 8, SIDE_PER_DEPTH = 8 };

/* At one place, or on the host for what is on its way. */
typedef struct {
    char *sums, *left, *right;
    Range *columns;
} Room;

typedef struct {
    const Multiplication *product;
    long size, height, width, depth; /* the most that a tile has */
    Room staging, rooms[MAX_PLACES];
    Range j, bands[MAX_PLACES];
} Tiling;

static Range columns_of(const Multiplication *product, long row, Range j)
{
    Range own = product->columns ? product->columns[row] : product->j;
    own = (Range){MAX(own.begin, j.begin), MIN(own.end, j.end)};
    return bytes_in(own) > 0 ? own : (Range){j.begin, j.begin};
}

static long sums_within(const Multiplication *product, Range j)
{
    long count = 0;
    for (long row = product->i.begin; row < product->i.end; row++)
        count += bytes_in(columns_of(product, row, j));
    return count;
}

long sums_in(const Multiplication *product)
{
    return sums_within(product, product->j);
}

static size_t room_bytes(const Tiling *tiling)
{
    return (size_t)(tiling->height * (long)sizeof(Range) +
                    (tiling->height * tiling->width + (tiling->height + tiling->width) * tiling->depth) *
                        tiling->size);
}

static bool furnish(const Tiling *tiling, Room *room, void *memory)
{
    *room = (Room){.columns = memory};
    if (memory) {
        room->sums = (char *)(room->columns + tiling->height);
        room->left = room->sums + tiling->height * tiling->width * tiling->size;
        room->right = room->left + tiling->height * tiling->depth * tiling->size;
    }
    return memory != NULL;
}

/* Rooms last from call to call, as fresh memory costs more than filling it. */
static struct {
    Buffer staging;
    void *memory[MAX_PLACES];
    size_t bytes[MAX_PLACES];
} kept;

static bool take_rooms(Tiling *tiling, long side)
{
    const Multiplication *product = tiling->product;
    tiling->height = MIN(side, bytes_in(product->i));
    tiling->width = MIN(side, bytes_in(product->j));
    tiling->depth = MIN(MAX(side / SIDE_PER_DEPTH, LEAST_SIDE), bytes_in(product->k));
    size_t bytes = room_bytes(tiling);
    for (int place = places->first; place < places->count; place++) {
        if (kept.bytes[place] < bytes) {
            if (kept.memory[place])
                places->release(place, kept.memory[place]);
            kept.memory[place] = places->allocate(place, bytes);
            kept.bytes[place] = kept.memory[place] ? bytes : 0;
        }
        if (!furnish(tiling, &tiling->rooms[place], kept.memory[place]))
            return false;
    }
    return furnish(tiling, &tiling->staging, buffer_reserve(&kept.staging, bytes));
}

static void send(int place, void *to, const void *from, long bytes)
{
    places->copy(place, to, HOST, from, (size_t)bytes);
    places->wait();
}

/* In the direction in which the program has it. */
static long stage_factor(const Tiling *tiling, const Factor *factor, Range own, Range k, char *to)
{
    Range lines = factor->runs_along_sum ? own : k, along = factor->runs_along_sum ? k : own;
    long line_bytes = bytes_in(along) * tiling->size;
    for (long line = lines.begin; line < lines.end; line++, to += line_bytes) {
        const void *from = factor->read(factor->context, line, along.begin, along.end, to);
        if (from != to)
            memcpy(to, from, (size_t)line_bytes);
    }
    return bytes_in(lines) * line_bytes;
}

static void move_sums(const Tiling *tiling, int place, bool goes_out)
{
    const Room *staging = &tiling->staging, *room = &tiling->rooms[place];
    Range band = tiling->bands[place];
    long size = tiling->size, row_bytes = bytes_in(tiling->j) * size;
    if (!goes_out) {
        places->copy(HOST, staging->sums, place, room->sums, (size_t)(bytes_in(band) * row_bytes));
        places->wait();
    }
    for (long r = 0; r < bytes_in(band); r++) {
        Range own = columns_of(tiling->product, band.begin + r, tiling->j);
        staging->columns[r] = (Range){own.begin - tiling->j.begin, own.end - tiling->j.begin};
        char *staged = staging->sums + r * row_bytes + staging->columns[r].begin * size,
             *users = tiling->product->rows[band.begin + r] + own.begin * size;
        memcpy(goes_out ? staged : users, goes_out ? users : staged, (size_t)(bytes_in(own) * size));
    }
    if (goes_out) {
        send(place, room->columns, staging->columns, bytes_in(band) * (long)sizeof(Range));
        send(place, room->sums, staging->sums, bytes_in(band) * row_bytes);
    }
}

/* The host computes last, when the others have their work. */
static void multiply_panel(const Tiling *tiling, Range k)
{
    const Multiplication *product = tiling->product;
    long right_bytes = stage_factor(tiling, &product->right, tiling->j, k, tiling->staging.right);
    for (int place = places->count; place-- > places->first;) {
        const Room *room = &tiling->rooms[place];
        Range band = tiling->bands[place];
        if (!bytes_in(band))
            continue;
        long left_bytes = stage_factor(tiling, &product->left, band, k, tiling->staging.left);
        const Room *factors = place == HOST ? &tiling->staging : room;
        if (place != HOST) {
            send(place, room->right, tiling->staging.right, right_bytes);
            send(place, room->left, tiling->staging.left, left_bytes);
        }
        places->multiply(&(Tile){place, (int)tiling->size, bytes_in(band), bytes_in(tiling->j), bytes_in(k),
                                 room->sums, factors->left, factors->right, room->columns,
                                 product->left.runs_along_sum, product->right.runs_along_sum,
                                 product->subtracts, product->fuses});
    }
}

/* Gives each place a band with its share of the sums. Returns the row that follows them. */
static long deal_bands(Tiling *tiling, long row, long share)
{
    const Multiplication *product = tiling->product;
    for (int place = places->first; place < places->count; place++) {
        while (row < product->i.end && !bytes_in(columns_of(product, row, tiling->j)))
            row++;
        Range *band = &tiling->bands[place];
        *band = (Range){row, row};
        for (long sums = 0; row < product->i.end && sums < share && bytes_in(*band) < tiling->height;
             band->end = ++row)
            sums += bytes_in(columns_of(product, row, tiling->j));
    }
    return row;
}

static void multiply_columns(Tiling *tiling)
{
    const Multiplication *product = tiling->product;
    long rounds = (bytes_in(product->i) - 1) / (tiling->height * worker_count()) + 1,
         share = sums_within(product, tiling->j) / (rounds * worker_count()) + 1;
    for (long row = product->i.begin; row < product->i.end;) {
        row = deal_bands(tiling, row, share);
        for (int place = places->first; place < places->count; place++)
            move_sums(tiling, place, true);
        for (long k = product->k.begin; k < product->k.end; k += tiling->depth)
            multiply_panel(tiling, (Range){k, MIN(k + tiling->depth, product->k.end)});
        for (int place = places->first; place < places->count; place++)
            move_sums(tiling, place, false);
    }
}

static void collect_flags(Totals *totals)
{
    static Order orders[MAX_PLACES];
    for (int i = 0; i < worker_count(); i++)
        orders[i].place = place_of(i);
    places->run(orders, worker_count(), totals);
}

static void add_rotated(const Multiplication *product, const Tile *whole)
{
    const double *sums = (const double *)whole->sums;
    for (long i = 0; i < whole->height; i++) {
        double *row = (double *)product->rows[product->i.begin + i] + product->j.begin;
        Range own = columns_of(product, product->i.begin + i, product->j);
        for (long j = own.begin - product->j.begin; j < own.end - product->j.begin; j++) {
            double sum = whole->left || j <= i ? sums[i * whole->width + j] : sums[j * whole->width + i];
            row[j] += product->subtracts ? -sum : sum;
        }
    }
}

static bool has_rotated(const Multiplication *product, Totals *totals)
{
    Tiling all = {product, sizeof(double), bytes_in(product->i), bytes_in(product->j), bytes_in(product->k)};
    Room room;
    if (!furnish(&all, &room, memory_get(room_bytes(&all))))
        return false;
    long left_bytes = stage_factor(&all, &product->left, product->i, product->k, room.left),
         right_bytes = stage_factor(&all, &product->right, product->j, product->k, room.right);
    bool is_symmetric = product->left.runs_along_sum == product->right.runs_along_sum &&
                        left_bytes == right_bytes && memcmp(room.left, room.right, (size_t)left_bytes) == 0;
    Tile whole = {HOST,
                  sizeof(double),
                  all.height,
                  all.width,
                  all.depth,
                  room.sums,
                  is_symmetric ? NULL : room.left,
                  room.right,
                  NULL,
                  product->left.runs_along_sum,
                  product->right.runs_along_sum};
    /* The other triangle's terms might raise exceptions. */
    bool is_done = (is_symmetric || !product->columns) && places->rotate(&whole, totals);
    if (is_done) {
        _mm_setcsr(_mm_getcsr() & ~SSE_FLAGS);
        add_rotated(product, &whole);
        totals->flags |= _mm_getcsr() & SSE_FLAGS;
    }
    memory_put(room.columns);
    return is_done;
}

bool multiply_away(Call *call, const Multiplication *product, Totals *totals)
{
    Tiling tiling = {product, call->code->AT(real_size)};
    if (has_trait(call, AT(reassociates)) && places->rotate && tiling.size == sizeof(double) &&
        has_rotated(product, totals))
        return true;
    long side = MAX_TILE_SIDE;
    while (side >= LEAST_SIDE && !take_rooms(&tiling, side))
        side /= 2;
    if (side < LEAST_SIDE)
        return false;
    for (long j = product->j.begin; j < product->j.end; j += tiling.width) {
        tiling.j = (Range){j, MIN(j + tiling.width, product->j.end)};
        multiply_columns(&tiling);
    }
    collect_flags(totals);
    return true;
}
