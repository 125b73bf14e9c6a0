/* The hierarchy, and concepts that a user adds. */
#include "tests/recognizer/support.h"

#include <glib/gstdio.h>
#include <string.h>

static const Library *load_with(Arena *arena, const char *text, GError **error)
{
    g_autofree char *folder = g_dir_make_tmp("splift-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "mine.c", NULL);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
    const Library *library =
        library_load(arena, (const char *[]){SOURCE_ROOT "/concepts", folder, NULL}, NULL, error);
    g_remove(path);
    g_rmdir(folder);
    return library;
}

static const char *concept_in(Arena *arena, const Library *library, const char *text)
{
    const GPtrArray *idioms = recognize_text(arena, library, text).idioms;
    return idioms->len ? ((const Idiom *)idioms->pdata[0])->concept->name : "nothing";
}

/* The first block of C in the manual's section on adding a concept. */
static char *example_of_the_manual(void)
{
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents(SOURCE_ROOT "/docs/concepts.md", &page, NULL, NULL));
    g_auto(GStrv) fields =
        g_regex_split_simple("## Adding a concept.*?```c\n(.*?)```", page, G_REGEX_DOTALL, 0);
    ck_assert_ptr_nonnull(fields[1]);
    return g_strdup(fields[1]);
}

#define ROWS(statement)                                                                                      \
    "void f(int n, int *p, int *c, double *v, double *x, double *y)"                                         \
    "{ for (int i = 0; i < n; i++) for (int k = p[i]; k < p[i + 1]; k++) " statement "; }"

START_TEST(a_user_adds_a_concept)
{
    g_autoptr(Arena) arena = arena_new();
    g_autofree char *clean = example_of_the_manual();
    g_auto(GStrv) lines = g_strsplit(clean, "\n", 0);
    g_autofree char *with_returns = g_strjoinv("\r\n", lines);
    g_autoptr(GError) error = NULL;
    const Library *library = load_with(
        arena, _i ? arena_printf(arena, "\xEF\xBB\xBF%s/* caf\xE9 */", with_returns) : clean, &error);
    ck_assert_msg(library, "%s", error->message);
    ck_assert(list_has(library_find(library, "ROW_SUMS")->lower, library_find(library, "VSUM")));
    ck_assert_str_eq(concept_in(arena, library, ROWS("y[i] += v[k]")), "ROW_SUMS");
    ck_assert_str_eq(concept_in(arena, own_library(), ROWS("y[i] += v[k]")), "ROW_REDUCE");
    ck_assert_str_eq(concept_in(arena, library, ROWS("y[i] += v[k] * x[c[k]]")), "MXFV");
}
END_TEST

#define HEAD "/** MINE: mine */\n"
#define LOOP(statement) HEAD "void mine(Index n, Value *x) {\nfor (Index i = 0; i < n; i++) " statement " }"

static const char *const faults[][2] = {
    {"void mine(void) {}", "mine.c:1: error: a concept starts with a comment"},
    {"", "mine.c:1: error: a concept starts with a comment"},
    {"/** MXFV: again */", "mine.c:1: error: there is already a concept named MXFV"},
    {HEAD, "mine.c:1: error: MINE defines no function"},
    {HEAD "void mine(Value *x) { x[0] = 1; }", "mine.c:2: error: mine has no loop"},
    {LOOP("x[i] = y[i];"), "mine.c:3: error: use of undeclared identifier 'y'"},
    {LOOP("x[i] = 1"), "mine.c:3: error: expected ';'"},
    {LOOP(";"), "mine.c:2: error: mine has a loop that changes nothing"},
    {LOOP("x[i] = finish(0, i);"), "mine.c:2: error: mine has a loop that changes nothing"},
    {LOOP("if (x[i]) return; else x[i] = 1;"), "mine.c:2: error: mine has a jump"},
    {LOOP("x[i] = x[i + 1] = x[i + 2] = x[i + 3] = x[i + 4] = 1;"), "mine.c:2: error: mine has too many"},
    {LOOP("vxdot(0, n, &x[i]);"), "mine.c:3: error: vxdot is no concept, condition or declared hole"},
    {HEAD "void mine(Index n, Value *x) { while (x[0]) x[1] += 1; }",
     "mine.c:2: error: mine has a loop without a counter"},
    {HEAD "void mine(Index n, Value *x) { follows_links(); for (Index i = 0; i < n; i++) x[i] = 1; }",
     "mine.c:2: error: mine calls follows_links, which needs two loops"},
    {HEAD "void mxfv(Index lo, Index hi, Value *a, const Value *b, const Value *C, const Index *col) {}",
     "mine.c:2: error: MXFV already has a function named mxfv"},
};

START_TEST(a_faulty_concept_is_named)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(load_with(arena, faults[_i][0], &error));
    ck_assert_msg(strstr(error->message, faults[_i][1]), "%s", error->message);
}
END_TEST

/* A condition may ask for operands that a user's concept does not have. */
START_TEST(any_condition_may_be_called)
{
    static const char *const names[] = {"has_square_blocks",     "keeps_its_factors",
                                        "corrects_by_residual",  "walks_rows_in_halves",
                                        "restarts_at_first_row", "is_irregular"};
    g_autoptr(Arena) arena = arena_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *text = arena_printf(arena,
                                        HEAD "void mine(Index n, Value *x) { %s(); for (Index i = 0; i < n; "
                                             "i++) vsum(first(i), last(i), &x[i], x + n); }",
                                        names[i]);
        const Library *library = load_with(arena, text, NULL);
        ck_assert_ptr_nonnull(library);
        ck_assert_str_eq(concept_in(arena, library, ROWS("y[i] += v[k] * x[c[k]]")), "MXFV");
        ck_assert_str_ne(concept_in(arena, library, ROWS("y[i] += v[k]")), "nothing");
    }
}
END_TEST

START_TEST(nests_are_built_from_lower_concepts)
{
    FOR_ITEMS (const Concept, concept, own_library()->concepts) {
        ck_assert(!list_has(concept->beneath, concept));
        const Form *form = concept->forms->pdata[0];
        ck_assert_msg(form->depth == 1 || concept->lower->len, "%s", concept->name);
    }
}
END_TEST

START_TEST(pruning_changes_no_verdict)
{
    g_autoptr(Arena) arena = arena_new();
    Library *unpruned = library_load(arena, (const char *[]){SOURCE_ROOT "/concepts", NULL}, NULL, NULL);
    FOR_ITEMS (const Concept, concept, unpruned->concepts)
        FOR_ITEMS (Form, form, concept->forms)
            g_ptr_array_set_size(form->lower, 0);
    GPtrArray *units = arena_list(arena);
    g_autoptr(GDir) dir = g_dir_open(TESTS "/cases", 0, NULL);
    for (const char *name; (name = g_dir_read_name(dir));)
        g_ptr_array_add(units,
                        parse_file(arena, arena_printf(arena, "%s/cases/%s", TESTS, name), (char *[]){NULL}));
    const GPtrArray *with = recognize_units(arena, own_library(), units).idioms,
                    *without = recognize_units(arena, unpruned, units).idioms;
    ck_assert_uint_eq(with->len, without->len);
    for (guint i = 0; i < with->len; i++)
        ck_assert_str_eq(((Idiom *)with->pdata[i])->concept->name,
                         ((Idiom *)without->pdata[i])->concept->name);
}
END_TEST

static char *printed(Arena *arena, const Library *library)
{
    GString *out = g_string_new("");
    FOR_ITEMS (const Concept, concept, library->concepts)
        FOR_ITEMS (const Form, form, concept->forms) {
            Place place = span_place(form->nest->root->stmt->span);
            g_string_append_printf(out, "%s %s:%d:%d %d %u\n", concept->name, place.file, place.line,
                                   place.column, form->weight, form->traits);
            ir_print(out, form->function->body, 0);
            nest_print(out, form->nest);
        }
    ir_print(out, library_blas(library, "daxpy_")->body, 0);
    return arena_adopt(arena, g_string_free(out, FALSE), g_free);
}

/* The build's folder has another path than the installed one. */
START_TEST(prepared_concepts_equal_parsed_ones)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GByteArray) image = library_prepare(TESTS "/../../concepts", NULL);
    const Library *library =
        library_load(arena, (const char *[]){SOURCE_ROOT "/concepts", NULL}, image->data, NULL);
    ck_assert(strcmp(printed(arena, library), printed(arena, own_library())) == 0);

    /* A name that is changed in the image shows that it is the image which is read. */
    char *name = memmem(image->data, image->len, "\12blas_axpy", sizeof "\12blas_axpy"); /* after its size */
    name[strlen("\12blas_")] = 'o';
    library = library_load(arena, (const char *[]){SOURCE_ROOT "/concepts", NULL}, image->data, NULL);
    ck_assert_ptr_nonnull(library_blas(library, "doxpy_"));
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("library");
    tcase_add_loop_test(tests, a_user_adds_a_concept, 0, 2);
    tcase_add_loop_test(tests, a_faulty_concept_is_named, 0, G_N_ELEMENTS(faults));
    tcase_add_test(tests, any_condition_may_be_called);
    tcase_add_test(tests, nests_are_built_from_lower_concepts);
    tcase_add_test(tests, pruning_changes_no_verdict);
    tcase_add_test(tests, prepared_concepts_equal_parsed_ones);
    return run_tests("library", tests);
}
