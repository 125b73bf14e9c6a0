/* Draws speed-ups over the serial loop as an SVG file. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    double ours, peer;
} Bars;

bool chart_write(const char *path, const Bars *bars, int count);
