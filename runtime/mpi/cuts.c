/* Radix selection. Each round counts the next digit of the keys that share a cut's leading digits, adds the
   counts of all ranks, and so learns that digit of the cut. */
#include "runtime/mpi/cuts.h"

#include <string.h>

enum { MOST_DIGIT_BITS = 12, MOST_COUNTERS = 1 << 17 };

typedef struct {
    const Keys *keys;
    int parts, digit_bits;
    uint64_t *prefixes; /* the cuts, as far as they are known */
    int64_t *below, *totals, *counters;
} Search;

/* Cuts with equal prefixes share the counters of the last of them. */
static int64_t *counters_of(const Search *search, int group, uint64_t prefix)
{
    size_t first = (size_t)group * (size_t)search->parts;
    size_t cut = first + (size_t)part_of_key(search->prefixes + first, search->parts, prefix);
    return search->prefixes[cut] == prefix ? search->counters + (cut << search->digit_bits) : NULL;
}

static void count_digits(const Search *search, int shift)
{
    const Keys *keys = search->keys;
    Key batch[KEY_BATCH];
    for (int64_t first = 0; first < keys->count; first += KEY_BATCH) {
        int count = (int)MIN(KEY_BATCH, keys->count - first);
        keys->read(keys->context, first, count, batch);
        for (const Key *key = batch; key < batch + count; key++) {
            uint64_t leading = key->value >> shift;
            int64_t *counters = counters_of(search, key->group, leading >> search->digit_bits);
            if (counters)
                counters[leading & ((1U << search->digit_bits) - 1)]++;
        }
    }
}

/* Finds, for each cut, the next digit of the key at its ideal place. The last round then puts the cut on the
   nearer side of that key. */
static void choose_digits(const Search *search, int group, bool is_first, bool is_last)
{
    int parts = search->parts, digits = 1 << search->digit_bits;
    int64_t first = (int64_t)group * parts, *total = &search->totals[group];
    uint64_t *prefixes = search->prefixes + first, previous = 0;
    const int64_t *counters = search->counters;
    for (int k = parts - 1; k >= 0; k--) {
        if (k == parts - 1 || prefixes[k] != previous)
            counters = search->counters + ((first + k) << search->digit_bits);
        previous = prefixes[k];
        for (int digit = 0; is_first && k == parts - 1 && digit < digits; digit++)
            *total += counters[digit];
        int64_t ideal = *total * k, *below = &search->below[first + k]; /* `ideal` is scaled by `parts` */
        int digit = 0;
        while (*total && digit + 1 < digits && (*below + counters[digit]) * parts <= ideal)
            *below += counters[digit++];
        prefixes[k] = prefixes[k] << search->digit_bits | (unsigned)digit;
        if (is_last && prefixes[k] < UINT64_MAX && (2 * *below + counters[digit]) * parts < 2 * ideal)
            prefixes[k]++;
    }
    if (is_last)
        prefixes[0] = 0;
}

splift_status find_cuts(const Ranks *ranks, const Keys *keys, int parts, uint64_t *cuts)
{
    size_t count = (size_t)keys->groups * (size_t)parts;
    memset(cuts, 0, count * sizeof *cuts);
    if (parts == 1)
        return SPLIFT_OK;
    int bits = 64 - __builtin_clzll(keys->largest | 1), digit_bits = MIN(bits, MOST_DIGIT_BITS);
    while (digit_bits > 1 && count << digit_bits > MOST_COUNTERS)
        digit_bits--;
    Search search = {keys,
                     parts,
                     digit_bits,
                     cuts,
                     GET_ZEROED(int64_t, count),
                     GET_ZEROED(int64_t, keys->groups),
                     GET(int64_t, count << digit_bits)};
    splift_status status = agree_on_memory(ranks, search.below && search.totals && search.counters);
    for (int top = (bits - 1) / digit_bits * digit_bits, shift = top; !status && shift >= 0;
         shift -= digit_bits) {
        memset(search.counters, 0, (count << digit_bits) * sizeof *search.counters);
        count_digits(&search, shift);
        MPI_Allreduce(MPI_IN_PLACE, search.counters, (int)(count << digit_bits), MPI_INT64_T, MPI_SUM,
                      ranks->comm);
        for (int group = 0; group < keys->groups; group++)
            choose_digits(&search, group, shift == top, shift == 0);
    }
    memory_put(search.below);
    memory_put(search.totals);
    memory_put(search.counters);
    return status;
}
