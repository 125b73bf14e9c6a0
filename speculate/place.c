#include "speculate/plan.h"

GPtrArray *place_tests(Arena *arena, G_GNUC_UNUSED const Unit *unit, G_GNUC_UNUSED const GPtrArray *plans,
                       G_GNUC_UNUSED const PlanOptions *options)
{
    return arena_list(arena);
}
