#include "rewriter/edit.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text =
        edit_undo(&(Original){arena, NULL, fuzzed_text(arena, data, size), (uint32_t)size});
    g_assert(text->len <= size);
    return 0;
}
