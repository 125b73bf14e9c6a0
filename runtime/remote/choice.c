/* The `auto` policy for back ends. Where vectors lie ties a solver's loops together, so no loop can be timed
   by itself: the rows that all products get through in a second are compared, at home and away. */
#include "runtime/modes.h"
#include "runtime/remote/remote.h"

enum { LEAST_ROWS = 8000, LEAST_FLAT_ROWS = 2000 };

/* In calls of products. The node takes a while to pack its own copy. */
enum { FIRST_TIMED = 1, UNHELD_WAIT = 16, TIMED = 8, FIRST_STAY = 128, LONGEST_STAY = 1 << 24 };
static const int WARMING[] = {24, 2};
static const double CLEARLY = 1.05, STAY_PER_LOSS = 40;

/* A spell ends with some timed calls. */
static struct {
    bool is_away, is_trial;
    long calls, length, timed, stay, rows;
    double spell_start, start;
    double usual_pace, usual_period;
} spell = {.length = FIRST_TIMED, .timed = FIRST_TIMED};

static void begin_spell(bool is_away, bool is_trial, long length)
{
    spell.is_away = is_away;
    spell.is_trial = is_trial;
    spell.length = length;
    spell.timed = TIMED;
    spell.calls = 0;
}

/* What a lost trial has cost, set-up included, is made small by the stay that follows. */
static void end_trial(bool wins, double time)
{
    double loss = (time - spell.spell_start) / spell.usual_period - (double)spell.calls;
    spell.stay =
        wins ? FIRST_STAY : (long)MIN(MAX(4.0 * (double)spell.stay, STAY_PER_LOSS * loss), LONGEST_STAY);
    spell.stay = MAX(spell.stay, FIRST_STAY);
    begin_spell(wins == spell.is_away, false, spell.stay);
}

static void end_spell(double time)
{
    double pace = (double)spell.rows / (time - spell.start);
    if (spell.is_trial) {
        end_trial(spell.is_away ? pace > CLEARLY * spell.usual_pace : CLEARLY * pace > spell.usual_pace,
                  time);
        return;
    }
    spell.usual_pace = pace;
    spell.usual_period = (time - spell.start) / (double)spell.timed;
    spell.spell_start = time;
    begin_spell(!spell.is_away, true, WARMING[!spell.is_away] + TIMED);
}

bool chooses_away(const Call *call, bool holds)
{
    static long unheld_calls;
    if (!call->code->AT(survey))
        return spell.is_away && holds && call->trips >= LEAST_FLAT_ROWS;
    if (call->trips < LEAST_ROWS || (!holds && ++unheld_calls < UNHELD_WAIT))
        return false;
    double time = now();
    if (spell.calls == spell.length)
        end_spell(time);
    if (spell.calls++ == spell.length - spell.timed) {
        spell.start = time;
        spell.rows = 0;
    }
    spell.rows += call->trips;
    return spell.is_away;
}

void choice_note_failure(void)
{
    if (settings.policy == POLICY_AUTO && spell.is_trial)
        end_trial(false, now());
}

/* In multiplications. Only a long sum, or many products, can pay for timing a slab of it on both sides. */
enum { LEAST_SLAB_WORK = 1 << 26, LEAST_SLAB_DEPTH = 256, SLABS_PER_TRIAL = 24, REMEMBERED_SHAPES = 8 };

typedef struct {
    long height, width, sums;
    double work;
    int trials;
    double seconds[2]; /* for each k, at home and away */
} Shape;

static Shape *shape_of(const Multiplication *product)
{
    static Shape shapes[REMEMBERED_SHAPES];
    static int next;
    Shape wanted = {product->i.end, product->j.end, sums_in(product)};
    for (Shape *shape = shapes; shape < shapes + REMEMBERED_SHAPES; shape++)
        if (shape->height == wanted.height && shape->width == wanted.width && shape->sums == wanted.sums)
            return shape;
    shapes[next = (next + 1) % REMEMBERED_SHAPES] = wanted;
    return &shapes[next];
}

/* Narrows `k` to the slab that is to run next, and tells where. The first two slabs only warm each side. */
static bool choose_slab(Shape *shape, Multiplication *product, bool *is_trial)
{
    enum { TRIALS = 4 };
    long depth = MAX(LEAST_SLAB_DEPTH, LEAST_SLAB_WORK / shape->sums);
    *is_trial = shape->trials < TRIALS && shape->work >= SLABS_PER_TRIAL * (double)(depth * shape->sums);
    if (*is_trial)
        product->k.end = MIN(product->k.end, product->k.begin + depth);
    return *is_trial ? shape->trials % 2
                     : shape->trials == TRIALS && CLEARLY * shape->seconds[1] < shape->seconds[0];
}

void multiply_where_faster(Call *call, Multiplication *product, void (*at_home)(void *context), void *context)
{
    UserState user = user_state();
    Range all = product->k;
    Shape *shape = shape_of(product);
    bool has_left = false;
    shape->work += (double)shape->sums * (double)bytes_in(all);
    for (long at = all.begin; at < all.end; at = product->k.end) {
        bool is_trial = false;
        product->k = (Range){at, all.end};
        bool goes = settings.policy != POLICY_AUTO || choose_slab(shape, product, &is_trial);
        Totals totals = {0};
        double start = now();
        bool is_done = goes && multiply_away(call, product, &totals);
        user.sse |= totals.flags;
        has_left |= is_done;
        if (!is_done) {
            restore_user_state(user);
            at_home(context);
            user = user_state();
        }
        if (is_trial)
            shape->seconds[shape->trials++ % 2] =
                goes && !is_done ? __builtin_inf() : (now() - start) / (double)bytes_in(product->k);
    }
    product->k = all;
    call->site->statistics.away += has_left;
    restore_user_state(user);
}
