/* Runs a packed product in the way of its kind. */
#include "runtime/packed/packed.h"
#include "runtime/packed/run.h"

#include <xmmintrin.h>

static void begin(Run *run, Call *call, Product *product)
{
    run->call = call;
    run->product = product;
    run->kernels = kernels_for(call->code->AT(real_size));
    run->operand = (const char *)product_base(call, AT(operand)) + product->operand_offset;
    run->skips_rows = false;
    balance_begin(run);
}

static void end(const Run *run)
{
    balance_end(run);
    if (run->product->flags_raised)
        _mm_setcsr(_mm_getcsr() | run->product->flags_raised);
}

/* It needs no memory, and so cannot fail. */
static void run_mirror(Call *call, Product *mirror)
{
    Run run;
    begin(&run, call, mirror);
    run_scatter(&run);
    end(&run);
}

static bool run_gather_and_mirror(Run *run)
{
    Product *mirror = run->product->mirror;
    if (!prepare_gather(run))
        return false;
    if (mirror && mirror->runs_first)
        run_mirror(run->call, mirror);
    run_gather(run);
    if (mirror && !mirror->runs_first)
        run_mirror(run->call, mirror);
    return true;
}

static bool run_by_kind(Run *run)
{
    switch (run->product->kind) {
    case PRODUCT_GATHER: return run_gather_and_mirror(run);
    case PRODUCT_GATHER_BY_LEVELS: return run_gather_by_levels(run);
    case PRODUCT_SCATTER:
    case PRODUCT_MIRROR: return run_scatter(run);
    default: return sweep_run(run->call, run->operand);
    }
}

bool run_product(Call *call)
{
    Run run;
    begin(&run, call, call->plan->product);
    if (!run_by_kind(&run))
        return false;
    end(&run);
    call->site->statistics.packed++;
    return true;
}
