/* The compiler's preprocessed text, and the way back from an offset in it to the user's file and line. */
#pragma once

#include "recognizer/arena.h"

#define SPLIFT_ERROR g_quark_from_static_string("splift")

enum { MAX_SOURCE_BYTES = 64 << 20 };

typedef struct {
    const char *path; /* of the file that was preprocessed */
    const char *text;
    uint32_t length;
    GArray *lines; /* where each line of `text` came from */
} Source;

typedef struct {
    const Source *source;
    uint32_t begin, end;
} Span;

typedef struct {
    const char *file;
    int line, column;
    bool in_system_header;
} Place;

/* `text` must outlive the result. */
Source *source_new(Arena *arena, const char *path, const char *text, size_t length);
Place source_place(const Source *source, uint32_t offset);
Place span_place(Span span);
bool span_contains(Span outer, Span inner);

/* The span's tokens on one line, as the compiler saw them. */
char *span_text(Arena *arena, Span span);

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_LITERAL, TOKEN_MARK, TOKEN_DIRECTIVE } TokenKind;

/* A mark is one character of punctuation; a directive is a whole logical line. */
typedef struct {
    TokenKind kind;
    uint32_t begin, end;
} Token;

/* The first token at or after `offset` of any C text, preprocessed or not. */
Token token_at(const char *text, uint32_t length, uint32_t offset);
bool token_is(const char *text, Token token, const char *spelling);

/* The same in preprocessed text, passing over directives. */
Token source_token(const Source *source, uint32_t offset);
bool token_is_pragma(const char *text, Token token);
