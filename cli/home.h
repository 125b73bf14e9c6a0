/* Where splift's own files are: in the build folder, or under the prefix that holds this program. */
#pragma once

#include "recognizer/arena.h"

typedef struct {
    const char *analyser;
    const char *concepts;
    const char *header;    /* of the runtime */
    const char *supported; /* a header that stops compilers whose code cannot use the runtime */
    const char *style;     /* of the HTML report */
    const char *archive;   /* the static runtime */
} Home;

const Home *home_find(Arena *arena);
