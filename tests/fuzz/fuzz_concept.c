#include "cli/paths.h"
#include "recognizer/concept.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const char *folders[] = {SOURCE_ROOT "/concepts", fuzzed_file("concept.c", data, size), NULL};
    const Library *library = library_load(arena, folders, NULL, &error);
    g_assert(!library != !error);
    return 0;
}
