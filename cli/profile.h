/* The lines that programs append to the file $SPLIFT_STATS. */
#pragma once

#include "recognizer/source.h"

typedef struct Profile Profile;

/* The sums over all lines about one site. */
typedef struct {
    double calls, fast, original, tests, inspections, seconds;
    const char *why; /* the last reason for running the original, or null */
} Measure;

Profile *profile_load(Arena *arena, const char *path, GError **error);
Profile *profile_parse(Arena *arena, const char *path, const char *text, GError **error);

/* A build names files from its own folder, so a path matches one that it ends with. Returns whether any line
   is about this place. */
bool profile_find(const Profile *profile, const char *file, int line, Measure *sum);
