/* A loop's running sums. The body only writes their terms out. Part 0 adds its own as it goes; every other
   part keeps them until the sums reach it, so that all are added in their original order. */
#include "runtime/call.h"
#include "runtime/kernels.h"

typedef struct {
    _Alignas(64) Buffer space;
    char *begin[MAX_SUMS], *next[MAX_SUMS];
    long terms, terms_added_singly;
} PartTerms;

struct Sums {
    Call *call;
    int count, parts, slots[MAX_SUMS];
    bool is_free; /* each collection is one subtotal */
    PartTerms part[MAX_PARTS];
    _Alignas(64) atomic_long parts_done;
    Slot totals[MAX_SUMS];
};

static Sums running;

int sum_slots(const Code *code, int slots[MAX_SUMS])
{
    int count = 0;
    for (int slot = 0; slot < code->AT(slot_count); slot++)
        if (code->AT(variables)[slot].AT(flags) & AT(sum))
            slots[count++] = slot;
    return count;
}

long sum_add(const Code *code, int slot, Slot *sum, const void *terms, const void *end)
{
    __splift_variable variable = code->AT(variables)[slot];
    long count = ((const char *)end - (const char *)terms) / variable.AT(size);
    if (!(variable.AT(flags) & AT(real))) {
        for (const unsigned long *term = terms; term < (const unsigned long *)end; term++)
            sum->AT(as_i64) = (long)((unsigned long)sum->AT(as_i64) + *term);
        return 0;
    }
    const Kernels *kernels = kernels_for(variable.AT(size));
    return (modes_are_default() ? kernels->add_in_order : kernels->add_singly)(sum, terms, count);
}

Sums *sums_begin(Call *call, int parts, const long *work, long most_at_once)
{
    Sums *sums = &running;
    sums->count = sum_slots(call->code, sums->slots);
    if (!sums->count)
        return sums;
    sums->call = call;
    sums->parts = parts;
    sums->is_free = has_trait(call, AT(reassociates)) && !call->plan;
    atomic_store_explicit(&sums->parts_done, 0, memory_order_relaxed);
    for (int s = 0; s < sums->count; s++)
        sums->totals[s] = call->slots[sums->slots[s]];
    for (int p = 0; p < parts; p++) {
        long iterations = p ? work[p] : most_at_once;
        size_t bytes = ((size_t)(iterations * call->code->AT(term_count)) * sizeof(double) + 127) / 64 * 64;
        char *space = buffer_reserve(&sums->part[p].space, bytes * (size_t)sums->count);
        if (!space)
            return NULL;
        for (int s = 0; s < sums->count; s++)
            sums->part[p].begin[s] = sums->part[p].next[s] = space + (size_t)s * bytes;
        sums->part[p].terms = sums->part[p].terms_added_singly = 0;
    }
    return sums;
}

void sums_prepare(Sums *sums, int part, Job *job)
{
    for (int s = 0; s < sums->count; s++)
        job->AT(terms)[s] = sums->part[part].next[s];
}

static void add_kept_terms(Sums *sums, int part)
{
    PartTerms *kept = &sums->part[part];
    const Code *code = sums->call->code;
    for (int s = 0; s < sums->count; s++) {
        kept->terms += (kept->next[s] - kept->begin[s]) / code->AT(variables)[sums->slots[s]].AT(size);
        kept->terms_added_singly +=
            sum_add(code, sums->slots[s], &sums->totals[s], kept->begin[s], kept->next[s]);
        kept->next[s] = kept->begin[s];
    }
}

void sums_collect(Sums *sums, int part, const Job *job)
{
    for (int s = 0; s < sums->count; s++) {
        __splift_variable variable = sums->call->code->AT(variables)[sums->slots[s]];
        char **next = &sums->part[part].next[s], *end = job->AT(terms)[s];
        if (sums->is_free && variable.AT(flags) & AT(real) && end > *next) {
            kernels_for(variable.AT(size))->add_freely(*next, (end - *next) / variable.AT(size));
            end = *next + variable.AT(size);
        }
        *next = end;
    }
    if (sums->count && part == 0)
        add_kept_terms(sums, part);
}

void sums_end_part(Sums *sums, int part)
{
    if (!sums->count)
        return;
    team_await(part, &sums->parts_done, part);
    add_kept_terms(sums, part);
    atomic_store_explicit(&sums->parts_done, part + 1, memory_order_release);
}

void sums_end(Sums *sums)
{
    for (int s = 0; s < sums->count; s++)
        sums->call->slots[sums->slots[s]] = sums->totals[s];
    for (int p = 0; sums->count && !sums->is_free && p < sums->parts; p++) {
        sums->call->terms += sums->part[p].terms;
        sums->call->terms_added_singly += sums->part[p].terms_added_singly;
    }
}
