#include "cli/screen.h"
#include "recognizer/dialect.h"
#include "recognizer/words.h"

#include <string.h>

/* Under these, the compiler means something else by the text than splift reads; or it may round otherwise in
   each copy of a loop; or the program would see the generated functions run; or the runtime does not fit. */
#define FOREIGN_FLAGS                                                                                        \
    "-mfpmath=*387* -mfpmath=both -mlong-double-64 -mlong-double-128 -fpack-struct* "                        \
    "-fsingle-precision-constant -ftrapv -fsso-struct=* -f*exec-charset=* -fplan9-extensions -fopenacc "     \
    "-traditional* -fpreprocessed -fdirectives-only -include-pch "                                           \
    "-freciprocal-math -fapprox-func -fveclib=* "                                                            \
    "-finstrument-function* -fsanitize-coverage=* "                                                          \
    "-m32 -mx32 -m16 -mabi=ms -fcall-saved-* -fcall-used-* -ffixed-r* -ffreestanding -fsanitize=*thread* "   \
    "-fsanitize=*memory*"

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

const char *text_obstacle(const Source *source, uint32_t start)
{
    for (const char *at = source->text + start; (at = strstr(at, "__splift_")); at++)
        if (!g_str_has_suffix(source_place(source, (uint32_t)(at - source->text)).file, "/splift.h") &&
            !g_str_has_prefix(at, "__splift_host"))
            return "the file has been rewritten already";
    return dialect_obstacle(source, start);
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
