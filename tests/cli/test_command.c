/* How the wrapper reads a compiler's command line. */
#include "cli/command.h"
#include "tests/run_suite.h"

#include <check.h>

static const struct {
    const char *line, *compiler, *flags, *sources, *output;
} cases[] = {
    {"-O2 -c a.c -o a.o", "cc", "-O2", "a.c", "a.o"},
    {"gcc -I inc -DX=1 -include c.c a.c b.c -lm -oprog", "gcc", "-I inc -DX=1 -include c.c", "a.c b.c",
     "prog"},
    {"ccache gcc -MD -MF x.c -MT y.c -c a.c", "ccache gcc", "", "a.c", NULL},
    {"ccache -c a.c", "ccache cc", "", "a.c", NULL},
    {"/opt/splift cc clang -Xclang -foo -c a.c", "clang", "-Xclang -foo", "a.c", NULL},
    {"splift-cc -Wp,-MD,a.d -Wp,-DX -P -c a.c", "cc", "-Wp,-DX", "a.c", NULL},
    {"-x c a.txt -x none b.f -xc++ c.c d.o", "cc", "", "a.txt", NULL},
    {"missing.c -iwithprefixbefore p --output=q", "cc", "-iwithprefixbefore p", "missing.c", "q"},
    {"-iwithprefix/p a.c -Xlinker b.c", "cc", "-iwithprefix/p", "a.c", NULL},
    {"missing.o libx.so.1 -L", "cc", "", "", NULL},
};

static const char *joined(Arena *arena, char **words)
{
    return arena_adopt(arena, g_strjoinv(" ", words), g_free);
}

START_TEST(words_get_their_roles)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) words = g_strsplit(cases[_i].line, " ", -1);
    const Command *command = command_parse(arena, words, (char *[]){"cc", NULL}, NULL);
    GPtrArray *sources = arena_list(arena);
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (argument->kind == ARG_SOURCE)
            argument_add(sources, argument);
    ck_assert_str_eq(joined(arena, command->compiler), cases[_i].compiler);
    ck_assert_str_eq(joined(arena, command_flags(arena, command)), cases[_i].flags);
    ck_assert_str_eq(joined(arena, words_end(sources)), cases[_i].sources);
    ck_assert_pstr_eq(command->output, cases[_i].output);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("command");
    tcase_add_loop_test(tests, words_get_their_roles, 0, G_N_ELEMENTS(cases));
    Suite *suite = suite_create("command");
    suite_add_tcase(suite, tests);
    return run_suite(suite);
}
