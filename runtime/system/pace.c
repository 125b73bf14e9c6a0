/* How many threads a job gets: by its size, and by whether the program as a whole is faster with the team.

   Short loops gain from a second thread only if the cores are close and the program's other loops leave each
   thread its data, and no single loop can measure that. So the iterations that all loops get through in a
   second are compared, now and then, with the team and without. */
#include "runtime/system/support.h"

enum { CALLS_PER_SPELL = 256, SETTLING_CALLS = 32, FIRST_WAIT = 4, LONGEST_WAIT = 64 };

/* Longer calls hide the cost of sharing, and would make a trial too dear. */
static const double LONGEST_SPELL = CALLS_PER_SPELL * 40e-6, CLEARLY = 1.05;

static struct {
    long calls, trips;
    double start, usual_pace;
    int spells, wait;
    bool is_alone, is_trial;
} pace;

/* Operations that take about as long as a fork and a join. */
enum { WORK_PER_THREAD = 8000, WORK_PER_FORCED_THREAD = 16 };

int threads_for(long work)
{
    long parts = work / (settings.policy == POLICY_AUTO ? WORK_PER_THREAD : WORK_PER_FORCED_THREAD);
    return parts < 2 ? 1 : (int)MIN(parts, team_size_to_plan_for());
}

int parts_for(long work)
{
    return pace.is_alone == pace.is_trial ? threads_for(work) : 1;
}

static void end_spell(double seconds)
{
    double measured = (double)pace.trips / seconds;
    if (pace.is_trial) {
        bool switches =
            pace.is_alone ? measured * CLEARLY > pace.usual_pace : measured > CLEARLY * pace.usual_pace;
        pace.is_alone ^= switches;
        pace.wait = switches ? 0 : MIN(4 * pace.wait + FIRST_WAIT, LONGEST_WAIT);
        pace.is_trial = false;
        pace.spells = 0;
        pace.usual_pace = 0;
        return;
    }
    pace.usual_pace = pace.spells % 2 ? MAX(pace.usual_pace, measured) : measured;
    pace.is_trial = ++pace.spells >= FIRST_WAIT + pace.wait && (seconds < LONGEST_SPELL || pace.is_alone);
}

void pace_note_call(long trips)
{
    pace.trips += trips;
    if (++pace.calls == SETTLING_CALLS) {
        pace.start = now();
        pace.trips = 0;
    } else if (pace.calls == SETTLING_CALLS + CALLS_PER_SPELL) {
        end_spell(now() - pace.start);
        pace.calls = 0;
    }
}
