/* The program behind every command but `splift cc`. */
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/paths.h"

#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FILES_USAGE "[PATH...] [-- COMPILER-FLAGS]"

static const struct {
    const char *name;
    Action action;
    int (*main)(Arena *arena, const Run *run, GError **error);
    const char *usage, *summary;
} commands[] = {
    {"report", DO_REPORT, report_main, FILES_USAGE, "List the idioms in files, folders or a build"},
    {"rewrite", DO_REWRITE, rewrite_main, FILES_USAGE, "Replace the idioms in the source files"},
    {"explain", DO_EXPLAIN, explain_main, "[CONCEPT]", "Show the hierarchy of concepts, or one of them"},
    {"dump", DO_DUMP, dump_main, FILES_USAGE, "Print loops as splift reads them"},
    {"lift", DO_LIFT, lift_main},
};

static void print_help(FILE *stream)
{
    fputs("splift finds sparse-matrix loops in C and runs them in parallel, with the same bits.\n\n"
          "Usage: splift COMMAND [OPTION...]\n\n"
          "  cc       Compile and link with the idioms replaced: splift cc [COMPILER] ARGS...\n",
          stream);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (commands[i].summary)
            fprintf(stream, "  %-8s %s\n", commands[i].name, commands[i].summary);
    fputs("\nStart with `splift report FOLDER`, then build with `make CC=splift-cc`.\n"
          "`splift COMMAND --help` lists a command's options; `man splift` has those of cc.\n",
          stream);
}

static int run_command(size_t index, char **words)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Options *options = options_parse(arena, commands[index].action, words, commands[index].usage,
                                           commands[index].summary, &error);
    const Run *run = options ? run_new(arena, home_find(arena), options, &error) : NULL;
    int status = run ? commands[index].main(arena, run, &error) : EXIT_TROUBLE;
    if (error)
        fprintf(stderr, "%s\n", error->message);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "splift: error: cannot write the output: %s\n", g_strerror(errno));
    return EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    setlocale(LC_CTYPE, "");
    signal(SIGCHLD, SIG_DFL);
    mallopt(M_TOP_PAD, 8 << 20); /* a thread's heap would grow by a page at a time */
    /* libclang's own thread has a small stack, and its recovery from a crash leaves the process unsound. */
    g_setenv("LIBCLANG_NOTHREADS", "1", TRUE);
    g_setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", TRUE);
    const char *name = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            quick_exit(run_command(i, argv + 1)); /* LLVM's destructors only cost time */
    if (strcmp(name, "--version") == 0)
        return puts("splift " VERSION) < 0;
    bool wants_help = matches_any(name, "--help -h help");
    if (*name && !wants_help)
        fprintf(stderr, "splift: error: there is no command %s\n\n", name);
    print_help(wants_help ? stdout : stderr);
    return wants_help ? 0 : EXIT_TROUBLE;
}
