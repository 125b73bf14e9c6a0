/* The functions of a unit as bytes, so that the build can parse splift's own concepts once for all runs. Only
   the program that an image was built with reads it. */
#pragma once

#include "recognizer/ir.h"

/* A text that is joined from files, whose paths may differ between the writer and the reader. */
typedef struct {
    const Source *source;
    const GArray *starts; /* uint32_t: where each file's own text begins; the first is zero */
    const char *checksum; /* of those texts */
} Joined;

void image_write(GByteArray *image, const Joined *joined, Unit *unit);

/* Null if the image was made from other texts. */
Unit *image_read(Arena *arena, const uint8_t *image, const Joined *joined);
