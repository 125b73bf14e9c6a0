/* Infers data structures: which arrays together form one sparse matrix, and how it is stored and used. */
#pragma once

#include "recognizer/recognize.h"

typedef struct {
    const char *format;           /* "CSR", "CSC", "CSR or CSC", "COO", "ELL", "linked lists", ... */
    const char *ambiguity;        /* how far rows and columns cannot be told apart, as a sentence; or null */
    int base;                     /* of its row numbers: 0, 1, or -1 if the loops do not show it */
    Type value_type, index_type;  /* TYPE_OTHER if unknown */
    GPtrArray *arrays;            /* Operand, as its first idiom names them */
    GPtrArray *idioms;            /* Idiom: those that use it, in the order of the text; never empty */
    const char *better, *because; /* a format that would suit those uses better, and a sentence; or null */
} Matrix;

/* `idioms` are the Findings.idioms of one translation unit. Returns a list of Matrix. */
GPtrArray *infer_matrices(Arena *arena, const GPtrArray *idioms);
