/* Shared by the two files that write a dense nest. */
#pragma once

#include "rewriter/text.h"
#include "speculate/dense/dense.h"

/* dense.c */
const char *dense_text(const Writer *writer, Expr *expr); /* which may name the indices and the sum */
void declare_dense(Writer *writer);
void open_dense(Writer *writer, const char *name, const char *level);

/* dense_nest.c */
void write_replay(Writer *writer, const Dense *dense);
void write_clusters(Writer *writer, const Dense *dense);
