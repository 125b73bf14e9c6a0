/* What the dataflow analysis has the rewriter put around a statement of the user's. See runtime/splift.h. */
#pragma once

#include "speculate/kernel.h"

typedef enum {
    NOTE_DOUBT,
    NOTE_TRUST,
    NOTE_WRITE,
    NOTE_FILL,
    NOTE_SWAP,
    NOTE_HOLD,
    NOTE_PAUSE,
    NOTE_STORE, /* these two stand around a place, not a statement */
    NOTE_TOUCH
} NoteKind;

/* Expressions are in the values from before the statement. */
typedef struct {
    NoteKind kind;
    Span span;
    bool is_declaration; /* so that braces would end its scope */
    Expr *condition;     /* or null */
    Expr *arguments[6];
} Note;
