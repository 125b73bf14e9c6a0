/* Runs the user's compiler, so that splift reads the text that the compiler would compile. */
#include "recognizer/parse.h"
#include "recognizer/process.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* Without it, gcc breaks a line wherever a macro of a system header is used. Other compilers reject it. */
#define WHOLE_LINES "-ftrack-macro-expansion=0"

/* Returns the file that holds the compiler's output, or -1. */
static int run_compiler(Arena *scratch, const Compilation *compilation, const char *mode, const char *option,
                        GError **error)
{
    GPtrArray *command = arena_list(scratch);
    words_add(command, (const char *const *)compilation->compiler);
    words_add(command, (const char *const *)compilation->flags);
    WORDS_ADD(command, mode, "-w", option);
    if (!g_str_has_suffix(compilation->path, ".c"))
        WORDS_ADD(command, "-x", "c");
    WORDS_ADD(command,
              arena_printf(scratch, "%s%s", *compilation->path == '-' ? "./" : "", compilation->path));
    int output = memory_file(scratch), messages = memory_file(scratch);
    if (output < 0 || messages < 0) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: %s", compilation->path, g_strerror(errno));
        return -1;
    }
    pid_t compiler = process_start(words_end(command), compilation->directory, output, messages, error);
    if (process_wait(compiler) == 0)
        return output;
    char *text = g_strchomp(memory_file_text(scratch, messages, NULL));
    if (option && strstr(text, option))
        return run_compiler(scratch, compilation, mode, NULL, error);
    if (compiler > 0)
        g_set_error_literal(
            error, SPLIFT_ERROR, 0,
            *text ? text : arena_printf(scratch, "%s: error: the compiler failed", compilation->path));
    return -1;
}

Source *preprocess(Arena *arena, const Compilation *compilation, GError **error)
{
    g_autoptr(Arena) scratch = arena_new();
    bool is_clang = strstr(compilation->compiler[g_strv_length(compilation->compiler) - 1], "clang");
    int output = run_compiler(scratch, compilation, "-E", is_clang ? NULL : WHOLE_LINES, error);
    if (output < 0)
        return NULL;
    if (lseek(output, 0, SEEK_END) > MAX_SOURCE_BYTES) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: larger than %d MiB after preprocessing",
                    compilation->path, MAX_SOURCE_BYTES >> 20);
        return NULL;
    }
    size_t length;
    const char *text = memory_file_text(arena, output, &length);
    return source_new(arena, compilation->path, text, length);
}

char *compiler_complaint(Arena *arena, const Compilation *compilation)
{
    g_autoptr(Arena) scratch = arena_new();
    g_autoptr(GError) error = NULL;
    run_compiler(scratch, compilation, "-fsyntax-only", NULL, &error);
    return error ? arena_printf(arena, "%s", error->message) : NULL;
}
