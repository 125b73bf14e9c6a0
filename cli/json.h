/* Short ways to jansson. */
#pragma once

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
