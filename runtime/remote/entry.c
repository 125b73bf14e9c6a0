/* The way into a back end, and the rule for when vectors may stay away from the host. */
#include "runtime/remote/remote.h"
#include "runtime/system/workers.h"

#include <pthread.h>

static _Thread_local struct {
    bool is_served, is_visiting, holds, has_settled;
    bool has_sought_callbacks; /* since the hold last paused */
    bool has_callbacks;
    /* The call that is being made. A signal's handler may come between with another. */
    const Code *code;
    const Formula *formula;
} thread;

/* Another thread may end the program, and with it the places. */
static pthread_mutex_t lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;

/* Automatic arrays end without notice, so they never stay away. AddressSanitizer keeps them elsewhere. */
static Range stack;
extern void address_sanitizer(void) __asm__("__asan_init") __attribute__((weak));

typedef struct {
    bool is_nested, defers_signals;
    sigset_t signals;
    int cancellation;
} Visit;

/* Neither a handler nor a cancellation may leave an exchange half done. */
static void begin_visit(Visit *visit)
{
    visit->is_nested = thread.is_visiting;
    if (visit->is_nested)
        return;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &visit->cancellation);
    visit->defers_signals = thread.has_callbacks || program_catches_signals(now());
    if (visit->defers_signals)
        block_signals(&visit->signals);
    pthread_mutex_lock(&lock);
    thread.is_visiting = true;
}

static void end_visit(const Visit *visit)
{
    if (visit->is_nested)
        return;
    thread.is_visiting = false;
    pthread_mutex_unlock(&lock);
    if (visit->defers_signals)
        pthread_sigmask(SIG_SETMASK, &visit->signals, NULL);
    pthread_setcancelstate(visit->cancellation, NULL);
}

/* Without a range, everything. */
static void bring_home(const Range *range, bool writes)
{
    if (!thread.is_served || (range ? !residency_meets(*range) : residency_is_empty()))
        return;
    UserState user = user_state();
    Visit visit;
    begin_visit(&visit);
    if (range)
        residency_fetch(*range, writes);
    else
        residency_settle();
    end_visit(&visit);
    user.sse |= visit.is_nested ? 0 : orders_take_flags();
    restore_user_state(user);
}

void __splift_settle(void)
{
    thread.has_settled = true;
    bring_home(NULL, true);
}

void __splift_will_touch(long address, long size)
{
    bring_home(&(Range){address, address + size}, true);
}

long __splift_current(long address, long size)
{
    bring_home(&(Range){address, address + size}, false);
    return address;
}

int __splift_hold(int holds)
{
    bool held = thread.holds;
    long frame = (long)__builtin_frame_address(0);
    thread.holds = holds && !address_sanitizer && stack.begin <= frame && frame < stack.end;
    thread.has_sought_callbacks &= held;
    if (!thread.holds)
        __splift_settle();
    return held;
}

void __splift_restore(const int *held)
{
    __splift_hold(*held);
}

int __splift_run_formula(__splift_site *site, Slot *slots, const Formula *formula)
{
    thread.code = site->AT(loop);
    thread.formula = formula;
    int answer = __splift_run(site, slots);
    thread.code = NULL;
    return answer;
}

static bool can_serve(void)
{
    return thread.is_served && settings.policy != POLICY_ORIGINAL && traps_are_masked() &&
           modes_are_default();
}

/* A callback may read anything at any time. The search takes too long to make while all is at home. */
static bool may_stay_away(void)
{
    if (!thread.has_sought_callbacks && !residency_is_empty()) {
        thread.has_sought_callbacks = true;
        thread.has_callbacks = program_may_be_called_back();
    }
    return !thread.has_callbacks;
}

/* The program may have raised its limit. */
static Range stack_in_use(void)
{
    return (Range){MIN(stack.begin, (long)__builtin_frame_address(0)), stack.end};
}

static bool run(Call *call, Slot *slots)
{
    const Formula *formula = thread.code == call->code ? thread.formula : NULL;
    if (!formula || !can_serve()) {
        __splift_settle();
        return false;
    }
    if (settings.policy == POLICY_AUTO &&
        (!places->may_gain || (!call->code->AT(survey) && residency_is_empty())))
        return false;
    UserState before = call->user;
    Visit visit;
    begin_visit(&visit);
    Hold hold = !thread.holds || visit.defers_signals ? HOLD_NONE
                : thread.has_settled                  ? HOLD_BROKEN
                                                      : HOLD_UNBROKEN;
    bool is_done = run_away(call, formula, slots, hold);
    thread.has_settled &= !call->code->AT(survey);
    if (hold != HOLD_NONE && may_stay_away())
        residency_fetch(stack_in_use(), true);
    else
        residency_settle();
    end_visit(&visit);
    call->plan = NULL;
    call->user = is_done ? call->user : before;
    call->user.sse |= orders_take_flags();
    if (!is_done)
        restore_user_state(call->user);
    return is_done;
}

static void multiply(Call *call, Multiplication *product, void (*at_home)(void *context), void *context)
{
    if (!can_serve() || (settings.policy == POLICY_AUTO && !places->may_gain)) {
        at_home(context);
        return;
    }
    Visit visit;
    begin_visit(&visit);
    multiply_where_faster(call, product, at_home, context);
    end_visit(&visit);
}

static void leave_in_child(void)
{
    thread.is_served = false;
}

static void find_stack(void)
{
    pthread_attr_t attributes;
    void *lowest;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
        stack = (Range){(long)lowest, (long)lowest + (long)size};
    }
}

/* Only the thread that calls it, the program's first, is served. */
void __splift_start(const void *(*open)(void))
{
    static Backend remote = {NULL, run, multiply, __splift_settle};
    UserState user = user_state();
    runtime_start();
    if (!places && places_open(open)) {
        find_stack();
        pthread_atfork(NULL, NULL, leave_in_child);
        remote.name = places->name;
        backend = &remote;
        thread.is_served = true;
    }
    restore_user_state(user);
}

bool remote_stop(void)
{
    thread.is_served = false;
    return pthread_mutex_lock(&lock) == 0;
}
