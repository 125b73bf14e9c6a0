/* Shared by the files that plan a product. Its core is the inner loops that the packed kernel stands for. */
#pragma once

#include "speculate/kernel.h"

/* product.c */
bool find_core(Kernel *kernel);
bool is_before_core(const Kernel *kernel, const Stmt *stmt);

/* entries.c */
void find_entries(Kernel *kernel, const Access *matrix, bool sets_mirrors_apart);
void slice_list(Kernel *kernel);

/* ends.c. The slices fail where the rest of the loop cannot run apart from the core. */
bool slice_ends(Kernel *kernel, const Access *matrix);
bool slice_before_scatter(Kernel *kernel, Expr *computed);
void find_trivial_ends(Kernel *kernel, Access *cell);
