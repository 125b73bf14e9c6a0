/* What the libFuzzer targets share. */
#pragma once

#include "recognizer/arena.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* With a null byte after it. */
static inline char *fuzzed_text(Arena *arena, const uint8_t *data, size_t size)
{
    return memcpy(arena_alloc(arena, size + 1), data, size);
}

/* Writes the input to a file of this name in a folder that the process keeps, and returns the folder. */
static inline const char *fuzzed_file(const char *name, const uint8_t *data, size_t size)
{
    static char *folder;
    folder = folder ? folder : g_dir_make_tmp("splift-fuzz-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_assert_true(g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                                           0600, NULL));
    return folder;
}
