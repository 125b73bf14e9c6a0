/* Check on several ranks. Every rank runs every test, and a failure on one ends them all. */
#pragma once

#include "runtime/mpi/splift_mpi.h"

#include <check.h>

extern int world_rank, world_size;

/* Starts MPI, runs the tests, and returns the process's exit status. */
int run_on_ranks(const char *name, TCase *tests);

#define ck_assert_ok(call) ck_assert_msg((call) == SPLIFT_OK, "%s: %s", #call, splift_message())

#define ck_assert_fails(call, status, words)                                                                 \
    ck_assert_msg((call) == (status) && strstr(splift_message(), words), "%s: not \"%s\" but \"%s\"", #call, \
                  words, splift_message())
