#include "cli/profile.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    const Profile *profile = profile_parse(arena, "profile", fuzzed_text(arena, data, size), &error);
    g_assert(!profile != !error);
    if (profile)
        profile_find(profile, "src/cg.c", 80, &(Measure){0});
    return 0;
}
