/* The plans that a site keeps, and whether they still hold. */
#pragma once

#include "runtime/call.h"

/* plans.c */
Plan *plan_for(Call *call) PRIVATE(plan_for);
void plan_drop_survey(Plan *plan) PRIVATE(plan_drop_survey);
void plan_drop_values(Plan *plan) PRIVATE(plan_drop_values);
bool plan_pack(Call *call) PRIVATE(plan_pack);
void plans_make_room(Site *sites) PRIVATE(plans_make_room);
bool inputs_record(Call *call, Inputs *inputs) PRIVATE(inputs_record); /* whether a change can be seen */
bool inputs_are_unchanged(Call *call, Inputs *inputs) PRIVATE(inputs_are_unchanged);

/* trust.c */
Stamp trust_now(void) PRIVATE(trust_now);
typedef enum { KNOWN_UNTOUCHED, KNOWN_WRITTEN, NOT_KNOWN } Knowledge;
Knowledge trust_knows(Stamp stamp, const Range *ranges, long count) PRIVATE(trust_knows);
void trust_note_write(Range range, void *unused) PRIVATE(trust_note_write);
bool trust_knows_distinct(Range indices, long size, Range *values) PRIVATE(trust_knows_distinct);
