#include "speculate/plan.h"

Plan *plan_idiom(Arena *arena, const Idiom *idiom, G_GNUC_UNUSED const PlanOptions *options)
{
    return NEW(arena, Plan, idiom, "nothing runs this concept yet", NULL, arena_list(arena),
               arena_list(arena));
}

GPtrArray *place_tests(Arena *arena, G_GNUC_UNUSED const Unit *unit, G_GNUC_UNUSED const GPtrArray *plans,
                       G_GNUC_UNUSED const PlanOptions *options)
{
    return arena_list(arena);
}
