/* Runs each shell script of a folder as one test, in an empty folder of its own and after prelude.sh. */
#include "tests/run_suite.h"

#include <check.h>
#include <glib.h>
#include <stdio.h>

static GPtrArray *scripts;

START_TEST(script_succeeds)
{
    static const char runner[] = ". \"$ROOT/tests/cli/prelude.sh\"; . \"$0\"";
    char *path = scripts->pdata[_i];
    g_autofree char *trace = NULL;
    int status;
    ck_assert(g_spawn_sync(NULL, (char *[]){"bash", "-euc", (char *)runner, path, NULL}, NULL,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &trace,
                           &status, NULL));
    if (status != 0)
        fputs(trace, stderr);
    ck_assert_msg(status == 0, "%s failed", path);
}
END_TEST

int main(int argc, char **argv)
{
    g_autoptr(GDir) folder = argc == 2 ? g_dir_open(argv[1], 0, NULL) : NULL;
    if (!folder)
        return 2;
    scripts = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(scripts, g_build_filename(argv[1], name, NULL));
    TCase *tests = tcase_create("scripts");
    tcase_add_loop_test(tests, script_succeeds, 0, (int)scripts->len);
    tcase_set_timeout(tests, 300);
    Suite *suite = suite_create(argv[1]);
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
