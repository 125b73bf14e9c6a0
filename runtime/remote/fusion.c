/* A loop without sums owes the program no answer yet, so its orders wait. Where the next loop goes over the
   same rows, both run as one, and its vectors come from memory once. */
#include "runtime/remote/remote.h"

#include <string.h>

static struct {
    Order orders[MAX_PIECES];
    Use uses[MAX_VECTORS];
    int count;
    unsigned flags_raised;
} waiting;

bool orders_flush(void)
{
    if (!waiting.count)
        return false;
    UserState user = user_state();
    Totals totals = {0};
    places->run(waiting.orders, waiting.count, &totals);
    waiting.count = 0;
    waiting.flags_raised |= totals.flags;
    restore_user_state(user);
    return true;
}

unsigned orders_take_flags(void)
{
    unsigned flags = waiting.flags_raised;
    waiting.flags_raised = 0;
    return flags;
}

/* What either writes, the other may reach only in the same row. */
static bool can_share_rows(Use a, Use b)
{
    bool meet = MAX(a.range.begin, b.range.begin) < MIN(a.range.end, b.range.end);
    return !meet || !(a.writes || b.writes) || (!a.is_table && !b.is_table && a.range.begin == b.range.begin);
}

static bool can_follow(const Order *first, const Order *second)
{
    return first->place == second->place && first->length == second->length &&
           first->real_size == second->real_size && !(first->matrix && second->matrix) &&
           first->vector_count + second->vector_count <= MAX_VECTORS &&
           first->step_count + second->step_count <= AT(max_steps);
}

static bool can_join(const Order *orders, int count, const Use *uses)
{
    bool can = count == waiting.count;
    for (int i = 0; can && i < count; i++)
        can = can_follow(&waiting.orders[i], &orders[i]);
    for (int old = 0; can && old < waiting.orders->vector_count; old++)
        for (int v = 0; can && v < orders->vector_count; v++)
            can = can_share_rows(waiting.uses[old], uses[v]);
    return can;
}

static void append(Order *first, const Order *second)
{
    int shift = first->vector_count;
    memcpy(first->vectors + shift, second->vectors, (size_t)second->vector_count * sizeof *first->vectors);
    memcpy(first->data + shift, second->data, (size_t)second->vector_count * sizeof *first->data);
    first->vector_count += second->vector_count;
    for (const __splift_step *step = second->steps; step < second->steps + second->step_count; step++)
        first->steps[first->step_count++] = (__splift_step){step->AT(operation), step->AT(to) + shift,
                                                            step->AT(left) + shift, step->AT(right) + shift};
    first->matrix = first->matrix ? first->matrix : second->matrix;
    first->is_free = second->is_free;
}

void orders_submit(const Order *orders, int count, const Use *uses, Totals *totals)
{
    if (!can_join(orders, count, uses))
        orders_flush();
    memcpy(waiting.uses + (waiting.count ? waiting.orders->vector_count : 0), uses,
           (size_t)orders->vector_count * sizeof *uses);
    for (int i = 0; i < count; i++)
        if (waiting.count)
            append(&waiting.orders[i], &orders[i]);
        else
            waiting.orders[i] = orders[i];
    waiting.count = totals ? 0 : count;
    if (totals)
        places->run(waiting.orders, count, totals);
}
