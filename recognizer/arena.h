/* Memory that lives as long as one translation unit. Nothing in it is freed singly. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

void *arena_alloc(Arena *arena, size_t bytes); /* zeroed */
void *arena_copy(Arena *arena, const void *data, size_t bytes);
char *arena_printf(Arena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
GPtrArray *arena_list(Arena *arena);
GHashTable *arena_table(Arena *arena, GHashFunc hash, GEqualFunc equal);

/* Hands `object` to the arena, which calls `destroy` on it in the end. Returns `object`. */
void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy);

#define NEW(arena, Type, ...) ((Type *)arena_copy(arena, &(Type){__VA_ARGS__}, sizeof(Type)))

/* Declares `item` and runs it over a GPtrArray of non-null pointers. */
#define FOR_ITEMS(Type, item, list)                                                                          \
    for (Type * item, **item##_at = (Type **)(list)->pdata;                                                  \
         (guint)(item##_at - (Type **)(list)->pdata) < (list)->len && (item = *item##_at); item##_at++)

/* Appends `item` unless the list holds it. Returns whether it was new. */
bool list_add_once(GPtrArray *list, const void *item);
bool list_has(const GPtrArray *list, const void *item);
