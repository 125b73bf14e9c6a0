/* Very long and very deep code. Work that grew much faster than the input would not finish. */
#include "tests/recognizer/support.h"

#define PRODUCT "for (i = 0; i < n; i++) for (k = p[i]; k < p[i + 1]; k++) y[i] += v[k] * x[c[k]];\n"
#define LOOP "for (i = 0; i < n; i++) {\n"

/* The function is `head`, `count` times `piece` (in which # is its number), `middle`, and `count` times
 * `tail`. */
static const struct {
    const char *head, *piece, *middle, *tail;
    int count;
    guint idioms;
} shapes[] = {
    {"", PRODUCT, "", "", 2000, 2000},
    {"for (int t = 0; t < n; t++) {", PRODUCT, "}", "", 2000, 2000},
    {"", "i = 0; a#: y[i] = x[c[i]]; if (++i < n) goto a#;\n", "", "", 2000, 2000},
    {LOOP, "y[i + # * n] = x[i] * #;\n", "}", "", 5000, 1},
    {LOOP, "y[c[i + #]] += v[i] * x[c[i] + #];\n", "}", "", 2000, 1},
    {LOOP, "if (c[i] == #) s = x[i] + #; else\n", "s = 0; y[i] = s; }", "", 400, 1},
    {LOOP, "if (x[i] > #) s = s * s + #;\n", "y[i] = s; }", "", 2000, 0},
    {LOOP, "if (c[i] == #) continue; y[i] += #;\n", "}", "", 2000, 1},
    {LOOP "switch (c[i]) {", "case #: y[i] = #; break;\n", "} }", "", 2000, 0},
    {LOOP "s = x[i];", "s = s * s + s;\n", "y[i] = s; }", "", 5000, 1},
    {LOOP "k = i;", "k = c[k] + c[k + 1];\n", "y[i] = x[k]; }", "", 2000, 1},
    {LOOP "k = i;", "k = k * k + k + #;\n", "y[i] = x[k]; }", "", 2000, 0},
    {LOOP "y[i] = x[i]", " + v[i + #] * x[i]", "; }", "", 1500, 1},
    {LOOP "y[i] = x[", "c[", "i", "]", 400, 1},
    {"", "for (int i# = 0; i# < n; i#++) {\n", "s += 1;", "}", 200, 0},
    {LOOP, "y[i] = twice8(y[i]);\n", "}", "", 2000, 0},
};

static void repeat(GString *out, const char *piece, int count)
{
    for (int i = 0; i < count; i++)
        for (const char *at = piece; *at; at++)
            if (*at == '#')
                g_string_append_printf(out, "%d", i + 2);
            else
                g_string_append_c(out, *at);
}

START_TEST(large_functions_finish)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) text = g_string_new("static double twice1(double a) { return a * a; }\n");
    for (int i = 2; i <= 8; i++)
        g_string_append_printf(text, "static double twice%d(double a) { return twice%d(twice%d(a)); }\n", i,
                               i - 1, i - 1);
    g_string_append_printf(
        text, "void f(int n, int *p, int *c, double *v, double *x, double *y, double s) { int i, k;\n%s",
        shapes[_i].head);
    repeat(text, shapes[_i].piece, shapes[_i].count);
    g_string_append(text, shapes[_i].middle);
    repeat(text, shapes[_i].tail, shapes[_i].count);
    g_string_append(text, g_str_has_suffix(shapes[_i].head, "[") ? "]; } }" : "}");
    ck_assert_uint_eq(recognize_text(arena, own_library(), text->str).idioms->len, shapes[_i].idioms);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("size");
    tcase_add_loop_test(tests, large_functions_finish, 0, G_N_ELEMENTS(shapes));
    return run_tests("size", tests);
}
