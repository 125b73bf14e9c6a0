/* Shares a product's panels among the threads, by costs that measuring corrects. */
#include "runtime/packed/run.h"

enum { TIMED_CALLS = 3, CORRECTIONS = 3, CALLS_BETWEEN_CORRECTIONS = 240 };
static const double UNEVEN = 1.08;

double start_of_timing(const Run *run)
{
    return run->is_timed ? now() : 0;
}

void note_time(const Run *run, int part, double start)
{
    double *least = &run->product->seconds[part], seconds = start_of_timing(run) - start;
    if (run->is_timed && (*least == 0 || seconds < *least))
        *least = seconds;
}

/* Entries whose operands lie far apart cost several times what others do, which only measuring shows. */
static void correct_costs(const Run *run)
{
    Product *product = run->product;
    Panel *panels = product->panels;
    double seconds = 0, longest = 0, corrected = 0;
    long total = panels[product->panel_count].cost_before, before = 0;
    for (int part = 0; part < run->parts; part++) {
        seconds += product->seconds[part];
        longest = MAX(longest, product->seconds[part]);
    }
    for (int part = 0; part < run->parts && longest * run->parts > UNEVEN * seconds; part++) {
        long first = before, cost = panels[run->bounds[part + 1]].cost_before - first;
        double share = (double)total * product->seconds[part] / seconds;
        if (run->bounds[part] == run->bounds[part + 1])
            continue;
        before += cost;
        for (long number = run->bounds[part] + 1; number <= run->bounds[part + 1]; number++)
            panels[number].cost_before =
                (long)(corrected +
                       share * (double)(panels[number].cost_before - first) / (double)MAX(cost, 1));
        corrected += share;
    }
    memset(product->seconds, 0, sizeof product->seconds);
}

static void divide_panels(Run *run)
{
    const Panel *panels = run->product->panels;
    long count = run->product->panel_count, total = panels[count].cost_before, at = 0;
    run->parts = parts_for(total / 2);
    for (int part = 0; part < run->parts; part++) {
        while (at < count &&
               (panels[at].cost_before + panels[at + 1].cost_before) / 2 < total * part / run->parts)
            at++;
        run->bounds[part] = at;
    }
    run->bounds[run->parts] = count;
}

void balance_begin(Run *run)
{
    divide_panels(run);
    run->is_timed = run->parts > 1 && run->call->plan->schedule.kind != SCHEDULE_LEVELS &&
                    run->product->calls++ % CALLS_BETWEEN_CORRECTIONS < (long)CORRECTIONS * TIMED_CALLS;
}

void balance_end(const Run *run)
{
    if (!run->is_timed || run->product->calls % TIMED_CALLS)
        return;
    UserState user = user_state();
    correct_costs(run);
    restore_user_state(user);
}
