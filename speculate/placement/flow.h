/* A function's control-flow graph, with every goto, switch and early return. */
#pragma once

#include "recognizer/ir.h"

typedef struct Node Node;

/* A loop's node is its head, reached after its first clause. */
struct Node {
    const Stmt *stmt; /* null at the entry, at the exit and before a loop */
    Node *next[2];
    Node *after; /* where control goes once the whole statement is done */
    Node *loop;  /* the innermost around it */
    Node *first; /* of a loop: the node before its first clause */
    int number, visit;
    double frequency; /* an estimate, for each call of the function */
};

typedef struct Flow {
    Node *entry, *exit;
    GPtrArray *nodes;
    GHashTable *loops; /* by the offset of their text */
    int visit;
} Flow;

Flow *flow_of(const Function *function); /* kept with the function */

/* Whether the value that the loop at this span leaves in `var` may be read. */
bool is_live_after(const Function *function, Span loop, const Var *var);
