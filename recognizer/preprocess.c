/* Runs the user's compiler, so that splift reads the text that the compiler would compile. */
#include "recognizer/parse.h"

#include <string.h>

static bool run_compiler(const Compilation *compilation, const char *const *mode, char **output,
                         GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)compilation->compiler);
    g_strv_builder_addv(builder, (const char **)compilation->flags);
    g_strv_builder_addv(builder, (const char **)mode);
    g_strv_builder_add_many(builder, "-w", "-x", "c", compilation->path, NULL);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autofree char *messages = NULL;
    int status;
    if (!g_spawn_sync(compilation->directory, command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, output,
                      &messages, &status, error))
        return false;
    if (status != 0)
        g_set_error_literal(error, SPLIFT_ERROR, 0, *messages ? g_strchomp(messages) : "the compiler failed");
    return status == 0;
}

Source *preprocess(Arena *arena, const Compilation *compilation, GError **error)
{
    static const char *const mode[] = {"-E", NULL};
    char *text = NULL;
    bool done = run_compiler(compilation, mode, &text, error);
    arena_adopt(arena, text, g_free);
    if (!done)
        return NULL;
    size_t length = strlen(text);
    if (length > MAX_SOURCE_BYTES) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: larger than %d MiB after preprocessing",
                    compilation->path, MAX_SOURCE_BYTES >> 20);
        return NULL;
    }
    return source_new(arena, compilation->path, text, length);
}

char *compiler_complaint(Arena *arena, const Compilation *compilation)
{
    static const char *const mode[] = {"-fsyntax-only", NULL};
    g_autoptr(GError) error = NULL;
    g_autofree char *output = NULL;
    return run_compiler(compilation, mode, &output, &error) ? NULL
                                                            : arena_printf(arena, "%s", error->message);
}
