/* The start and the end of the ranks. runtime/splift.h declares the start. */
#pragma once

#include "runtime/system/support.h"

/* For an end that runs no destructors. */
void close_ranks_early(void) PRIVATE(close_ranks_early);
