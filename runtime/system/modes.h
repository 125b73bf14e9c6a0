/* The floating-point modes and flags of x86-64, in both of its units. */
#pragma once

#include "runtime/system/support.h"

#include <xmmintrin.h>

enum { SSE_FLAGS = 0x3f, SSE_MASKS = 0x1f80, X87_FLAGS = 0x3f, X87_MASKS = 0x3f, X87_ROUNDING = 0xc00 };

static inline unsigned short x87_modes(void)
{
    unsigned short modes;
    __asm__ volatile("fnstcw %0" : "=m"(modes));
    return modes;
}

static inline void set_x87_modes(unsigned short modes)
{
    if (modes != x87_modes())
        __asm__ volatile("fldcw %0" : : "m"(modes));
}

static inline unsigned take_x87_flags(void)
{
    unsigned short status;
    __asm__ volatile("fnstsw %0" : "=a"(status));
    if (status & X87_FLAGS)
        __asm__ volatile("fnclex");
    return status & X87_FLAGS;
}
