/* Puts generated text into C text, and leaves every other byte as it is. */
#pragma once

#include "rewriter/rewrite.h"

typedef struct {
    uint32_t offset;
    const char *text;
} Insertion;

/* Insertions at one offset keep their order. The caller frees the result. */
GString *splice(const char *text, uint32_t length, GPtrArray *insertions);

/* Such as `#pragma omp for` or `#pragma GCC unroll`. */
bool token_is_loop_pragma(const char *text, Token token);

/* Where text must go to precede the statement at `offset` without parting a loop from its pragmas. */
uint32_t statement_start(const Source *source, uint32_t offset);

/* `source` starts with the runtime's header, whose last token ends at `header_end`. */
GString *splice_preprocessed(Arena *arena, const Source *source, uint32_t header_end, const Rewrite *rewrite);
