/* What each statement of a function means for the arrays that inspectors have seen. */
#pragma once

#include "speculate/placement/flow.h"
#include "speculate/placement/note.h"

typedef struct Summary Summary;

/* A write that is announced at run time defines only what it overlaps; any other may define everything. */
typedef struct Meaning {
    bool defines;
    bool establishes; /* it makes an index vector whose properties need no test */
    GPtrArray *sites; /* Plan: the inspected loops that it runs, if it is a use */
    GPtrArray *notes; /* that announce its writes */
    Plan *announcer;  /* a replaced loop whose writes the runtime announces */
    Summary *callee;
    struct Meaning *whole; /* of the first node of its plain statement */
    bool is_tainted;       /* that statement also defines or jumps, and so cannot run under trust */
    Note *place;           /* if text may go before and after it: its span */
} Meaning;

struct Summary {
    const Function *function;
    Flow *flow;
    Meaning *meanings; /* by node */
    GPtrArray *sites;
    bool is_complete;
    bool is_clean; /* it can announce all that it writes */
    bool writes;
    bool is_announcing;
};

typedef struct {
    Arena *arena;
    const Unit *unit;
    GHashTable *plans; /* the replaced ones, by the offset of their loop */
    GHashTable *summaries;
    bool has_plain_scatter;
} Summariser;

Summary *summary_of(Summariser *summariser, const Function *function);

/* announce.c. These append Notes, and return false if the writes cannot be told ahead. */
bool announce_loop(Arena *arena, const Function *function, const Stmt *loop, bool wants_fill,
                   GPtrArray *notes);
bool announce_store(Arena *arena, const Function *function, const Stmt *store, GPtrArray *notes);
bool announce_library_call(Arena *arena, const Function *function, const Stmt *call, GPtrArray *notes);
bool announce_swap(Arena *arena, const Function *function, const Stmt *first, GPtrArray *notes);
bool is_plain_statement(Span span); /* an expression or a declaration */
