/* The passes that bring a function's loops into one form. All of them keep the meaning, bit for bit, and
   work on copies. */
#pragma once

#include "recognizer/ir.h"

/* Finds the body of a function that the caller's unit does not define. */
typedef struct {
    const Function *(*find)(const char *name, const Function *caller, void *context);
    void *context;
} Linker;

/* The whole body, with loops made of backward jumps, and, inside loops, callees expanded and forward jumps
   turned into branches. `linker` may be null. */
Stmt *normalise_function(Arena *arena, const Function *function, const Linker *linker);

/* One loop of that body on its own, with small structs and arrays split into variables. */
Stmt *normalise_loop(Arena *arena, const Stmt *loop);

/* Whether the variable starts anew in each iteration of `loop`, and means nothing after it. */
bool is_local_to(const Var *var, const Stmt *loop);

/* The single passes. */
Stmt *make_loops_of_jumps(Arena *arena, Stmt *list);
Stmt *expand_calls(Arena *arena, Stmt *list, const Function *function, const Linker *linker);
void spell_out_fills(Arena *arena, Stmt *list);
Stmt *remove_forward_jumps(Arena *arena, Stmt *list);
Stmt *without_dead_arms(Stmt *list); /* of expanded callees, where a constant argument has decided a test */
