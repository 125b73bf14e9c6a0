#include "recognizer/directives.h"

#include <string.h>

/* Patterns see a directive without its white space, but for one blank between two words. */
#define NAME "[^(), ]+"
#define NAMES "(" NAME "(?:," NAME ")*)"

typedef struct {
    const char *name, *roles[3], *scattered;
    bool is_by_columns;
} Format;

static const Format formats[] = {{"CRS", {"C", "col", "first"}, "BRS", false},
                                 {"CCS", {"C", "col", "first"}, "BCS", true},
                                 {"COO", {"C", "row", "col"}, "BRS", false}};

typedef struct {
    const Format *format;
    GPtrArray *idioms;
    bool is_distributed;
} Sparse;

typedef struct {
    Arena *arena;
    const GPtrArray *idioms;
    GHashTable *sparses;       /* by name */
    GHashTable *placed;        /* the names of vectors that are connected or aligned */
    GHashTable *distributions; /* by Idiom */
} Reader;

static char *squeezed(Arena *arena, const char *text, Token range)
{
    g_autoptr(GString) out = g_string_new("");
    bool follows_word = false;
    for (Token token = token_at(text, range.end, range.begin); token.kind != TOKEN_END;
         token = token_at(text, range.end, token.end)) {
        g_string_append(out, follows_word && token.kind == TOKEN_WORD ? " " : "");
        g_string_append_len(out, text + token.begin, token.end - token.begin);
        follows_word = token.kind == TOKEN_WORD;
    }
    return arena_printf(arena, "%s", out->str);
}

static const char *name_in(const Reader *reader, const Idiom *idiom, const char *role)
{
    const Operand *operand = idiom_operand(idiom, role);
    return operand ? squeezed(reader->arena, operand->name, (Token){.end = (uint32_t)strlen(operand->name)})
                   : "";
}

static char **split_names(const Reader *reader, const char *names)
{
    return arena_adopt(reader->arena, g_strsplit(names, ",", -1), (GDestroyNotify)g_strfreev);
}

static const char *arrays_of(const Reader *reader, const Idiom *idiom, const Format *format)
{
    return arena_printf(reader->arena, "%s,%s,%s", name_in(reader, idiom, format->roles[0]),
                        name_in(reader, idiom, format->roles[1]), name_in(reader, idiom, format->roles[2]));
}

static const char *explain_mismatch(const Reader *reader, const Format *format, const char *values)
{
    FOR_ITEMS (const Idiom, idiom, reader->idioms) {
        if (strcmp(name_in(reader, idiom, "C"), values) != 0)
            continue;
        const char *arrays = arrays_of(reader, idiom, format);
        int line = span_place(idiom->loop->span).line;
        return strstr(arrays, ",,") || g_str_has_suffix(arrays, ",")
                   ? arena_printf(reader->arena, "the %s of line %d does not keep %s in %s",
                                  idiom->concept->name, line, values, format->name)
                   : arena_printf(reader->arena, "the %s of line %d has %s(%s)", idiom->concept->name, line,
                                  format->name, arrays);
    }
    return arena_printf(reader->arena, "no loop that was recognised takes a sparse matrix's values from %s",
                        values);
}

/* Each of these takes the groups of its pattern, and returns null or what is wrong. */
static const char *read_sparse(Reader *reader, char **parts)
{
    Sparse *sparse = NEW(reader->arena, Sparse, formats, arena_list(reader->arena));
    while (g_ascii_strcasecmp(sparse->format->name, parts[2]) != 0)
        sparse->format++;
    if (g_hash_table_contains(reader->sparses, parts[1]))
        return arena_printf(reader->arena, "%s is declared twice", parts[1]);
    const GPtrArray *matrices = infer_matrices(reader->arena, reader->idioms);
    FOR_ITEMS (const Matrix, matrix, matrices)
        FOR_ITEMS (const Idiom, idiom, matrix->idioms)
            if (strcmp(arrays_of(reader, idiom, sparse->format), parts[3]) == 0)
                g_ptr_array_extend(sparse->idioms, matrix->idioms, NULL, NULL);
    if (!sparse->idioms->len)
        return explain_mismatch(reader, sparse->format, split_names(reader, parts[3])[0]);
    g_hash_table_insert(reader->sparses, parts[1], sparse);
    return NULL;
}

static const char *undeclared(const Reader *reader, const char *name)
{
    return arena_printf(reader->arena, "no earlier `#pragma splift sparse` declares %s", name);
}

static const char *read_distribute(Reader *reader, char **parts)
{
    Sparse *sparse = g_hash_table_lookup(reader->sparses, parts[1]);
    if (!sparse)
        return undeclared(reader, parts[1]);
    if (sparse->is_distributed)
        return arena_printf(reader->arena, "%s is distributed twice", parts[1]);
    const char *names[] = {[DISTRIBUTION_MRD] = "MRD",
                           [DISTRIBUTION_BLOCK] = "BLOCK",
                           [DISTRIBUTION_SCATTERED] = sparse->format->scattered};
    for (guint distribution = 0; distribution < G_N_ELEMENTS(names); distribution++) {
        if (g_ascii_strcasecmp(names[distribution], parts[2]) != 0)
            continue;
        FOR_ITEMS (Idiom, idiom, sparse->idioms)
            g_hash_table_insert(reader->distributions, idiom, GUINT_TO_POINTER(distribution));
        sparse->is_distributed = true;
        return NULL;
    }
    return arena_printf(reader->arena, "a matrix in %s takes MRD, BLOCK or %s, and not %s",
                        sparse->format->name, sparse->format->scattered, parts[2]);
}

typedef struct {
    const Reader *reader;
    const char *name;
} Wanted;

static bool is_array_named(const Expr *expr, void *context)
{
    const Wanted *wanted = context;
    return expr->kind == EX_LOAD && expr->array &&
           strcmp(squeezed(wanted->reader->arena, expr->array, (Token){.end = (uint32_t)strlen(expr->array)}),
                  wanted->name) == 0;
}

static bool uses_array(Stmt *stmt, void *wanted)
{
    return stmt_find_read(stmt, is_array_named, wanted) ||
           (stmt->target && is_array_named(stmt->target, wanted));
}

static const char *place_vector(Reader *reader, char *name)
{
    g_hash_table_add(reader->placed, name);
    FOR_ITEMS (const Idiom, idiom, reader->idioms)
        if (stmts_find(idiom->loop, uses_array, &(Wanted){reader, name}))
            return NULL;
    return arena_printf(reader->arena, "no loop that was recognised uses an array %s", name);
}

/* A scatter's result, and a gather's operand, go with the index that is stored. */
static const char *check_dimension(const Reader *reader, const Sparse *sparse, const char *name,
                                   bool is_columns)
{
    const Idiom *against = NULL;
    FOR_ITEMS (const Idiom, idiom, sparse->idioms) {
        bool scatters = strcmp(idiom->concept->name, "VMXF") == 0,
             is_result = is_columns == (scatters != sparse->format->is_by_columns);
        if (strcmp(name_in(reader, idiom, is_result ? "a" : "b"), name) == 0)
            return NULL;
        against = strcmp(name_in(reader, idiom, is_result ? "b" : "a"), name) == 0 ? idiom : against;
    }
    return against ? arena_printf(reader->arena, "the %s of line %d uses %s along the matrix's %s",
                                  against->concept->name, span_place(against->loop->span).line, name,
                                  is_columns ? "rows" : "columns")
                   : NULL;
}

static const char *read_connect(Reader *reader, char **parts)
{
    const Sparse *sparse = g_hash_table_lookup(reader->sparses, parts[2]);
    const char *fault = sparse ? NULL : undeclared(reader, parts[2]);
    for (char **name = split_names(reader, parts[1]); *name && !fault; name++)
        if (!(fault = place_vector(reader, *name)))
            fault = check_dimension(reader, sparse, *name, parts[3][0] == ':');
    return fault;
}

static const char *read_align(Reader *reader, char **parts)
{
    const char *fault =
        g_hash_table_contains(reader->placed, parts[2])
            ? NULL
            : arena_printf(reader->arena, "no earlier directive connects or aligns %s", parts[2]);
    for (char **name = split_names(reader, parts[1]); *name && !fault; name++)
        fault = place_vector(reader, *name);
    return fault;
}

typedef struct {
    const char *keyword, *pattern, *form;
    const char *(*read)(Reader *reader, char **parts);
} Directive;

static const Directive directives[] = {
    {"sparse", "(\\w+)\\((CRS|CCS|COO)\\((" NAME "," NAME "," NAME ")\\)\\)",
     "MATRIX(CRS(values, columns, starts)), or CCS(values, rows, starts), or COO(values, rows, columns)",
     read_sparse},
    {"distribute", "(\\w+)\\((\\w+)\\)", "MATRIX(MRD), or BLOCK, BRS or BCS", read_distribute},
    {"connect", NAMES " with (\\w+)\\((:,\\w+|\\w+,:)\\)",
     "VECTOR, ... with MATRIX(i, :), or with MATRIX(:, j)", read_connect},
    {"align", NAMES " with (" NAME ")", "VECTOR, ... with VECTOR", read_align},
};

/* A header's directives may be meant for the loops of another file, so only their form must be right. */
static const char *read_directive(Reader *reader, const char *text, bool is_own)
{
    size_t length = strcspn(text, " (");
    for (const Directive *directive = directives; directive < directives + G_N_ELEMENTS(directives);
         directive++) {
        if (length != strlen(directive->keyword) ||
            g_ascii_strncasecmp(text, directive->keyword, length) != 0)
            continue;
        g_autoptr(GRegex) regex = g_regex_new(arena_printf(reader->arena, "^ %s$", directive->pattern),
                                              G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(regex, text + length, 0, &match))
            return arena_printf(reader->arena, "the form is `#pragma splift %s %s`", directive->keyword,
                                directive->form);
        const char *fault = directive->read(
            reader, arena_adopt(reader->arena, g_match_info_fetch_all(match), (GDestroyNotify)g_strfreev));
        return is_own ? fault : NULL;
    }
    return "`#pragma splift` takes sparse, distribute, connect or align";
}

GHashTable *read_directives(Arena *arena, const Source *source, const GPtrArray *idioms, GError **error)
{
    Reader reader = {arena, idioms, arena_table(arena, g_str_hash, g_str_equal),
                     arena_table(arena, g_str_hash, g_str_equal), arena_table(arena, NULL, NULL)};
    const char *text = source->text;
    for (const char *at = text; (at = strstr(at, "\n#pragma splift")); at++) {
        Token line = token_at(text, source->length, (uint32_t)(at - text)),
              owner = token_at(text, line.end, line.begin + (uint32_t)strlen("#pragma"));
        Place place = source_place(source, line.begin);
        const char *fault =
            token_is(text, owner, "splift")
                ? read_directive(&reader, squeezed(arena, text, (Token){.begin = owner.end, .end = line.end}),
                                 strcmp(place.file, source->path) == 0)
                : NULL;
        if (fault) {
            g_set_error(error, SPLIFT_ERROR, 0, "%s:%d: error: %s", place.file, place.line, fault);
            return NULL;
        }
    }
    return reader.distributions;
}
