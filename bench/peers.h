/* A library's way of doing each family. It may add in any order, and its set-up is not timed. */
#pragma once

#include "loops.h"

typedef struct {
    void *(*prepare)(int family, const Matrix *A); /* null if it has none for this case */
    void (*run)(void *handle, int family, const Matrix *A, const double *x, double *y);
} Peer;

extern const Peer rsb_peer, mkl_peer, mkl_blocks_peer;
