/* Appends one JSON line for each site that ran to the file that SPLIFT_STATS names. */
#include "runtime/backend.h"
#include "runtime/policy.h"

#include <stdio.h>

/* The rewriter has made file names valid UTF-8. */
static void put_string(FILE *out, const char *name, const char *text)
{
    (void)fprintf(out, ", \"%s\": \"", name);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        (void)fprintf(out, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
    (void)fputc('"', out);
}

static void put_site(FILE *out, const Site *site)
{
    const Statistics *counts = &site->statistics;
    long calls = counts->calls + counts->declined, nanoseconds = (long)(counts->seconds * 1e9);
    (void)fputs("{\"version\": 1", out);
    put_string(out, "file", site->file);
    (void)fprintf(out, ", \"line\": %d", site->line);
    put_string(out, "concept", site->concept);
    /* Not %f, which follows the program's locale. */
    (void)fprintf(out,
                  ", \"calls\": %ld, \"fast\": %ld, \"original\": %ld, \"packed\": %ld, \"tests\": %ld, "
                  "\"inspections\": %ld, \"refreshes\": %ld, \"races\": %ld, "
                  "\"races_won\": %ld, \"away\": %ld, \"where\": \"%s\", \"seconds\": %ld.%09ld",
                  calls, counts->fast, calls - counts->fast, counts->packed, counts->tests,
                  counts->inspections, counts->refreshes, counts->races, counts->races_won, counts->away,
                  counts->away ? backend->name : "threads", nanoseconds / 1000000000,
                  nanoseconds % 1000000000);
    if (counts->away)
        (void)fprintf(out, ", \"moved\": %ld", counts->moved);
    if (counts->why)
        put_string(out, "why", counts->why);
    (void)fputs("}\n", out);
}

/* A line at a time, so that the lines of several processes do not mix. */
void statistics_write(const Site *sites)
{
    FILE *out = sites ? fopen(settings.statistics, "ae") : NULL;
    for (const Site *site = sites; out && site; site = site->next) {
        if (site->statistics.calls)
            put_site(out, site);
        (void)fflush(out);
    }
    if (sites && (!out || ferror(out) | fclose(out)))
        (void)fprintf(stderr, "splift: cannot write the statistics to %s: %m\n", settings.statistics);
}
