#include "runtime/system/modes.h"

#include <errno.h>

UserState user_state(void)
{
    return (UserState){errno, _mm_getcsr()};
}

void restore_user_state(UserState state)
{
    errno = state.error;
    if (_mm_getcsr() != state.sse)
        _mm_setcsr(state.sse);
}

bool traps_are_masked(void)
{
    return (_mm_getcsr() & SSE_MASKS) == SSE_MASKS && (x87_modes() & X87_MASKS) == X87_MASKS;
}

bool modes_are_default(void)
{
    return (_mm_getcsr() & ~SSE_FLAGS) == SSE_MASKS && !(x87_modes() & X87_ROUNDING);
}
