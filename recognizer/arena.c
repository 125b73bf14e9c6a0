#include "recognizer/arena.h"

#include <stdalign.h>
#include <string.h>

enum { BLOCK_BYTES = 16 * 1024 };

typedef struct {
    void *object;
    GDestroyNotify destroy;
} Owned;

struct Arena {
    GArray *owned;
    char *next;
    size_t left;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->owned = g_array_new(FALSE, FALSE, sizeof(Owned));
    return arena;
}

void arena_free(Arena *arena)
{
    for (guint i = arena->owned->len; i-- > 0;) {
        Owned owned = g_array_index(arena->owned, Owned, i);
        owned.destroy(owned.object);
    }
    g_array_unref(arena->owned);
    g_free(arena);
}

void *arena_adopt(Arena *arena, void *object, GDestroyNotify destroy)
{
    Owned owned = {object, destroy};
    g_array_append_val(arena->owned, owned);
    return object;
}

void *arena_alloc(Arena *arena, size_t bytes)
{
    bytes = (bytes / alignof(void *) + (bytes % alignof(void *) != 0 || bytes == 0)) * alignof(void *);
    if (bytes > arena->left) {
        arena->left = MAX(bytes, BLOCK_BYTES);
        arena->next = arena_adopt(arena, g_malloc0(arena->left), g_free);
    }
    arena->left -= bytes;
    arena->next += bytes;
    return arena->next - bytes;
}

void *arena_copy(Arena *arena, const void *data, size_t bytes)
{
    void *copy = arena_alloc(arena, bytes);
    return bytes ? memcpy(copy, data, bytes) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_copy(arena, text, strlen(text) + 1);
}

GPtrArray *arena_list(Arena *arena)
{
    return arena_adopt(arena, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *arena_table(Arena *arena, GHashFunc hash, GEqualFunc equal)
{
    return arena_adopt(arena, g_hash_table_new(hash, equal), (GDestroyNotify)g_hash_table_unref);
}

bool list_has(const GPtrArray *list, const void *item)
{
    return g_ptr_array_find((GPtrArray *)list, item, NULL);
}

bool list_add_once(GPtrArray *list, const void *item)
{
    if (list_has(list, item))
        return false;
    g_ptr_array_add(list, (void *)item);
    return true;
}
