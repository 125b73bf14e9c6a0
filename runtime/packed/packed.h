/* What the rest of the runtime needs of a packed copy. */
#pragma once

#include "runtime/call.h"

/* product_build.c, refresh.c, product_run.c */
Product *product_build(Call *call, bool will_be_refreshed) PRIVATE(product_build);
bool product_is_refreshable(const Product *product) PRIVATE(product_is_refreshable);
typedef enum { NOT_REFRESHED, REFRESHED, WAS_FRESH } Refreshed;
Refreshed refresh_values(const Call *call, Product *product) PRIVATE(refresh_values);
void product_free(Product *product) PRIVATE(product_free);
long product_base(const Call *call, unsigned flag) PRIVATE(product_base);
bool run_product(Call *call) PRIVATE(run_product);
