#include "tests/mpi/on_ranks.h"

#include <stdio.h>

int world_rank, world_size;
static SRunner *runner;

/* The other ranks may be waiting for this one inside the test that it has left. */
static void abort_after_failure(void)
{
    if (!srunner_ntests_failed(runner))
        return;
    fprintf(stderr, "Rank %d of %d:\n", world_rank, world_size);
    srunner_print(runner, CK_NORMAL);
    fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

int run_on_ranks(const char *name, TCase *tests)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    Suite *suite = suite_create(name);
    tcase_add_checked_fixture(tests, abort_after_failure, NULL);
    suite_add_tcase(suite, tests);
    runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_SILENT);
    abort_after_failure();
    MPI_Finalize();
    if (world_rank == 0)
        srunner_print(runner, CK_NORMAL);
    srunner_free(runner);
    return 0;
}
