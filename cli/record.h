/* The record of a run, from which every view of the report is made. docs/reports.md describes its fields. */
#pragma once

#include "cli/analysis.h"

#include <jansson.h>

/* Declares `item` and runs it over a JSON array, which may be null. */
#define FOR_JSON(item, array)                                                                                \
    for (json_t * item, *item##_all = (array), **item##_at = NULL; !item##_at; item##_at = &item##_all)      \
        for (size_t item##_index = 0; (item = json_array_get(item##_all, item##_index)); item##_index++)

/* Any bytes as a JSON string. Null gives null. */
json_t *json_text(const char *text);

/* Null, and 0, for a field that is absent. */
const char *field_text(const json_t *object, const char *key);
int field_int(const json_t *object, const char *key);
double field_number(const json_t *object, const char *key);

/* What one file adds to the record. With `wants_sources`, also the texts that hold its loops. */
json_t *record_file(const Analysis *analysis, bool wants_sources);

/* Joins what record_file made for each of `compilations`; a null stands for a crash. A loop that several
   files include is listed once. */
json_t *record_join(Arena *arena, const GPtrArray *compilations, json_t *files);

/* Prints the error and the warning in what a child process gave for one file. Returns whether it failed. */
bool print_trouble(const char *path, const json_t *file);

void add_clusters_record(json_t *record, const Clusters *clusters); /* clusters.c */
