#include "cli/screen.h"
#include "cli/command.h"

#include <string.h>

/* Under these, the compiler means something else by the text than splift reads, or the runtime does not fit.
 */
#define FOREIGN_FLAGS                                                                                        \
    "-m32 -mx32 -m16 -mfpmath=*387* -mfpmath=both -mabi=ms -mlong-double-64 -mlong-double-128 "              \
    "-fpack-struct* -fsingle-precision-constant -ftrapv -fsso-struct=* -fexec-charset=* -fopenacc "          \
    "-ffreestanding "                                                                                        \
    "-fsanitize=*thread* -fsanitize=*memory* -traditional* -fpreprocessed -fdirectives-only -include-pch"

bool has_own_loop(const Source *source)
{
    const char *text = source->text;
    for (Token token = source_token(source, 0); token.kind != TOKEN_END;
         token = source_token(source, token.end)) {
        /* `do { ... } while (0)` is none, and a loop that is made of a goto is never replaced. */
        bool repeats = token_is(text, token, "while") &&
                       !token_is(text, source_token(source, source_token(source, token.end).end), "0");
        if ((repeats || token_is(text, token, "for")) && !source_place(source, token.begin).in_system_header)
            return true;
    }
    return false;
}

const char *flags_obstacle(Arena *arena, char *const *flags)
{
    const char *flag = last_flag(flags, FOREIGN_FLAGS);
    return flag ? arena_printf(arena, "splift replaces nothing under %s", flag) : NULL;
}

/* clang expands a macro there when it compiles, but not when it only preprocesses. */
static bool packs_by_macro(const Source *source, uint32_t start)
{
    for (const char *at = source->text + start; (at = strstr(at, "\n#pragma pack")); at++) {
        g_autofree char *line = g_strndup(at + 1, strcspn(at + 1, "\n"));
        if (g_regex_match_simple("[(,]\\s*(?!push\\b|pop\\b)[A-Za-z_]\\w*\\s*\\)", line, 0, 0))
            return true;
    }
    return false;
}

const char *text_obstacle(const Source *source, uint32_t start)
{
    for (const char *at = source->text + start; (at = strstr(at, "__splift_")); at++)
        if (!g_str_has_suffix(source_place(source, (uint32_t)(at - source->text)).file, "/splift.h") &&
            !g_str_has_prefix(at, "__splift_host"))
            return "the file has been rewritten already";
    return packs_by_macro(source, start) ? "a #pragma pack takes its value from a macro" : NULL;
}

uint32_t end_of_header(const Source *source, const char *header)
{
    uint32_t end = 0;
    for (Token token = source_token(source, 0);
         token.kind != TOKEN_END && strcmp(source_place(source, token.begin).file, header) == 0;
         token = source_token(source, token.end))
        end = token.end;
    return end;
}
