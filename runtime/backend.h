/* Where a back end, for ranks or for a device, joins the runtime. It is null unless one is linked and has
   started. */
#pragma once

#include "runtime/call.h"
#include "runtime/dense/kernels.h"

typedef struct {
    const char *name; /* `where` in the statistics */
    /* Is offered every call first, with `site`, `code` and `user` set. It either does all that run_call does,
       or returns false with the loop's data on the host. */
    bool (*run)(Call *call, Slot *slots);
    /* Adds every term of the product. It may narrow `k` and leave that part to `at_home`. */
    void (*multiply)(Call *call, Multiplication *product, void (*at_home)(void *context), void *context);
    /* Brings this thread's data to the host, before a loop that `run` was not offered. */
    void (*settle)(void);
} Backend;

extern const Backend *backend PRIVATE(backend);

void runtime_start(void) PRIVATE(runtime_start); /* a back end starts before any constructor */
