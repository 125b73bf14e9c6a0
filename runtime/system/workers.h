/* The threads that help the caller. Nothing depends on their coming: what they do not claim, the caller does.
 */
#pragma once

#include "runtime/system/support.h"

#include <signal.h>

/* Of OpenMP 3.0 and 4.0, and so newer than the stubs that old programs define. */
int omp_get_level(void);
int omp_get_thread_limit(void);
int omp_get_proc_bind(void);

/* Starts them if they are not there, and returns their number. */
int workers_count(void) PRIVATE(workers_count);

/* Tells them of a new job. Each then calls workers_serve with its seat, from 1, and `ticket`. */
void workers_post(long ticket) PRIVATE(workers_post);
void workers_serve(int seat, long ticket) PRIVATE(workers_serve);
extern atomic_long *const workers_mailbox PRIVATE(workers_mailbox);

void workers_dismiss(void) PRIVATE(workers_dismiss);
void workers_in_child(void) PRIVATE(workers_in_child);

/* All but those that a thread raises itself. */
void block_signals(sigset_t *before) PRIVATE(block_signals);
