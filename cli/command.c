#include "cli/command.h"

#include <string.h>

/* Response files may name each other, and themselves. */
enum { MAX_RESPONSE_FILES = 200 };

#define LAUNCHERS "ccache sccache distcc icecc"
#define INPUT_NAMES "*.[cihsSoaCfFm] *.so *.so.* *.lo *.obj *.cc *.cpp *.cxx *.[fF][0-9][0-9]"

/* The first row that matches decides. */
static const struct {
    const char *patterns;
    ArgumentKind kind;
    bool takes_next;
} known_options[] = {
    {"-o --output", ARG_OUTPUT, true},
    {"-o?* --output=*", ARG_OUTPUT, false},
    {"-x", ARG_LANGUAGE, true},
    {"-x?*", ARG_LANGUAGE, false},
    {"-c -S", ARG_STAGE, false},
    {"-E -M -MM -fsyntax-only -### --version --help* -dumpmachine -dump*version -dumpspecs -print-* "
     "--print-* "
     "--analyze --preprocess --compile --assemble -show* --show*",
     ARG_QUERY, false},
    {"-MF -MT -MQ -MJ -aux-info --serialize-diagnostics", ARG_NOISE, true},
    {"-M* -Wp,-M* -H -v -P -C -CC -d[DIMNU] -pedantic* -Werror* -fdump-* -fopt-info* -fstack-usage -ftime-* "
     "-fdiagnostics-format=* -fsave-optimization-record* -fanalyzer -fcallgraph-info* -Wa,-a*",
     ARG_NOISE, false},
    {"-D -U -I -A -include -imacros -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore "
     "-imultilib "
     "-Xpreprocessor",
     ARG_PREPROCESSOR, true},
    {"-[DUI]* -include* -imacros* -isystem* -iquote* -idirafter* -iwithprefix* -Wp,* -finput-charset=*",
     ARG_PREPROCESSOR, false},
    {"-l -L -T -u -z -e -Xlinker -rpath", ARG_LINKER, true},
    {"-[lL]* -Wl,* -shared -rdynamic -r -s", ARG_LINKER, false},
    {"-B -isysroot --sysroot -target -arch -specs --param -Xassembler -Xclang -mllvm -dumpbase* -dumpdir "
     "-wrapper",
     ARG_FLAG, true},
};

const char *path_from(Arena *arena, const char *directory, const char *path)
{
    return directory && !g_path_is_absolute(path) ? arena_printf(arena, "%s/%s", directory, path) : path;
}

/* By gcc's rules, which are not the shell's: a backslash also works inside single quotes. */
static char **split_response(Arena *arena, const char *text)
{
    GPtrArray *words = arena_list(arena);
    g_autoptr(GString) word = g_string_new("");
    while (*(text += strspn(text, " \t\r\n\f\v"))) {
        char quote = '\0';
        for (; *text && (quote || !g_ascii_isspace(*text)); text++) {
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ? '\0' : *text);
            else
                g_string_append_c(word, *text);
        }
        g_ptr_array_add(words, arena_copy(arena, word->str, word->len + 1));
        g_string_truncate(word, 0);
    }
    return words_end(words);
}

static void expand_responses(Arena *arena, char *const *words, const char *directory, GPtrArray *out,
                             int *budget)
{
    for (; *words; words++) {
        const char *path = **words == '@' ? path_from(arena, directory, *words + 1) : NULL;
        g_autofree char *text = NULL;
        /* Reading a pipe would take its words away from the compiler. */
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) && --*budget > 0 &&
            g_file_get_contents(path, &text, NULL, NULL))
            expand_responses(arena, split_response(arena, text), directory, out, budget);
        else
            g_ptr_array_add(out, *words);
    }
}

static Argument read_argument(char *const *words, const char *language)
{
    const char *word = words[0];
    if (word[0] != '-' || !word[1]) {
        bool is_c = language ? strcmp(language, "c") == 0 : g_str_has_suffix(word, ".c");
        return (Argument){is_c ? ARG_SOURCE : ARG_INPUT, word, NULL, language};
    }
    for (size_t i = 0; i < G_N_ELEMENTS(known_options); i++)
        if (matches_any(word, known_options[i].patterns))
            return (Argument){known_options[i].kind, word, known_options[i].takes_next ? words[1] : NULL};
    return (Argument){ARG_FLAG, word};
}

static void read_arguments(Arena *arena, Command *command, char *const *words)
{
    const char *language = NULL;
    while (*words) {
        Argument argument = read_argument(words, language);
        words += argument.next ? 2 : 1;
        if (argument.kind == ARG_LANGUAGE)
            language = strcmp(argument_value(&argument), "none") == 0 ? NULL : argument_value(&argument);
        else if (argument.kind == ARG_OUTPUT)
            command->output = argument_value(&argument);
        else if (argument.kind == ARG_STAGE && g_strcmp0(command->stage, "-S") != 0)
            command->stage = argument.word;
        command->kinds |= argument.kind;
        g_ptr_array_add(command->arguments, arena_copy(arena, &argument, sizeof argument));
    }
}

static bool names_program(const char *word)
{
    if (!word || strchr("-@", *word) || matches_any(word, INPUT_NAMES))
        return false;
    g_autofree char *program = g_find_program_in_path(word);
    return program || !g_file_test(word, G_FILE_TEST_EXISTS);
}

/* Takes the compiler and its launchers off the front of `words`, and drops splift itself. */
static char *const *read_compiler(char *const *words, GPtrArray *compiler, bool *is_complete)
{
    while (!*is_complete && names_program(*words)) {
        g_autofree char *name = g_path_get_basename(*words);
        if (strcmp(name, "splift") == 0 && g_strcmp0(words[1], "cc") == 0) {
            words++;
        } else if (strcmp(name, "splift-cc") != 0) {
            g_ptr_array_add(compiler, *words);
            *is_complete = !matches_any(name, LAUNCHERS);
        }
        words++;
    }
    return words;
}

char **default_compiler(Arena *arena)
{
    const char *setting = g_getenv("SPLIFT_CC");
    GPtrArray *compiler = arena_list(arena);
    bool is_complete = false;
    if (setting && g_file_test(setting, G_FILE_TEST_IS_REGULAR))
        read_compiler((char *[]){(char *)setting, NULL}, compiler, &is_complete);
    else if (setting)
        words_add(compiler,
                  (const char *const *)read_compiler(split_response(arena, setting), compiler, &is_complete));
    if (!is_complete)
        g_ptr_array_insert(compiler, 0, "cc");
    return words_end(compiler);
}

Command *command_parse(Arena *arena, char *const *words, char **fallback, const char *directory)
{
    GPtrArray *compiler = arena_list(arena), *expanded = arena_list(arena);
    bool is_complete = false;
    words = read_compiler(words, compiler, &is_complete);
    if (!is_complete)
        words_add(compiler, (const char *const *)fallback);
    Command *command = NEW(arena, Command, words_end(compiler), (char **)words, arena_list(arena));
    expand_responses(arena, words, directory, expanded, &(int){MAX_RESPONSE_FILES});
    read_arguments(arena, command, words_end(expanded));
    return command;
}

const char *argument_value(const Argument *argument)
{
    if (argument->next)
        return argument->next;
    const char *equals = strchr(argument->word, '=');
    return argument->word[1] == '-' && equals ? equals + 1 : argument->word + 2;
}

void argument_add(GPtrArray *words, const Argument *argument)
{
    WORDS_ADD(words, argument->word, argument->next);
}

char **command_flags(Arena *arena, const Command *command)
{
    GPtrArray *flags = arena_list(arena);
    FOR_ITEMS (const Argument, argument, command->arguments)
        if (argument->kind & (ARG_FLAG | ARG_PREPROCESSOR))
            argument_add(flags, argument);
    return words_end(flags);
}

GPtrArray *take_own_options(Arena *arena, char *const *words, GPtrArray *own)
{
    GPtrArray *others = arena_list(arena);
    for (; *words; words++) {
        if (words[1] && matches_any(*words, "--profile --concepts --only")) {
            WORDS_ADD(own, words[0], words[1]);
            words++;
        } else {
            bool is_own =
                matches_any(*words, "--reassociate --mpi --offload --profile=* --concepts=* --only=*");
            WORDS_ADD(is_own ? own : others, *words);
        }
    }
    return others;
}
