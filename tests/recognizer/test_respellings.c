/* The normaliser, by property: seeded respellings of each concept must match, and a breaking edit must not.

   A kernel is written once, in a small notation that is spelt out anew for each seed:
       FOR(i;lo;hi) ... END   a loop          v[e]          an element of the array v
       ADD(place;a;b)         place += a * b  SUM(place;k;lo;hi;a;b)   the same over a loop, perhaps in a
   variable */
#include "tests/recognizer/support.h"

#include <string.h>

enum { SEEDS = 60 };

static const struct {
    const char *concept, *kernel;
    const char *from, *to; /* the breaking edit */
} kernels[] = {
    {"VGATHER", "FOR(i;0;n) y[i] = x[c[i]]; END", "x[", "y["},
    {"VSCATTER", "FOR(i;0;n) y[c[i]] = x[i]; END", "x[i]", "x[c[i]]"},
    {"VXAADDSV", "FOR(i;0;n) ADD(y[c[i]];f;v[i]) END", "v[i]", "v[c[i]]"},
    {"VXSUM", "FOR(i;0;n) s += x[c[i]]; END", "+=", "*="},
    {"VXDOTV", "FOR(i;0;n) ADD(s;v[i];x[c[i]]) END", "v[i]", "s"},
    {"VXMAXVAL", "FOR(i;0;n) if (x[c[i]] > s) s = x[c[i]]; END", "> s", "< s"},
    {"VXMINVAL", "FOR(i;0;n) s = s < x[c[i]] ? s : x[c[i]]; END", "s < ", "f < "},
    {"VXMAXLOC", "FOR(i;0;n) if (s < x[c[i]]) { s = x[c[i]]; at = i; } END", "s = x[c[i]];", ""},
    {"VXMINLOC", "FOR(i;0;n) if (x[c[i]] <= s) { at = c[i]; s = x[c[i]]; } END", "<=", ">="},
    {"VXMULADD", "FOR(i;0;n) ADD(y[i];v[i];x[c[i]]) END", "x[", "y["},
    {"VAXPY", "FOR(i;0;n) ADD(y[i];f;x[i]) END", "x[i]", "y[i + 1]"},
    {"VDOT", "FOR(i;0;n) ADD(s;y[i];x[i]) END", "x[i]", "x[c[i]]"},
    {"VMAP", "FOR(i;0;n) y[i] = f * x[i] - v[i]; END", "v[i]", "y[i - 1]"},
    {"VSUM", "FOR(i;0;n) s += x[i]; END", "+=", "= f * s +"},
    {"VMAX", "FOR(i;0;n) if (s < x[i]) s = x[i]; END", "s = ", "s += "},
    {"VMIN", "FOR(i;0;n) if (s > x[i]) s = x[i]; END", "s > ", "f > "},
    {"MXFV", "FOR(i;0;n) SUM(y[i];k;p[i];p[i + 1];v[k];x[c[k]]) END", "x[", "y["},
    {"MXFV", "FOR(i;0;n) y[i] = 0; SUM(y[i];k;p[i];r[i];v[k];x[c[k]]) END", "x[c[k]]", "x[k]"},
    {"VMXF", "FOR(i;0;n) FOR(k;p[i];p[i + 1]) ADD(y[c[k]];v[k];x[i]) END END", "x[i]", "y[i]"},
    {"SPMV_SYM", "FOR(i;0;n) FOR(k;p[i];p[i + 1]) ADD(y[i];v[k];x[c[k]]) ADD(y[c[k]];v[k];x[i]) END END",
     "y[c[k]];v[k]", "y[c[k]];w[k]"},
    {"SPMV_COO", "FOR(k;0;n) ADD(y[r[k]];v[k];x[c[k]]) END", "x[", "y["},
    {"SPMV_ELL", "FOR(i;0;n) SUM(y[i];k;0;m;v[i * m + k];x[c[i * m + k]]) END", "c[i * m + k]", "c[k]"},
    {"SPMV_ELL", "FOR(k;0;m) FOR(i;0;n) ADD(y[i];v[k * n + i];x[c[k * n + i]]) END END", "x[", "y["},
    {"SPMV_JDS", "FOR(d;0;m) FOR(i;0;r[d]) ADD(y[i];v[p[d] + i];x[c[p[d] + i]]) END END", "y[i]", "y[d]"},
    {"SPMV_DIA", "FOR(d;0;m) FOR(i;0;n) ADD(y[i];v[d * n + i];x[i + c[d]]) END END", "i + c[d]", "c[d]"},
    {"SPMV_BSR",
     "FOR(i;0;n) FOR(k;p[i];p[i + 1]) FOR(a;0;m) SUM(y[i * m + a];b;0;m;v[(k * m + a) * m + b];x[c[k] * m + "
     "b]) END END END",
     "x[", "y["},
    {"SPMV_LIST", "FOR(i;0;n) for (int k = p[i]; k >= 0; k = r[k]) { ADD(y[i];v[k];x[c[k]]) } END", "x[",
     "y["},
    {"SPMM", "FOR(i;0;n) FOR(k;p[i];p[i + 1]) FOR(j;0;m) ADD(y[i * m + j];v[k];x[c[k] * m + j]) END END END",
     "y[i * m + j]", "y[i]"},
    {"SPGEMM",
     "FOR(i;0;n) FOR(k;p[i];p[i + 1]) FOR(q;r[c[k]];r[c[k] + 1]) ADD(y[h[q]];v[k];w[q]) END END END", "v[k]",
     "f"},
    {"TRSV_ROW", "FOR(i;0;n) SUM(y[i];k;p[i];p[i + 1];v[k];y[c[k]]) y[i] /= w[i]; END", "y[c", "x[c"},
    {"TRSV_COL", "FOR(i;0;n) y[i] /= w[i]; FOR(k;p[i];p[i + 1]) ADD(y[c[k]];v[k];y[i]) END END", "y[c",
     "x[c"},
    {"GAUSS_SEIDEL",
     "FOR(i;0;n) s = x[i]; FOR(k;p[i];p[i + 1]) ADD(s;v[k];y[c[k]]) END y[i] += s / w[i]; END", "y[c", "x[c"},
    {"HISTOGRAM", "FOR(k;0;n) h[c[k]]++; END", "h[", "c["},
    {"PREFIX_SUM", "FOR(i;0;n) h[i] = at; at += c[i]; END", "at +=", "at *="},
    {"SPTRANSPOSE", "FOR(i;0;n) FOR(k;p[i];p[i + 1]) at = h[c[k]]++; y[at] = v[k]; END END", "]++", "]"},
    {"MESH_GATHER", "FOR(i;0;n) ADD(y[i];v[i];(x[c[i]] - x[r[i]])) END", "x[r[i]]", "x[i]"},
    {"MESH_SCATTER", "FOR(i;0;n) ADD(y[c[i]];v[i];w[i]) ADD(y[r[i]];v[i];x[i]) END", "x[i]", "y[c[i]]"},
    {"GEMV", "FOR(i;0;n) SUM(y[i];j;0;m;v[i * m + j];x[j]) END", "x[j]", "y[j]"},
    {"GEMM", "FOR(i;0;n) FOR(j;0;n) SUM(y[i * n + j];k;0;m;v[i * m + k];w[k * n + j]) END END", "w[", "y["},
    {"SYRK", "FOR(i;0;n) FOR(j;0;i) SUM(y[i * n + j];k;0;m;v[k * n + i];v[k * n + j]) END END",
     "v[k * n + j]", "w[k * n + j]"},
    {"LU_DENSE",
     "FOR(k;0;n) FOR(i;k + 1;n) v[i * n + k] /= v[k * n + k]; FOR(j;k + 1;n) ADD(v[i * n + j];v[i * n + "
     "k];v[k * n + j]) END END END",
     "v[k * n + j]", "w[k * n + j]"},
    {"ILU",
     "FOR(i;0;n) FOR(k;p[i];p[i + 1]) h[c[k]] = k; END FOR(k;p[i];r[i]) v[k] /= v[r[c[k]]]; FOR(q;r[c[k]] + "
     "1;p[c[k] + 1]) if (h[c[q]]) { ADD(v[h[c[q]]];v[k];v[q]) } END END END",
     "v[q]", "w[q]"},
    {"LU_LEFT",
     "FOR(i;0;n) FOR(j;0;i) FOR(k;p[j];p[j + 1]) ADD(y[c[k]];v[k];y[j]) END END FOR(k;p[i];p[i + 1]) v[k] = "
     "y[c[k]] / y[i]; END END",
     "v[k] =", "w[k] ="},
};

static const char arrays[] = "vwxychpr"; /* four of real numbers, and four of whole ones */

typedef enum { PARAMETERS, GLOBALS, MEMBERS, EMBEDDED, RECORDS, ACCESSORS, POINTERS, HOME_COUNT } Home;

typedef struct {
    Arena *arena;
    GRand *random;
    Home home; /* of the arrays */
    int base, labels;
    const char *at;
    GString *out;
    GPtrArray *ends; /* the text that closes each open loop */
} Speller;

static int choice(Speller *speller, int count)
{
    return g_rand_int_range(speller->random, 0, count);
}

static const char *element(Speller *speller, char array, const char *subscript)
{
    Arena *arena = speller->arena;
    const char *at = speller->base ? arena_printf(arena, "%s - 1", subscript) : subscript;
    switch (speller->home) {
    case MEMBERS: return arena_printf(arena, "data->%c[%s]", array, at);
    case EMBEDDED: return arena_printf(arena, "common.%c[%s]", array, at);
    case RECORDS: return arena_printf(arena, "records[%s].%c", at, array);
    case ACCESSORS: return arena_printf(arena, "(*%c_at(data, %s))", array, at);
    case POINTERS: return arena_printf(arena, "(*(%c + (%s)))", array, at);
    default: return arena_printf(arena, "%c[%s]", array, at);
    }
}

/* Spells the notation up to the first of `stops` outside brackets, and passes over that. */
static const char *expression(Speller *speller, const char *stops)
{
    g_autoptr(GString) text = g_string_new("");
    while (!strchr(stops, *speller->at)) {
        char mark = *speller->at++;
        if (*speller->at == '[') {
            speller->at++;
            g_string_append(text, element(speller, mark, expression(speller, "]")));
        } else if (mark == '(') {
            g_string_append_printf(text, "(%s)", expression(speller, ")"));
        } else {
            g_string_append_c(text, mark);
        }
    }
    speller->at += *speller->at != '\0';
    return arena_printf(speller->arena, "%s", text->str);
}

/* Each pair opens and closes a loop; the letters stand for the counter, the bounds and a number of its own.
 */
static const char *const loops[][2] = {
    {"for (int I = L; I < H; I++) {", "}"},
    {"for (long I = L; I <= H - 1; I = 1 + I) {", "}"},
    {"{ int I = L, endN = H; while (endN > I) {", "++I; } }"},
    {"{ unsigned I; for (I = L; I != H; I += 1) {", "} }"},
    {"{ int I = L; for (int leftN = (H) - (L); leftN > 0; leftN--, I++) {", "} }"},
    {"{ int I = L; topN: if (I >= H) goto doneN; {", "} I++; goto topN; doneN:; }"},
    {"{ int I = L; if (I < H) do {", "} while (++I < H); }"},
    {"{ int I = L - 1; while (++I < H) {", "} }"},
    {"for (int I = H - 1; I >= L; I--) {", "}"},
    {"for (int I = L;; I++) { if (!(I < H)) break;", "}"},
};

static char *filled(Speller *speller, const char *pattern, const char *const *words)
{
    g_autoptr(GString) text = g_string_new("");
    for (const char *letters = "ILHN"; *pattern; pattern++)
        if (strchr(letters, *pattern))
            g_string_append(text, words[strchr(letters, *pattern) - letters]);
        else
            g_string_append_c(text, *pattern);
    return arena_printf(speller->arena, "%s\n", text->str);
}

static void open_loop(Speller *speller, const char *last_stop)
{
    const char *words[4];
    for (int i = 0; i < 3; i++)
        words[i] = expression(speller, i < 2 ? ";" : last_stop);
    words[3] = arena_printf(speller->arena, "%d", ++speller->labels);
    const char *const *loop = loops[choice(speller, G_N_ELEMENTS(loops))];
    g_string_append(speller->out, filled(speller, loop[0], words));
    g_ptr_array_add(speller->ends, filled(speller, loop[1], words));
}

static void close_loop(Speller *speller)
{
    g_string_append(speller->out, g_ptr_array_steal_index(speller->ends, speller->ends->len - 1));
}

static void spell_update(Speller *speller, const char *place)
{
    const char *factors[] = {expression(speller, ";"), NULL};
    factors[1] = expression(speller, ")");
    int first = choice(speller, 2);
    static const char *const updates[] = {"I += L * H;",
                                          "I -= L * H;",
                                          "I = L * H + I;",
                                          "{ double tN = L; I = I - H * tN; }",
                                          "{ double tN = L * H, uN = I; uN += tN; I = uN; }",
                                          "I = plus(I, L, H);"};
    const char *words[] = {place, factors[first], factors[!first],
                           arena_printf(speller->arena, "%d", ++speller->labels)};
    g_string_append(speller->out, filled(speller, updates[choice(speller, G_N_ELEMENTS(updates))], words));
}

static void spell_sum(Speller *speller)
{
    const char *place = expression(speller, ";");
    int style = choice(speller, 3);
    if (style)
        g_string_append_printf(speller->out, "{ double sum = %s;", style == 1 ? place : "0");
    open_loop(speller, ";");
    spell_update(speller, style ? "sum" : place);
    close_loop(speller);
    if (style)
        g_string_append_printf(speller->out, "%s %s sum; }", place, style == 1 ? "=" : "+=");
}

static bool takes(Speller *speller, const char *word)
{
    bool is_next = g_str_has_prefix(speller->at, word);
    speller->at += is_next ? strlen(word) : 0;
    return is_next;
}

static void spell_kernel(Speller *speller)
{
    while (*speller->at) {
        if (takes(speller, "FOR("))
            open_loop(speller, ")");
        else if (takes(speller, "END"))
            close_loop(speller);
        else if (takes(speller, "ADD("))
            spell_update(speller, expression(speller, ";"));
        else if (takes(speller, "SUM("))
            spell_sum(speller);
        else
            g_string_append_printf(speller->out, "%s ", expression(speller, " "));
    }
}

/* A declaration of every array, each from `format` with its type (L) and name (I). */
static const char *declarations(Speller *speller, const char *format)
{
    const char *text = "";
    for (int i = 0; i < 8; i++) {
        const char *words[] = {(char[]){arrays[i], 0}, i < 4 ? "Real" : "Whole"};
        text = arena_printf(speller->arena, "%s%s", text, filled(speller, format, words));
    }
    return text;
}

static char *respelt(Arena *arena, const char *kernel, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) out = g_string_new("");
    Speller speller = {arena, random, seed % HOME_COUNT, .at = kernel, .out = out, .ends = arena_list(arena)};
    speller.base = choice(&speller, 2);
    g_string_append_printf(out, "typedef %s Real; typedef %s Whole;\n",
                           choice(&speller, 2) ? "double" : "float",
                           (const char *[]){"int", "long", "unsigned short"}[choice(&speller, 3)]);
    g_string_append_printf(
        out, "struct data { %s } *data; struct { %s } common; struct { %s } *records; %s %s",
        declarations(&speller, "L *I;"), declarations(&speller, "L I[99];"), declarations(&speller, "L I;"),
        declarations(&speller, "static L I[99];"),
        declarations(&speller, "static L *I_at(struct data *d, long i) { return d->I + i; }"));
    g_string_append_printf(out,
                           "static double plus(double a, double b, double c) { return a + b * c; }\n"
                           "double kernel(int n, int m, double f, double s, int at %s) {\n",
                           speller.home == GLOBALS ? "" : declarations(&speller, ", L *I"));
    spell_kernel(&speller);
    return arena_printf(arena, "%s return s + at; }", out->str);
}

static bool is_found(const char *concept, const char *text)
{
    g_autoptr(Arena) arena = arena_new();
    const GPtrArray *idioms = recognize_text(arena, own_library(), text).idioms;
    FOR_ITEMS (const Idiom, idiom, idioms)
        if (strcmp(idiom->concept->name, concept) == 0)
            return true;
    return false;
}

START_TEST(respellings_match_and_broken_ones_do_not)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GString) broken = g_string_new(kernels[_i].kernel);
    ck_assert_uint_gt(g_string_replace(broken, kernels[_i].from, kernels[_i].to, 0), 0);
    for (guint32 seed = (guint32)_i * SEEDS; seed < ((guint32)_i + 1) * SEEDS; seed++) {
        const char *text = respelt(arena, kernels[_i].kernel, seed);
        ck_assert_msg(is_found(kernels[_i].concept, text), "no %s in %s", kernels[_i].concept,
                      strstr(text, "double kernel"));
        text = respelt(arena, broken->str, seed);
        ck_assert_msg(!is_found(kernels[_i].concept, text), "%s in %s", kernels[_i].concept,
                      strstr(text, "double kernel"));
    }
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("respellings");
    tcase_add_loop_test(tests, respellings_match_and_broken_ones_do_not, 0, G_N_ELEMENTS(kernels));
    return run_tests("respellings", tests);
}
