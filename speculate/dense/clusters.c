/* Plans a nest by its clusters: each thread walks the loops, and runs the iterations of its own clusters. */
#include "speculate/dense/clusters.h"

#include "recognizer/libc.h"

#include <string.h>

/* Where clusters have no end, threads take turns at blocks of them. Clusters that alternate sooner, or in the
 * innermost loop, pay only if an iteration is heavy. */
enum {
    TURN = 128,
    MOST_OWNERS = 1 << 26,
    HEAVY_WEIGHT = 12,
    LARGEST_MULTIPLE = 3,
    LEAST_TRIPS = 8,
    LEAST_FLAT_TRIPS = 2000
};

typedef struct {
    Clusters *clusters;
    Dense *dense;
    int weight;
} Survey;

static bool is_unreadable(const Expr *expr, void *context)
{
    Survey *survey = context;
    bool is_call = expr->kind == EX_MATH && strcmp(libc_math_family(expr->text), "fabs") != 0;
    survey->weight += is_call                         ? HEAVY_WEIGHT
                      : !type_is_floating(expr->type) ? 0
                      : expr->op == OP_DIV            ? 4
                                                      : expr->kind == EX_BINARY;
    return expr->kind == EX_LOAD && expr->type != TYPE_PTR &&
           expr_uses_any(expr, survey->dense->model->assigned) &&
           !add_reference(survey->clusters, survey->dense, (Expr *)expr, false);
}

/* Every variable must be set in the iteration that reads it, or before the loops that it does not change in.
 */
static bool carries_nothing(const Model *model, Step *list, GPtrArray *set)
{
    FOR_STEPS(step, list)
    {
        const Expr *read[] = {step->value, step_is_store(step) ? step->target : NULL,
                              step->bounds ? least_of(model->arena, step->bounds) : NULL};
        for (size_t i = 0; i < G_N_ELEMENTS(read); i++) {
            const GPtrArray *vars = changing_variables(model, read[i]);
            FOR_ITEMS (const Var, var, vars)
                if (!list_has(set, var))
                    return false;
        }
        FOR_ITEMS (const Step, inner, model->steps)
            if (step->kind == ST_LOOP && inner->target && inner->target->var && step_holds(step, inner))
                g_ptr_array_remove(set, inner->target->var);
        if (step->target && step->target->var)
            list_add_once(set, step->target->var);
        g_autoptr(GPtrArray) in_body = g_ptr_array_copy(set, NULL, NULL),
                             in_other = g_ptr_array_copy(set, NULL, NULL);
        if (!carries_nothing(model, step->body, in_body) || !carries_nothing(model, step->other, in_other))
            return false;
        FOR_ITEMS (const Var, var, in_body)
            if (list_has(in_other, var))
                list_add_once(set, var);
    }
    return true;
}

static bool find_loops(Clusters *clusters, const Model *model)
{
    FOR_ITEMS (Step, step, model->steps) {
        if (step->kind != ST_LOOP)
            continue;
        if (clusters->depth == MAX_RANK || step->stride != 1 ||
            step->parent != (clusters->depth ? clusters->loops[clusters->depth - 1] : NULL))
            return false;
        clusters->loops[clusters->depth++] = step;
    }
    return true;
}

static bool survey_steps(Survey *survey)
{
    const Model *model = survey->dense->model;
    Clusters *clusters = survey->clusters;
    g_autoptr(GPtrArray) set = g_ptr_array_new();
    if (!find_loops(clusters, model) || !carries_nothing(model, model->first, set))
        return false;
    FOR_ITEMS (const Step, step, model->steps) {
        bool is_inside = step_depth(step) == clusters->depth;
        if (step_is_store(step) && (!is_inside || !type_is_floating(step->target->type) ||
                                    !add_reference(clusters, survey->dense, step->target, true)))
            return false;
        if (is_inside ? expr_find(step->value, is_unreadable, survey) != NULL : has_real(step->value))
            return false;
    }
    return true;
}

/* Looks for the simplest sum of the outermost counters that every dependence leaves alone, modulo something.
 */
static void choose_owners(const Clusters *clusters, Dense *dense)
{
    enum { CHOICES = 2 * LARGEST_MULTIPLE + 1 };
    Arena *arena = dense->model->arena;
    for (int choice = 1; choice < CHOICES * CHOICES * CHOICES; choice++) {
        int64_t multiples[MAX_RANK] = {0}, modulus = 0, shared = 0;
        int level = 0;
        for (int loop = 0, rest = choice; rest; level = loop++, rest /= CHOICES)
            shared = common_divisor(shared, multiples[loop] = (rest % CHOICES + LARGEST_MULTIPLE) % CHOICES -
                                                              LARGEST_MULTIPLE);
        for (int k = 0; k < clusters->dependences.rank; k++) {
            const int64_t *distance = clusters->dependences.basis[k];
            modulus = common_divisor(modulus, multiples[0] * distance[0] + multiples[1] * distance[1] +
                                                  multiples[2] * distance[2]);
        }
        if (level >= clusters->depth || shared != 1 || modulus == 1 || modulus > MOST_OWNERS)
            continue;
        dense->split = clusters->loops[level];
        dense->owner_count = modulus ? modulus : TURN;
        dense->owner = expr_int(arena, TYPE_I64, 0);
        for (int loop = 0; loop <= level; loop++)
            dense->owner = expr_binary(arena, OP_ADD, TYPE_I64, dense->owner,
                                       expr_binary(arena, OP_MUL, TYPE_I64,
                                                   wide_sum(arena, clusters->loops[loop]->target, 0),
                                                   expr_int(arena, TYPE_I64, multiples[loop])));
        return;
    }
}

static Expr *extreme_subscript(const Dense *dense, const Reference *reference, int s, int depth, bool is_last)
{
    Arena *arena = dense->model->arena;
    Expr *sum = expr_int(arena, TYPE_I64, reference->offset[s] + is_last);
    for (int loop = 0; loop < depth; loop++) {
        int64_t factor = reference->factor[s][loop];
        Expr *counter =
            (factor > 0) == is_last ? wide_sum(arena, dense->range[loop].end, -1) : dense->range[loop].begin;
        if (factor)
            sum =
                expr_binary(arena, OP_ADD, TYPE_I64, sum,
                            expr_binary(arena, OP_MUL, TYPE_I64, counter, expr_int(arena, TYPE_I64, factor)));
    }
    return sum;
}

/* References that differ only in their offsets come to one form, which keeps the text short. */
static void widen(Arena *arena, Expr **bound, Expr *other, Op beyond)
{
    int64_t difference;
    if (*bound && !differ_by_constant(other, *bound, &difference))
        *bound = expr_select(arena, expr_binary(arena, beyond, TYPE_I32, other, *bound), other, *bound);
    else if (!*bound || (difference > 0) == (beyond == OP_GT))
        *bound = other;
}

/* The box around all the subscripts of one array. */
static bool add_box(const Clusters *clusters, Dense *dense, const Reference *first)
{
    enum { LARGEST_FORM = 400 };
    Arena *arena = dense->model->arena;
    Interval *box = arena_alloc(arena, 2 * sizeof *box);
    int class = __splift_input_line;
    FOR_ITEMS (const Reference, reference, clusters->references) {
        for (int s = 0; s < 2 && reference->array == first->array; s++) {
            widen(arena, &box[s].begin, extreme_subscript(dense, reference, s, clusters->depth, false),
                  OP_LT);
            widen(arena, &box[s].end, extreme_subscript(dense, reference, s, clusters->depth, true), OP_GT);
            class = reference->writes ? __splift_result_line : class;
            if (box[s].begin->size + box[s].end->size > LARGEST_FORM)
                return false;
        }
    }
    g_ptr_array_add(dense->footprints, NEW(arena, Footprint, first->element, class, box));
    return true;
}

static bool can_locate_all(Dense *dense)
{
    FOR_ITEMS (const Step, step, dense->model->steps) {
        Expr *parts[] = {step->value,
                         step->bounds ? least_of(dense->model->arena, step->bounds) : step->target};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            if (parts[i] && (!step->parent || step->parent->kind == ST_LOOP))
                g_ptr_array_add(dense->certain, parts[i]);
            if (!can_locate(dense, parts[i]))
                return false;
        }
    }
    return true;
}

static bool add_footprints(const Clusters *clusters, Dense *dense)
{
    const Model *model = dense->model;
    for (int loop = 0; loop < INDEX_COUNT; loop++) {
        const Step *step = loop < clusters->depth ? clusters->loops[loop] : NULL;
        Interval *range = &dense->range[loop];
        range->begin = step ? wide_sum(model->arena, step->value, 0) : expr_int(model->arena, TYPE_I64, 0);
        range->end = step ? least_of(model->arena, step->bounds) : expr_int(model->arena, TYPE_I64, 1);
        dense->nesting[loop] = loop;
        if (expr_uses_any(range->begin, model->assigned) || expr_uses_any(range->end, model->assigned))
            return false;
    }
    for (guint i = 0; i < clusters->references->len; i++) {
        const Reference *reference = clusters->references->pdata[i];
        if (reference->array == (int)i && !add_box(clusters, dense, reference))
            return false;
    }
    add_fixed_inputs(dense);
    return can_locate_all(dense);
}

/* As in a sweep down the columns of an array. */
static bool has_free_innermost_loop(const Clusters *clusters)
{
    for (int k = 0; k < clusters->dependences.rank; k++)
        if (clusters->dependences.basis[k][clusters->depth - 1])
            return false;
    return true;
}

static bool plan_execution(const Survey *survey)
{
    const Clusters *clusters = survey->clusters;
    Dense *dense = survey->dense;
    Kernel *kernel = dense->model->kernel;
    if (clusters->conflict[0]) {
        const Expr *write = clusters->conflict[0]->place, *other = clusters->conflict[1]->place;
        return refuse(kernel, other->span, "its dependences on %s join all iterations into one cluster",
                      write->array ? write->array : "an array");
    }
    choose_owners(clusters, dense);
    const Step *innermost = clusters->loops[clusters->depth - 1];
    bool is_fine = dense->split == innermost || dense->owner_count < TURN;
    dense->options = __splift_in_clusters;
    if (!dense->split || (is_fine && survey->weight < HEAVY_WEIGHT)) {
        if (!has_free_innermost_loop(clusters))
            return refuse(kernel, (Span){0}, "its clusters interleave too finely for so little work");
        dense->split = innermost;
        dense->options |= __splift_in_strips;
    }
    dense->real = TYPE_F64;
    dense->least_trips = clusters->depth == 1 ? LEAST_FLAT_TRIPS : LEAST_TRIPS;
    return (add_footprints(clusters, dense) && dense_complete(dense)) ||
           refuse(kernel, (Span){0}, "what it touches, or leaves in its variables, cannot be told ahead");
}

Kernel *clusters_kernel(Arena *arena, Plan *plan)
{
    Kernel *kernel = kernel_new(arena, plan->idiom->function, plan->idiom->loop);
    Survey survey = {NEW(arena, Clusters, .references = arena_list(arena)),
                     dense_new(kernel, plan->idiom->loop)};
    if (!survey.dense || !survey_steps(&survey)) {
        refuse(kernel, (Span){0}, "it is no perfect nest with affine subscripts and private variables");
        return kernel;
    }
    find_clusters(survey.clusters);
    plan->clusters = survey.clusters;
    plan_execution(&survey);
    return kernel;
}
