/* The input serves as a command line, one word to a line, and as the response file @words. */
#include "cli/command.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_auto(GStrv) lines = g_strsplit(fuzzed_text(arena, data, size), "\n", -1);
    char **words = words_end(take_own_options(arena, lines, arena_list(arena)));
    const Command *command =
        command_parse(arena, words, (char *[]){"cc", NULL}, fuzzed_file("words", data, size));
    g_assert(command->compiler[0]);
    command_flags(arena, command);
    return 0;
}
