/* The back ends that an option can ask for. */
#pragma once

#include "recognizer/arena.h"

typedef struct {
    const char *option;
    const char *name;    /* as in __splift_open_NAME */
    const char *package; /* for pkg-config */
    const char *folder, *library, *needs;
} Backend;

/* Null if the words ask for none, and with an error if they ask for two. */
const Backend *backend_among(char *const *words, GError **error);

/* The path of one of the runtime's libraries, in the build folder or installed. Null if it is not there. */
const char *backend_file(Arena *arena, const char *archive, const char *folder, const char *name);
