#include "rewriter/rewrite.h"

Rewrite *rewrite_plans(Arena *arena, G_GNUC_UNUSED const GPtrArray *plans,
                       G_GNUC_UNUSED const GPtrArray *notes)
{
    return NEW(arena, Rewrite, "", "", arena_list(arena));
}
