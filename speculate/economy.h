/* Each replaced loop costs the build some 20 ms, so light loops that could hardly gain are left alone. */
#pragma once

#include "speculate/kernel.h"

/* Returns false, with the kernel's `refusal` set, for such a loop. */
bool may_repay(Kernel *kernel, const Idiom *idiom);
bool may_repay_tape(const Kernel *kernel, const Idiom *idiom); /* of a kernel with work arrays */
