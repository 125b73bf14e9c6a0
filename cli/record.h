/* The record of a run, from which every view of the report is made. docs/reports.md describes its fields. */
#pragma once

#include "cli/analysis.h"
#include "cli/json.h"

/* What one file adds to the record. With `wants_sources`, also the texts that hold its loops. */
json_t *record_file(const Analysis *analysis, bool wants_sources);

/* Joins what record_file made for each of `compilations`; a null stands for a crash. A loop that several
   files include is listed once. */
json_t *record_join(Arena *arena, const GPtrArray *compilations, json_t *files);

/* Prints the error and the warning in what a child process gave for one file. Returns whether it failed. */
bool print_trouble(const char *path, const json_t *file);
