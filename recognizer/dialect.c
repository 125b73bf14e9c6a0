#include "recognizer/dialect.h"
#include "recognizer/words.h"

#include <string.h>

/* Only these change what the text means or how data is laid out. */
#define LANGUAGE_FLAGS                                                                                       \
    "-std=* --std=* -ansi -m32 -m64 -f*signed-char -f*short-enums -f*short-wchar -f*pack-struct* "           \
    "-f*ms-extensions -m*ms-bitfields -fno-builtin*"

#define OPTION_PRAGMAS                                                                                       \
    "^#\\s*pragma\\s+(GCC\\s+target|clang\\s+(fp|attribute)\\b|float_control|"                               \
    "STDC\\s+(FENV_|CX_LIMITED_RANGE|FP_CONTRACT\\s+(?!OFF)))"

void dialect_add_arguments(GPtrArray *arguments, const Source *source, char *const *flags)
{
    /* For clang, glibc declares these names itself. */
    if (!strstr(source->text, "typedef float _Float32;"))
        WORDS_ADD(arguments, "-D_Float32=float", "-D_Float64=double", "-D_Float32x=double",
                  "-D_Float64x=long double", "-D_Float128=__float128", "-D__float80=long double",
                  "-D__malloc__(...)=__malloc__", "-D__builtin_va_arg_pack()=0",
                  "-D__builtin_va_arg_pack_len()=0", "-D_mm_prefetch=__splift_prefetch");
    for (; *flags; flags++)
        if (matches_any(*flags, LANGUAGE_FLAGS))
            WORDS_ADD(arguments, *flags);
}

bool dialect_has_builtin(char *const *flags, const char *name)
{
    g_autofree char *own = g_strconcat("-fno-builtin-", name, NULL);
    return !is_flag_on(flags, "-fno-builtin", "-fbuiltin") &&
           !g_strv_contains((const char *const *)flags, own);
}

bool dialect_interposes(char *const *flags)
{
    return is_flag_on(flags, "-fpic -fPIC", "-fno-pic -fno-PIC -fpie -fPIE") &&
           !is_flag_on(flags, "-fno-semantic-interposition", "-fsemantic-interposition") &&
           !is_flag_on(flags, "-fvisibility=[hip]*", "-fvisibility=default");
}

/* `pattern` ends where the telling text does. */
static bool has_match(const Source *source, uint32_t start, const char *pattern, bool in_system_headers_too)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, source->text, source->length, (int)start, 0, &match, NULL);
    for (int end; g_match_info_matches(match) && g_match_info_fetch_pos(match, 0, NULL, &end);
         g_match_info_next(match, NULL))
        if (in_system_headers_too || !source_place(source, (uint32_t)end).in_system_header)
            return true;
    return false;
}

/* The compiler's own headers name a target for each intrinsic. The plain search spares the slow one. */
bool dialect_sets_options(const Source *source)
{
    return (strstr(source->text, "optimize") &&
            has_match(source, 0, "\\boptimize\\s*\\(\\s*[\"0-9]|__optimize__|GCC\\s+optimize", true)) ||
           has_match(source, 0, OPTION_PRAGMAS, false);
}

const char *dialect_obstacle(const Source *source, uint32_t start)
{
    if (has_match(source, start, "scalar_storage_order", true))
        return "the file sets the byte order of a struct";
    /* clang expands a macro there when it compiles, but not when it only preprocesses. */
    if (has_match(source, start, "^#pragma pack.*[(,]\\s*(?!push\\b|pop\\b)[A-Za-z_]\\w*\\s*\\)", true))
        return "a #pragma pack takes its value from a macro";
    return NULL;
}
