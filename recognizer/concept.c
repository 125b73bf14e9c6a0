#include "recognizer/concept.h"
#include "recognizer/image.h"
#include "recognizer/match.h"
#include "recognizer/normalise.h"
#include "recognizer/parse.h"

#include <string.h>

#define VOCABULARY "concepts.h"
#define HEAD "\\A\\s*/\\*\\*\\s*([A-Z][A-Z0-9_]*): *([^\\r\\n]*?) *(?:\\r?\\n\\s*(.*?))?\\s*\\*/\\s*(.*)"

typedef struct {
    const uint8_t *prepared; /* an image of the first folder, or null */
    GByteArray *image;       /* if not null, it gets one */
    Library *library;
    const char *vocabulary;
    GRegex *head;
    GHashTable *by_file;   /* path -> Concept */
    GHashTable *functions; /* name -> Function */
    GPtrArray *units;
} Loader;

static Concept *concept_of(const Loader *loader, const Function *function)
{
    return function ? g_hash_table_lookup(loader->by_file, span_place(function->span).file) : NULL;
}

G_GNUC_PRINTF(3, 4) static bool fail_at(Span span, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Place place = span_place(span);
    g_set_error(error, SPLIFT_ERROR, 0, "%s:%d: error: %s", place.file, place.line, message);
    return false;
}

static char *read_text(Arena *arena, const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    return arena_adopt(arena, g_utf8_make_valid(text + (g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0), -1),
                       g_free);
}

typedef struct {
    GString *text;
    GArray *starts;
    GChecksum *checksum;
} Joiner;

/* Nothing is preprocessed: the vocabulary comes first anyway, and other directives are dropped. */
static void append_file(const Joiner *joiner, const char *path, const char *text)
{
    GString *out = joiner->text;
    g_autofree char *escaped = g_strescape(path, NULL);
    g_string_append_printf(out, "\n# 1 \"%s\"\n", escaped);
    uint32_t length = (uint32_t)strlen(text), start = (uint32_t)out->len;
    g_array_append_val(joiner->starts, start);
    g_checksum_update(joiner->checksum, (const guchar *)text, length + 1);
    char *copy = g_string_append(out, text)->str + start;
    for (Token token = token_at(text, length, 0); token.kind != TOKEN_END;
         token = token_at(text, length, token.end))
        for (uint32_t i = token.begin; token.kind == TOKEN_DIRECTIVE && i < token.end; i++)
            copy[i] = text[i] == '\n' ? '\n' : ' ';
}

static Concept *describe(Loader *loader, const char *path, const char *text, GError **error)
{
    Arena *arena = loader->library->arena;
    g_auto(GStrv) fields = g_regex_split(loader->head, text, 0);
    if (g_strv_length(fields) < 5) {
        g_set_error(error, SPLIFT_ERROR, 0,
                    "%s:1: error: a concept starts with a comment of the form /** NAME: summary */", path);
        return NULL;
    }
    if (library_find(loader->library, fields[1])) {
        g_set_error(error, SPLIFT_ERROR, 0, "%s:1: error: there is already a concept named %s", path,
                    fields[1]);
        return NULL;
    }
    Concept *concept =
        NEW(arena, Concept, arena_printf(arena, "%s", fields[1]), arena_printf(arena, "%s", fields[2]),
            arena_printf(arena, "%s", fields[3]), arena_printf(arena, "%s", fields[4]), arena_list(arena),
            arena_list(arena), arena_list(arena), arena_printf(arena, "%s", path),
            .is_added = loader->units->len > 0);
    g_ptr_array_add(loader->library->concepts, concept);
    g_hash_table_insert(loader->by_file, (char *)concept->path, concept);
    return concept;
}

static Unit *unit_of(Loader *loader, const Joiner *joiner, GError **error)
{
    Arena *arena = loader->library->arena;
    const GString *text = joiner->text;
    Joined joined = {source_new(arena, VOCABULARY, arena_copy(arena, text->str, text->len + 1), text->len),
                     joiner->starts, g_checksum_get_string(joiner->checksum)};
    Unit *unit = loader->prepared ? image_read(arena, loader->prepared, &joined) : NULL;
    unit = unit ? unit : parse_unit(arena, joined.source, NULL, false, error);
    if (unit && loader->image)
        image_write(loader->image, &joined, unit);
    if (unit && unit->first_error) {
        g_auto(GStrv) parts = g_regex_split_simple("^(.*?:[0-9]+): ", unit->first_error, G_REGEX_RAW, 0);
        g_set_error(error, SPLIFT_ERROR, 0, "%s: error: %s", parts[1], parts[2]);
        return NULL;
    }
    return unit;
}

/* The files share one translation unit, which is much faster than one each. */
static bool load_files(Loader *loader, char *const *paths, guint count, GError **error)
{
    g_autoptr(GString) all = g_string_new("");
    g_autoptr(GArray) starts = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(uint32_t)), 1);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    Joiner joiner = {all, starts, checksum};
    append_file(&joiner, VOCABULARY, loader->vocabulary);
    for (guint i = 0; i < count; i++) {
        const char *text = read_text(loader->library->arena, paths[i], error);
        if (!text || (g_str_has_suffix(paths[i], ".c") && !describe(loader, paths[i], text, error)))
            return false;
        append_file(&joiner, paths[i], text);
    }
    Unit *unit = unit_of(loader, &joiner, error);
    if (!unit)
        return false;
    g_ptr_array_add(loader->units, unit);
    FOR_ITEMS (Function, function, unit->functions) {
        const Concept *owner = concept_of(loader, g_hash_table_lookup(loader->functions, function->name));
        if (owner)
            return fail_at(function->span, error, "%s already has a function named %s", owner->name,
                           function->name);
        if (!function->is_static || !concept_of(loader, function))
            g_hash_table_insert(loader->functions, (char *)function->name, function);
    }
    return true;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool load_folder(Loader *loader, const char *folder, bool is_own, GError **error)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_suffix(name, ".c") || (is_own && strcmp(name, "blas.h") == 0))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_strings);
    if (!dir || is_own)
        return dir && load_files(loader, (char **)paths->pdata, paths->len, error);
    FOR_ITEMS (char, path, paths)
        if (!load_files(loader, &path, 1, error))
            return false;
    return true;
}

static const Function *find_function(const char *name, G_GNUC_UNUSED const Function *caller, void *loader)
{
    return g_hash_table_lookup(((Loader *)loader)->functions, name);
}

typedef struct {
    Loader *loader;
    Form *form;
} FormReader;

/* Stops at a call that means nothing. */
static bool read_call(Stmt *stmt, void *context)
{
    FormReader *reader = context;
    Form *form = reader->form;
    if (stmt->kind != ST_CALL || !stmt->name)
        return false;
    const Condition *condition = condition_named(stmt->name);
    const Concept *lower = concept_of(reader->loader, find_function(stmt->name, NULL, reader->loader));
    if (lower && lower != form->concept) {
        list_add_once(form->lower, lower);
        list_add_once(form->concept->lower, lower);
    }
    if (condition) {
        form->traits |= condition->traits;
        /* The others look at the kernel, which one that decides alone has to find first. */
        g_ptr_array_insert(form->conditions, condition->traits & DECIDES_ALONE ? 0 : -1, (void *)condition);
    }
    return !lower && !condition && stmt->is_library && (!stmt->target || stmt->target->type == TYPE_I32);
}

static const char *fault_of(Arena *arena, Form *form)
{
    if (!form->nest)
        return "has no loop";
    if (form->nest->disturbances->len)
        return "has a jump or a volatile access in its loop";
    FOR_ITEMS (const Loop, loop, form->nest->loops)
        if (!loop->index)
            return "has a loop without a counter";
    weigh_form(form);
    if (!form->nest->effects->len)
        return "has a loop that changes nothing";
    FOR_ITEMS (const Condition, condition, form->conditions)
        if (condition->traits & NEEDS_TWO_LOOPS && (form->depth < 2 || form->traits & DECIDES_ALONE))
            return arena_printf(arena, "calls %s, which needs two loops", condition->name);
    if (form->depth > MAX_FORM_DEPTH || form->nest->effects->len > MAX_FORM_EFFECTS)
        return "has too many loops or effects: five loops and four effects are the most";
    return NULL;
}

static bool add_form(Loader *loader, Concept *concept, const Function *function, GError **error)
{
    Arena *arena = loader->library->arena;
    Form *form =
        NEW(arena, Form, concept, function, .conditions = arena_list(arena), .lower = arena_list(arena));
    const Stmt *unknown = stmts_find(function->body, read_call, &(FormReader){loader, form});
    if (unknown)
        return fail_at(unknown->span, error, "%s is no concept, condition or declared hole", unknown->name);
    const Stmt *last = NULL;
    FOR_STMTS (stmt, normalise_function(arena, function, &(Linker){find_function, loader}))
        last = stmt->kind == ST_LOOP ? stmt : last;
    form->nest = last ? nest_of(arena, normalise_loop(arena, last), true) : NULL;
    const char *fault = fault_of(arena, form);
    g_ptr_array_add(concept->forms, form);
    return !fault || fail_at(function->span, error, "%s %s", function->name, fault);
}

static void add_beneath(GPtrArray *beneath, const Concept *concept)
{
    FOR_ITEMS (const Concept, lower, concept->lower)
        if (list_add_once(beneath, lower))
            add_beneath(beneath, lower);
}

static bool add_forms(Loader *loader, GError **error)
{
    FOR_ITEMS (const Unit, unit, loader->units)
        FOR_ITEMS (const Function, function, unit->functions)
            if (concept_of(loader, function) && !function->is_static &&
                !add_form(loader, concept_of(loader, function), function, error))
                return false;
    FOR_ITEMS (const Concept, concept, loader->library->concepts) {
        add_beneath(concept->beneath, concept);
        if (!concept->forms->len) {
            g_set_error(error, SPLIFT_ERROR, 0, "%s:1: error: %s defines no function", concept->path,
                        concept->name);
            return false;
        }
    }
    return true;
}

static Library *load(Arena *arena, const char *const *folders, const uint8_t *prepared, GByteArray *image,
                     GError **error)
{
    Library *library = NEW(arena, Library, arena, arena_list(arena), arena_table(arena, NULL, NULL));
    g_autofree char *vocabulary = g_build_filename(folders[0], VOCABULARY, NULL);
    g_autoptr(GRegex) head = g_regex_new(HEAD, G_REGEX_DOTALL, 0, NULL);
    Loader loader = {prepared,
                     image,
                     library,
                     read_text(arena, vocabulary, error),
                     head,
                     arena_table(arena, g_str_hash, g_str_equal),
                     arena_table(arena, NULL, NULL),
                     arena_list(arena)};
    if (!loader.vocabulary)
        return NULL;
    for (int i = 0; folders[i]; i++)
        if (!load_folder(&loader, folders[i], i == 0, error))
            return NULL;
    FOR_ITEMS (Function, function, ((Unit *)loader.units->pdata[0])->functions)
        if (!concept_of(&loader, function))
            g_hash_table_insert(library->blas, (char *)function->name, function);
    return add_forms(&loader, error) ? library : NULL;
}

Library *library_load(Arena *arena, const char *const *folders, const uint8_t *prepared, GError **error)
{
    return load(arena, folders, prepared, NULL, error);
}

GByteArray *library_prepare(const char *folder, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GByteArray) image = g_byte_array_new();
    return load(arena, (const char *[]){folder, NULL}, NULL, image, error) ? g_steal_pointer(&image) : NULL;
}

const Concept *library_find(const Library *library, const char *name)
{
    FOR_ITEMS (const Concept, concept, library->concepts)
        if (g_ascii_strcasecmp(concept->name, name) == 0)
            return concept;
    return NULL;
}

const Function *library_blas(const Library *library, const char *name)
{
    /* The precision's letter and a final underscore make no difference to a match. */
    const char *prefix = g_str_has_prefix(name, "cblas_") ? "cblas_" : "";
    const char *routine = name + strlen(prefix);
    if (!*routine || !strchr("sd", *routine))
        return NULL;
    int length = (int)strlen(routine + 1) - g_str_has_suffix(routine, "_");
    g_autofree char *model = g_strdup_printf("%s_%.*s", *prefix ? "cblas" : "blas", length, routine + 1);
    return g_hash_table_lookup(library->blas, g_intern_string(model));
}
