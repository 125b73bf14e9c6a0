/* A loop's running sums. The body only writes their terms out, piece by piece. A rough sum passes from each
   piece to the next, so that all can rehearse their terms at once. The true sum follows, in the original
   order, and has little left to do. */
#include "runtime/schedule/schedule.h"
#include "runtime/simd/kernels.h"

#include <string.h>

typedef struct {
    char *begin, *estimated, *next;
    Rehearsal *rehearsal;
    double rough; /* of the terms up to `estimated` */
} Terms;

/* A line that one thread writes and another reads costs as much as a thousand terms. So the caller writes
   only the batons, and the rest when it has changed. */
typedef struct {
    _Alignas(64) Terms of[MAX_SUMS];
    bool has_begun;
} Part;

/* Passes from piece to piece. */
typedef struct {
    _Alignas(64) atomic_long pieces;
    double sums[MAX_SUMS]; /* or the bits of a float or an integer */
} Baton;

typedef struct {
    int count, parts;
    int manner; /* the traits that say how extremes compete */
    int sizes[MAX_SUMS];
    enum {
        INTEGER,
        MAXIMUM,
        MINIMUM,
        FREE /* each collection is one subtotal */,
        PLAIN,
        REHEARSED
    } kinds[MAX_SUMS];
} Form;

struct Sums {
    Form form;
    Buffer space[MAX_PARTS];
    Part part[MAX_PARTS];
    Baton rough, exact;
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

static void add_integers(void *sum, const char *terms, const char *end)
{
    unsigned long total, term;
    memcpy(&total, sum, sizeof total);
    for (; terms < end; terms += sizeof term, total += term)
        memcpy(&term, terms, sizeof term);
    memcpy(sum, &total, sizeof total);
}

static void add_reals(void *sum, int size, const char *terms, const char *end)
{
    const Kernels *kernels = kernels_for(size);
    (modes_are_default() ? kernels->add_in_order : kernels->add_singly)(sum, terms, (end - terms) / size);
}

static inline double real_at(const char *place, int size)
{
    Slot real;
    memcpy(&real, place, (size_t)size);
    return size == sizeof(double) ? real.AT(as_f64) : real.AT(as_f32);
}

static inline void compete_as(int size, void *best, bool is_maximum, int traits, const char *terms,
                              const char *end)
{
    const char *winner = best;
    double held = is_maximum ? real_at(best, size) : -real_at(best, size);
    for (; terms < end; terms += size) {
        double term = is_maximum ? real_at(terms, size) : -real_at(terms, size);
        if (__builtin_expect(__builtin_isless(term, held), true))
            continue;
        if (__builtin_isunordered(term, held) ? traits & AT(takes_nans)
                                              : term != held || traits & AT(takes_equals)) {
            held = term;
            winner = terms;
        }
    }
    memmove(best, winner, (size_t)size);
}

static void let_compete(void *best, int size, bool is_maximum, int traits, const char *terms, const char *end)
{
    if (size == sizeof(double))
        compete_as(sizeof(double), best, is_maximum, traits, terms, end);
    else
        compete_as(sizeof(float), best, is_maximum, traits, terms, end);
}

void sum_add(const Code *code, int slot, Slot *sum, const void *terms, const void *end)
{
    __splift_variable variable = code->AT(variables)[slot];
    if (variable.AT(flags) & (AT(maximum) | AT(minimum)))
        let_compete(sum, variable.AT(size), variable.AT(flags) & AT(maximum), code->AT(traits), terms, end);
    else if (variable.AT(flags) & AT(real))
        add_reals(sum, variable.AT(size), terms, end);
    else
        add_integers(sum, terms, end);
}

static const size_t BATCH_BYTES = BATCH * sizeof(double) + sizeof(Rehearsal);

Sums *sums_begin(Call *call, int parts, const long *work, long most_at_once)
{
    static Sums none;
    Sums *sums = &running;
    int slots[MAX_SUMS];
    Form form = {sum_slots(call->code, slots), parts,
                 call->code->AT(traits) & (AT(takes_equals) | AT(takes_nans))};
    if (!form.count)
        return &none;
    for (int s = 0; s < form.count; s++) {
        __splift_variable variable = call->code->AT(variables)[slots[s]];
        form.sizes[s] = variable.AT(size);
        form.kinds[s] = !(variable.AT(flags) & AT(real))                   ? INTEGER
                        : variable.AT(flags) & AT(maximum)                 ? MAXIMUM
                        : variable.AT(flags) & AT(minimum)                 ? MINIMUM
                        : has_trait(call, AT(reassociates)) && !call->plan ? FREE
                        : parts > 1 && modes_are_default()                 ? REHEARSED
                                                                           : PLAIN;
        memcpy(&sums->rough.sums[s], &call->slots[slots[s]], sizeof(double));
        memcpy(&sums->exact.sums[s], &call->slots[slots[s]], sizeof(double));
    }
    if (memcmp(&sums->form, &form, sizeof form) != 0)
        sums->form = form;
    atomic_store_explicit(&sums->rough.pieces, 0, memory_order_relaxed);
    atomic_store_explicit(&sums->exact.pieces, 0, memory_order_relaxed);
    for (int p = 0; p < parts; p++) {
        long batches = (parts > 1 ? work[p] : most_at_once) * call->code->AT(term_count) / BATCH + 2;
        if (!buffer_reserve(&sums->space[p], (size_t)(batches * form.count) * BATCH_BYTES))
            return NULL;
    }
    return sums;
}

static Part *begun_part(Sums *sums, int number)
{
    Part *part = &sums->part[number];
    for (int s = 0; s < sums->form.count && !part->has_begun; s++) {
        size_t batches = sums->space[number].bytes / BATCH_BYTES / (size_t)sums->form.count;
        char *space = (char *)sums->space[number].memory + (size_t)s * batches * BATCH_BYTES;
        part->of[s] = (Terms){space, space, space, (Rehearsal *)(space + batches * BATCH * sizeof(double))};
    }
    part->has_begun = true;
    return part;
}

void sums_prepare(Sums *sums, int part, Job *job)
{
    for (int s = 0; s < sums->form.count; s++)
        job->AT(terms)[s] = begun_part(sums, part)->of[s].next;
}

/* In whole batches until the piece ends, while they are in the first-level cache. */
static void estimate(Terms *terms, int size, long unit)
{
    long count = (terms->next - terms->estimated) / size / unit * unit;
    if (count)
        kernels_for(size)->estimate(&terms->rough, terms->estimated, count,
                                    terms->rehearsal + (terms->estimated - terms->begin) / size / BATCH);
    terms->estimated += count * size;
}

static void add_kept_terms(Sums *sums, Part *part)
{
    Baton *exact = &sums->exact;
    for (int s = 0; s < sums->form.count; s++) {
        const Terms *terms = &part->of[s];
        int size = sums->form.sizes[s];
        long count = (terms->next - terms->begin) / size;
        if (sums->form.kinds[s] == INTEGER)
            add_integers(&exact->sums[s], terms->begin, terms->next);
        else if (sums->form.kinds[s] < FREE)
            let_compete(&exact->sums[s], size, sums->form.kinds[s] == MAXIMUM, sums->form.manner,
                        terms->begin, terms->next);
        else if (sums->form.kinds[s] == REHEARSED)
            kernels_for(size)->add_rehearsed(&exact->sums[s], terms->begin, count, terms->rehearsal);
        else
            add_reals(&exact->sums[s], size, terms->begin, terms->next);
    }
    part->has_begun = false;
}

/* Leaves one term for all those from `from` on, where their order is free. */
static char *condense(const Form *form, int s, char *from, char *end)
{
    if ((form->kinds[s] != FREE && form->kinds[s] != INTEGER) || from == end)
        return end;
    if (form->kinds[s] == FREE)
        kernels_for(form->sizes[s])->add_freely(from, (end - from) / form->sizes[s]);
    else
        add_integers(from, from + form->sizes[s], end);
    return from + form->sizes[s];
}

void sums_collect(Sums *sums, int part, const Job *job)
{
    for (int s = 0; s < sums->form.count; s++) {
        Terms *terms = &sums->part[part].of[s];
        terms->next = condense(&sums->form, s, terms->next, job->AT(terms)[s]);
        if (sums->form.kinds[s] == REHEARSED)
            estimate(terms, sums->form.sizes[s], BATCH);
    }
    if (sums->form.parts == 1)
        add_kept_terms(sums, &sums->part[part]);
}

static void rehearse(Sums *sums, Part *part, long piece, int earlier_parts)
{
    const Form *form = &sums->form;
    double starts[MAX_SUMS];
    for (int s = 0; s < form->count; s++)
        if (form->kinds[s] == REHEARSED)
            estimate(&part->of[s], form->sizes[s], 1);
    team_await(earlier_parts, &sums->rough.pieces, piece);
    memcpy(starts, sums->rough.sums, (size_t)form->count * sizeof *starts);
    for (int s = 0; s < form->count; s++)
        if (form->kinds[s] == REHEARSED)
            kernels_for(form->sizes[s])->estimate(&sums->rough.sums[s], &part->of[s].rough, 1, NULL);
    atomic_store_explicit(&sums->rough.pieces, piece + 1, memory_order_release);
    for (int s = 0; s < form->count; s++) {
        const Terms *terms = &part->of[s];
        if (form->kinds[s] == REHEARSED)
            kernels_for(form->sizes[s])
                ->rehearse(&starts[s], terms->begin, (terms->next - terms->begin) / form->sizes[s],
                           terms->rehearsal);
    }
}

static void end_piece(Sums *sums, int part, long piece, int earlier_parts)
{
    if (sums->form.parts < 2)
        return;
    rehearse(sums, begun_part(sums, part), piece, earlier_parts);
    team_await(0, &sums->exact.pieces, piece);
    add_kept_terms(sums, &sums->part[part]);
    atomic_store_explicit(&sums->exact.pieces, piece + 1, memory_order_release);
}

void sums_end_part(Sums *sums, int part)
{
    end_piece(sums, part, part, part);
}

void sums_end_piece(Sums *sums, int part, long piece)
{
    end_piece(sums, part, piece, 0);
}

void sums_end(const Sums *sums, Call *call)
{
    int slots[MAX_SUMS];
    for (int s = sums->form.count ? sum_slots(call->code, slots) : 0; s-- > 0;)
        memcpy(&call->slots[slots[s]], &sums->exact.sums[s], sizeof(double));
}
