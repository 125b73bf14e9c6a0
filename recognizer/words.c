#include "recognizer/words.h"

#include <fnmatch.h>
#include <string.h>

void words_add(GPtrArray *words, const char *const *more)
{
    for (; *more; more++)
        g_ptr_array_add(words, (char *)*more);
}

char **words_end(GPtrArray *words)
{
    g_ptr_array_add(words, NULL);
    return (char **)words->pdata;
}

bool matches_any(const char *word, const char *patterns)
{
    while (*patterns) {
        char pattern[64];
        size_t length = strcspn(patterns, " ");
        g_strlcpy(pattern, patterns, MIN(length + 1, sizeof pattern));
        if (fnmatch(pattern, word, 0) == 0)
            return true;
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

const char *last_flag(char *const *flags, const char *patterns)
{
    const char *last = NULL;
    for (; *flags; flags++)
        last = matches_any(*flags, patterns) ? *flags : last;
    return last;
}

bool is_flag_on(char *const *flags, const char *on, const char *off)
{
    bool is_on = false;
    for (; *flags; flags++)
        is_on = matches_any(*flags, on) || (is_on && !matches_any(*flags, off));
    return is_on;
}
