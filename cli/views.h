/* The formats of the report. Each prints the same record. */
#pragma once

#include "cli/record.h"

void print_text(json_t *record, const Run *run);
void print_sarif(json_t *record, const Run *run);
bool print_html(json_t *record, const Run *run, GError **error);

/* The sentences that all of them use. */
const char *describe_action(Arena *arena, const json_t *idiom);
const char *describe_test(Arena *arena, const json_t *test);
const char *describe_roles(Arena *arena, const json_t *object, const char *key);
const char *describe_matrix(Arena *arena, const json_t *matrix);
const char *describe_measure(Arena *arena, const json_t *measure);

/* "1 loop", "2 loops". */
const char *counted(Arena *arena, size_t count, const char *noun);
int count_with(json_t *list, const char *key);

typedef struct {
    const char *concept;
    int found, replaced;
} Total;

/* Total: the commonest concept first. */
GPtrArray *concept_totals(Arena *arena, json_t *idioms);
