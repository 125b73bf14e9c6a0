/* The `auto` policy for back ends. Where vectors lie ties a solver's loops together, so no loop can be timed
   by itself: the rows that all products get through in a second are compared, at home and away. */
#include "runtime/remote/remote.h"

enum { LEAST_ROWS = 8000, LEAST_FLAT_ROWS = 2000 };

/* In calls of products. The node takes a while to pack its own copy. */
enum { BROKEN_WAIT = 48, WINDOW = 8, MOST_SLOW_WINDOWS = 3, FIRST_STAY = 128, LONGEST_STAY = 1 << 24 };
static const int WARMING[] = {24, 2};
/* Sending out a gather costs little more than packing it would. The others must first show that they last. */
static const int FIRST_WAIT[] = {[AT(no_product)] = 96, [AT(gathers)] = 1, [AT(scatters)] = 192};
static const double STAY_PER_LOSS = 40;

/* A spell is timed in windows, the last of which ends with it. Paces are rows in a second. */
static struct {
    bool is_away, is_trial;
    long calls, length, stay;
    double start;
} spell;

static struct {
    long calls, rows;
    double start, paces[2] /* at home and away */, period;
    int slow_in_a_row;
} window;

static void begin_spell(bool is_away, bool is_trial, long length, double time)
{
    spell.is_away = is_away;
    spell.is_trial = is_trial;
    spell.length = length;
    spell.calls = window.slow_in_a_row = 0;
    spell.start = time;
}

/* What a lost trial has cost, set-up included, is made small by the stay that follows. */
static void end_trial(bool wins, double time)
{
    double loss = (time - spell.start) / window.period - (double)spell.calls,
           stay = wins ? 0 : MAX(4.0 * (double)spell.stay, STAY_PER_LOSS * loss);
    spell.stay = (long)MIN(MAX(stay, FIRST_STAY), LONGEST_STAY);
    begin_spell(wins == spell.is_away, false, spell.stay, time);
}

/* Ranks that come to share their cores wait for each other long, so a stay away may end early. */
static void end_window(double time)
{
    window.paces[spell.is_away] = (double)window.rows / (time - window.start);
    window.period = spell.is_trial ? window.period : (time - window.start) / (double)window.calls;
    bool away_wins = window.paces[1] > CLEARLY * window.paces[0];
    window.slow_in_a_row =
        spell.is_away && CLEARLY * window.paces[1] < window.paces[0] ? window.slow_in_a_row + 1 : 0;
    if (spell.is_trial && spell.calls == spell.length)
        end_trial(away_wins == spell.is_away, time);
    else if (spell.calls == spell.length || window.slow_in_a_row == MOST_SLOW_WINDOWS)
        begin_spell(!spell.is_away, true, WARMING[!spell.is_away] + WINDOW, time);
    window.calls = window.rows = 0;
}

/* Where vectors must come home between products, a gain is too doubtful to judge by one cold call. */
static void prolong_first_spell(const Call *call, Hold hold)
{
    long wait =
        MAX(FIRST_WAIT[call->code->AT(product)], spell.calls && hold != HOLD_UNBROKEN ? BROKEN_WAIT : 0);
    spell.length = MAX(spell.length, wait);
}

bool chooses_away(const Call *call, Hold hold)
{
    if (!call->code->AT(survey))
        return spell.is_away && hold != HOLD_NONE && call->trips >= LEAST_FLAT_ROWS;
    if (call->trips < LEAST_ROWS)
        return false;
    double time = now();
    if (!spell.stay && !spell.is_trial)
        prolong_first_spell(call, hold);
    if (window.calls && (spell.length - spell.calls) % WINDOW == 0)
        end_window(time);
    window.start = window.calls++ ? window.start : time;
    window.rows += call->trips;
    spell.calls++;
    return spell.is_away;
}

void choice_note_failure(void)
{
    if (settings.policy == POLICY_AUTO && spell.is_trial)
        end_trial(false, now());
}
