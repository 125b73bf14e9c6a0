#include "cli/cc.h"
#include "cli/link.h"
#include "cli/paths.h"
#include "cli/screen.h"
#include "recognizer/parse.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

/* Set for the compiler, which may be a wrapper that calls splift again. */
#define DEPTH_VARIABLE "SPLIFT_CC_DEPTH"
enum { MAX_DEPTH = 4 };

/* These write or read files that are named after the output and describe its code. */
#define SIDE_FILE_FLAGS                                                                                      \
    "--coverage -coverage -fprofile-arcs -ftest-coverage -fprofile-*generate* -fprofile-*use* "              \
    "-fcs-profile-* -fbranch-probabilities -fauto-profile* -gsplit-dwarf* -save-temps* --save-temps*"

/* Under these, a check of the syntax cannot stand for the original: they write on the side, or make every
   warning of the optimiser decide the status. */
#define WHOLE_RUN_FLAGS "-Werror -Wl,*[Mm]ap* -Wl,*-M* -Wl,*dependency-file* -Xlinker"
#define CHECKED_NOISE "-M[DMPFTQ]* -Wp,-M* -pedantic* -Werror=*"

typedef struct {
    Arena *arena;
    const Home *home;
    GPtrArray *own_options; /* for the analyser */
    const Runtime *runtime;
    const Command *command;
    char **flags;
    char **original;      /* the user's command */
    bool spares_original; /* which then runs only if the compiler has something to say */
} Wrapper;

/* The wrapper is silent, as build systems read what a compiler prints. */
static void log_line(const char *path, const char *message)
{
    const char *log = g_getenv("SPLIFT_LOG");
    FILE *file = log ? fopen(log, "ae") : NULL;
    if (file) {
        fprintf(file, "%s: %s\n", path, message);
        fclose(file);
    }
}

/* A name under which child processes can open `file`. */
static char *shared_name(Arena *arena, int file)
{
    fcntl(file, F_SETFD, 0);
    return arena_printf(arena, "/dev/fd/%d", file);
}

static bool is_empty(int file)
{
    return lseek(file, 0, SEEK_END) == 0;
}

static const Source *preprocess_with_header(const Wrapper *wrapper, const char *path)
{
    GPtrArray *flags = arena_list(wrapper->arena);
    WORDS_ADD(flags, HOST_FLAG, "-include", wrapper->home->supported, "-include", wrapper->home->header);
    words_add(flags, (const char *const *)wrapper->flags);
    g_autoptr(GError) error = NULL;
    const Source *source = preprocess(
        wrapper->arena, &(Compilation){path, NULL, wrapper->command->compiler, words_end(flags)}, &error);
    if (!source)
        log_line(path, error->message);
    return source;
}

/* Returns the name of the edited text, or null if there is none. */
static const char *run_analyser(const Wrapper *wrapper, const Source *source)
{
    Arena *arena = wrapper->arena;
    int input = memory_file(arena), output = memory_file(arena), messages = memory_file(arena);
    if (output < 0 || messages < 0 || write(input, source->text, source->length) != (ssize_t)source->length)
        return NULL;
    GPtrArray *words = arena_list(arena);
    WORDS_ADD(words, wrapper->home->analyser, "lift", shared_name(arena, input), source->path);
    g_ptr_array_extend(words, wrapper->own_options, NULL, NULL);
    WORDS_ADD(words, "--");
    words_add(words, (const char *const *)wrapper->flags);
    int status = process_wait(process_start(words_end(words), NULL, output, messages, NULL));
    const char *message = g_strchomp(memory_file_text(arena, messages, NULL));
    /* The user should hear of a faulty directive, profile or concept of theirs. */
    if (WIFEXITED(status) && (WEXITSTATUS(status) == EXIT_WRONG_DIRECTIVE ||
                              (WEXITSTATUS(status) == 2 && wrapper->own_options->len)))
        g_printerr("%s\nsplift: warning: %s is compiled as it is\n", message, source->path);
    log_line(source->path, *message ? message : "the analyser failed");
    return status == 0 && !is_empty(output) ? shared_name(arena, output) : NULL;
}

static const char *lift(const Wrapper *wrapper, const char *path)
{
    const char *obstacle = flags_obstacle(wrapper->arena, wrapper->flags);
    const char *flag = last_flag(wrapper->flags, SIDE_FILE_FLAGS " -M*");
    if (flag)
        obstacle = arena_printf(wrapper->arena, "splift cc replaces nothing under %s", flag);
    else if (strcmp(path, "-") == 0 || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        obstacle = "not a regular file";
    const Source *source = obstacle ? NULL : preprocess_with_header(wrapper, path);
    if (source && has_own_loop(source))
        return run_analyser(wrapper, source);
    if (source || obstacle)
        log_line(path, obstacle ? obstacle : "no loop");
    return NULL;
}

static const char *output_of(const Wrapper *wrapper, const Argument *source)
{
    const Command *command = wrapper->command;
    if (command->output || !command->stage)
        return command->output ? command->output : "a.out";
    g_autofree char *name = g_path_get_basename(source->word);
    const char *dot = strrchr(name, '.');
    return arena_printf(wrapper->arena, "%.*s.%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                        strcmp(command->stage, "-S") == 0 ? "s" : "o");
}

/* The user's command with edited texts for its sources. With `only`, it has no other input. */
static GPtrArray *second_command(const Wrapper *wrapper, GHashTable *edited, const Argument *only)
{
    GPtrArray *words = arena_list(wrapper->arena);
    words_add(words, (const char *const *)wrapper->command->compiler);
    FOR_ITEMS (const Argument, argument, wrapper->command->arguments) {
        const char *text = g_hash_table_lookup(edited, argument);
        if (g_str_has_prefix(argument->word, "-Werror="))
            WORDS_ADD(words, arena_printf(wrapper->arena, "-W%s", strchr(argument->word, '=') + 1));
        if (argument->kind & (ARG_NOISE | ARG_OUTPUT | ARG_LANGUAGE) ||
            (only && argument != only && argument->kind & (ARG_SOURCE | ARG_INPUT | ARG_PREPROCESSOR)))
            continue;
        /* clang would name the unit after the edited text in its debugging information. */
        if (text)
            WORDS_ADD(words, arena_printf(wrapper->arena, "-fdebug-prefix-map=%s=%s", text, argument->word),
                      "-x", "cpp-output", text);
        else if (argument->kind & (ARG_SOURCE | ARG_INPUT))
            WORDS_ADD(words, "-x", argument->language ? argument->language : "none", argument->word);
        else
            argument_add(words, argument);
    }
    /* The inserted text would give these two, which the check of the original's syntax finds as well. */
    WORDS_ADD(words, "-Wno-declaration-after-statement", "-Wno-misleading-indentation",
              wrapper->spares_original ? NULL : "-w");
    /* clang would expand `linux` and `unix` once more. */
    WORDS_ADD(words, only ? "-undef" : NULL);
    if (!wrapper->command->stage)
        link_add_runtime(words, wrapper->command, wrapper->runtime);
    return words;
}

typedef struct {
    const char *temporary, *output;
    bool is_silent;
} Replacement;

/* Runs the second command, whose result waits beside the output. */
static void build_replacement(const Wrapper *wrapper, GPtrArray *words, const char *output,
                              GPtrArray *replacements)
{
    Arena *arena = wrapper->arena;
    GStatBuf status;
    if (strcmp(output, "-") == 0 || (g_lstat(output, &status) == 0 && !S_ISREG(status.st_mode)))
        return;
    g_autofree char *folder = g_path_get_dirname(output);
    const char *temporary = arena_printf(arena, "%s/.splift-%d-%08x", folder, getpid(), g_random_int());
    int messages = memory_file(arena);
    WORDS_ADD(words, "-o", temporary);
    if (process_wait(process_start(words_end(words), NULL, messages, messages, NULL)) == 0) {
        g_ptr_array_add(replacements, NEW(arena, Replacement, temporary, output, is_empty(messages)));
        return;
    }
    g_unlink(temporary);
    log_line(output, arena_printf(arena, "the original stands, as the edited text did not build:\n%s",
                                  memory_file_text(arena, messages, NULL)));
}

static pid_t start_original(const Wrapper *wrapper)
{
    g_autoptr(GError) error = NULL;
    pid_t compiler = process_start(wrapper->original, NULL, INHERITED, INHERITED, &error);
    if (error)
        g_printerr("%s\n", error->message);
    return compiler;
}

/* It writes the dependency file, and finds the warnings that only the text as written can give. */
static pid_t start_syntax_check(const Wrapper *wrapper, int messages)
{
    const Command *command = wrapper->command;
    GPtrArray *words = arena_list(wrapper->arena);
    words_add(words, (const char *const *)command->compiler);
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (!(argument->kind & (ARG_INPUT | ARG_LINKER)))
            argument_add(words, argument);
    WORDS_ADD(words, "-fsyntax-only", "-Wno-unused-command-line-argument");
    return process_start(words_end(words), NULL, messages, messages, NULL);
}

/* Returns the status of the user's command, which is `compiler` unless it is spared. Objects are built while
   it runs; a second link must wait for the first, as both may write a map. */
static int replace_outputs(const Wrapper *wrapper, GHashTable *edited, pid_t compiler)
{
    const Command *command = wrapper->command;
    int messages = memory_file(wrapper->arena);
    if (wrapper->spares_original)
        compiler = start_syntax_check(wrapper, messages);
    GPtrArray *replacements = arena_list(wrapper->arena);
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (command->stage && g_hash_table_contains(edited, argument))
            build_replacement(wrapper, second_command(wrapper, edited, argument),
                              output_of(wrapper, argument), replacements);
    int status = wrapper->spares_original ? 0 : process_wait(compiler);
    if (!command->stage && status == 0)
        build_replacement(wrapper, second_command(wrapper, edited, NULL), output_of(wrapper, NULL),
                          replacements);
    status = wrapper->spares_original ? process_wait(compiler) : status;
    bool is_silent = status == 0 && is_empty(messages) && replacements->len &&
                     ((const Replacement *)replacements->pdata[0])->is_silent;
    if (wrapper->spares_original && !is_silent)
        status = process_wait(start_original(wrapper));
    FOR_ITEMS (const Replacement, replacement, replacements)
        if (status != 0 || g_rename(replacement->temporary, replacement->output) != 0)
            g_unlink(replacement->temporary);
    return status;
}

/* An interrupt ends the children at once, and this process when it has no temporary file left. */
static void hold_interrupts(int how)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGHUP);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(how, &signals, NULL);
}

/* A second link would find a pipe empty, and convert the edited text's encoding again. */
static bool can_repeat(const Command *command)
{
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (!command->stage && matches_any(argument->word, "- @* /dev/* /proc/* -finput-charset=*"))
            return false;
    return true;
}

/* The linker refuses that, but would not see it in a command with a temporary output. */
static bool overwrites(const Command *command, const Argument *input)
{
    GStatBuf in, out;
    return input->kind == ARG_INPUT && g_stat(input->word, &in) == 0 &&
           g_stat(command->output ? command->output : "a.out", &out) == 0 && in.st_dev == out.st_dev &&
           in.st_ino == out.st_ino;
}

/* Only a command with one result, and with no file on the side but an object's dependencies. */
static bool can_spare_original(const Command *command)
{
    int inputs = 0;
    FOR_ITEMS (const Argument, argument, command->arguments) {
        inputs += (argument->kind & (ARG_SOURCE | ARG_INPUT)) != 0;
        if (matches_any(argument->word, WHOLE_RUN_FLAGS) || overwrites(command, argument) ||
            (argument->kind == ARG_NOISE && !matches_any(argument->word, CHECKED_NOISE)) ||
            (!command->stage && matches_any(argument->word, "-M* -Wp,-M*")))
            return false;
    }
    return (inputs == 1 || !command->stage) && !g_getenv("DEPENDENCIES_OUTPUT") &&
           !g_getenv("SUNPRO_DEPENDENCIES");
}

static int become(char **command)
{
    execvp(command[0], command);
    g_printerr("splift: error: cannot run %s: %s\n", command[0], g_strerror(errno));
    return 127;
}

static int compile(const Wrapper *wrapper)
{
    pid_t compiler = wrapper->spares_original ? 0 : start_original(wrapper);
    g_unsetenv("DEPENDENCIES_OUTPUT");
    g_unsetenv("SUNPRO_DEPENDENCIES");
    GHashTable *edited = arena_table(wrapper->arena, NULL, NULL);
    FOR_ITEMS (Argument, argument, wrapper->command->arguments) {
        const char *text =
            compiler >= 0 && argument->kind == ARG_SOURCE ? lift(wrapper, argument->word) : NULL;
        if (text)
            g_hash_table_insert(edited, argument, (char *)text);
    }
    if (wrapper->spares_original && !g_hash_table_size(edited))
        return become(wrapper->original);
    int status;
    if (g_hash_table_size(edited)) {
        hold_interrupts(SIG_BLOCK);
        status = replace_outputs(wrapper, edited, compiler);
        hold_interrupts(SIG_UNBLOCK);
    } else {
        status = process_wait(compiler);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static bool is_disabled(void)
{
    const char *setting = g_getenv("SPLIFT_DISABLE");
    return setting && *setting && strcmp(setting, "0") != 0;
}

int cc_main(Arena *arena, const Home *home, char **words)
{
    const char *depth_setting = g_getenv(DEPTH_VARIABLE);
    long depth = depth_setting ? strtol(depth_setting, NULL, 10) : 0;
    if (depth >= MAX_DEPTH) {
        g_printerr("splift: error: the compiler leads back to splift; set SPLIFT_CC to a real compiler\n");
        return 2;
    }
    Wrapper wrapper = {arena, home, arena_list(arena)};
    words = words_end(take_own_options(arena, words, wrapper.own_options));
    g_autoptr(GError) error = NULL;
    wrapper.runtime = link_find_runtime(arena, home->archive, wrapper.own_options, &error);
    if (error) {
        g_printerr("%s\n", error->message);
        return 2;
    }
    const Command *command = wrapper.command =
        command_parse(arena, words, depth ? (char *[]){"cc", NULL} : default_compiler(arena), NULL);
    wrapper.flags = command_flags(arena, command);
    g_setenv(DEPTH_VARIABLE, arena_printf(arena, "%ld", depth + 1), TRUE);
    /* If the caller ignores it, no child's status can be had. */
    signal(SIGCHLD, SIG_DFL);

    GPtrArray *original = arena_list(arena);
    bool builds = depth == 0 && !(command->kinds & ARG_QUERY);
    words_add(original, (const char *const *)command->compiler);
    words_add(original, (const char *const *)command->words);
    if (builds && !command->stage && link_needs_runtime(arena, command, wrapper.runtime))
        link_add_runtime(original, command, wrapper.runtime);
    wrapper.original = words_end(original);
    wrapper.spares_original = can_spare_original(command);
    if (builds && command->kinds & ARG_SOURCE && !is_disabled() && can_repeat(command))
        return compile(&wrapper);
    return become(wrapper.original);
}
