/* The `auto` policy for dense products, which are timed on both sides on slabs of their own sums. */
#include "runtime/remote/remote.h"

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
    long depth = MAX(LEAST_SLAB_DEPTH, LEAST_SLAB_WORK / MAX(shape->sums, 1));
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
