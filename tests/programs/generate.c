/* Prints a C program made at random from a grammar. inputs/grammar.txt describes the notation. */
#include <glib.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    GHashTable *rules; /* name -> its alternatives, as GStrings */
    GHashTable *bound; /* name -> the text that it stands for throughout this case */
    GRand *random;
    unsigned turn;
} Generator;

static GHashTable *read_rules(const char *text)
{
    GHashTable *rules = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *alternatives = NULL;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (g_ascii_isalpha(**line)) {
            g_auto(GStrv) parts = g_strsplit(*line, " | ", -1);
            g_hash_table_insert(rules, g_strdup(parts[0]), alternatives = g_ptr_array_new());
            for (char **part = parts + 1; *part; part++)
                g_ptr_array_add(alternatives, g_string_new(*part));
        } else if (**line == '|' && alternatives) {
            g_ptr_array_add(alternatives, g_string_new(*line + 2));
        } else if (**line == ' ' && alternatives && alternatives->len) {
            g_string_append_printf(alternatives->pdata[alternatives->len - 1], "\n%s", *line + 2);
        }
    }
    return rules;
}

static void expand(Generator *generator, const char *text, GString *out);

static void expand_rule(Generator *generator, const char *name, bool in_turn, GString *out)
{
    const GPtrArray *alternatives = g_hash_table_lookup(generator->rules, name);
    if (!alternatives)
        g_error("the grammar has no rule %s", name);
    unsigned choice = in_turn ? generator->turn : g_rand_int(generator->random) >> 8;
    expand(generator, ((GString *)alternatives->pdata[choice % alternatives->len])->str, out);
}

static const char *bound_text(Generator *generator, const char *name)
{
    if (!g_hash_table_contains(generator->bound, name)) {
        GString *text = g_string_new("");
        expand_rule(generator, name, false, text);
        g_hash_table_insert(generator->bound, g_strdup(name), g_string_free(text, FALSE));
    }
    return g_hash_table_lookup(generator->bound, name);
}

/* `text` follows an at sign. Returns what follows the reference. */
static const char *expand_reference(Generator *generator, const char *text, GString *out)
{
    int mode = strchr("@+(", *text) ? *text++ : ' ';
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    g_autofree char *name = g_strndup(text, length);
    text += length;
    if (mode == '(') {
        g_autofree char *value = g_strndup(text + 1, strcspn(text + 1, ")"));
        GString *expanded = g_string_new("");
        expand(generator, value, expanded);
        g_hash_table_insert(generator->bound, g_steal_pointer(&name), g_string_free(expanded, FALSE));
        return strchr(text, ')') + 1;
    }
    if (mode == '@')
        g_string_append(out, bound_text(generator, name));
    else
        expand_rule(generator, name, mode == '+', out);
    return text;
}

static void expand(Generator *generator, const char *text, GString *out)
{
    while (*text) {
        char c = *text++;
        if (c == '@')
            text = expand_reference(generator, text, out);
        else if (c == '$' || c == '`')
            g_string_append(out, bound_text(generator, c == '$' ? "place" : "number"));
        else if (c != '~')
            g_string_append_c(out, c);
    }
}

int main(int argc, char **argv)
{
    g_autofree char *grammar = NULL;
    guint64 first, count;
    if (argc != 4 || !g_file_get_contents(argv[1], &grammar, NULL, NULL) ||
        !g_ascii_string_to_unsigned(argv[2], 10, 0, G_MAXINT, &first, NULL) ||
        !g_ascii_string_to_unsigned(argv[3], 10, 1, G_MAXINT, &count, NULL)) {
        fputs("Usage: generate GRAMMAR FIRST_SEED CASES\n", stderr);
        return 2;
    }
    Generator generator = {read_rules(grammar),
                           g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), g_rand_new()};
    g_autoptr(GString) out =
        g_string_new("#include \"world.h\"\n\nconst int may_round_upward = MAY_ROUND_UPWARD;\n\n"),
                       table = g_string_new("");
    for (generator.turn = (unsigned)first; generator.turn < first + count; generator.turn++) {
        g_rand_set_seed(generator.random, generator.turn);
        g_hash_table_remove_all(generator.bound);
        g_hash_table_insert(generator.bound, g_strdup("number"), g_strdup_printf("%u", generator.turn));
        expand(&generator, "@case\n\n", out);
        expand(&generator, "    {`, sizeof(I`), sizeof(R`), case`},\n", table);
    }
    printf("%sconst Case cases[] = {\n%s    {0}};\n", out->str, table->str);
    return 0;
}
