/** GAUSS_SEIDEL: a relaxation sweep that uses new values as soon as they exist
    With or without over-relaxation. Unlike a triangular solve, it walks whole rows. */
#include "concepts.h"

void gauss_seidel(Index lo, Index hi, Value *x, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++)
        for (Index k = first(i); k < last(i); k++)
            if (col[k] != i)
                x[at(i)] -= C[k] * x[col[k]];
}

void gauss_seidel_by_residual(Index lo, Index hi, Value *x, const Value *C, const Index *col)
{
    corrects_by_residual();
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, x, col);
        x[at(i)] = finish(s, i);
    }
}

void gauss_seidel_keeping_residual(Index lo, Index hi, Value *x, Value *r, const Value *C, const Index *col)
{
    for (Index i = lo; i < hi; i++) {
        vxdotv(first(i), last(i), &r[at(i)], C, x, col);
        x[at(i)] += term(any(i));
    }
}

void gauss_seidel_in_halves(Index lo, Index hi, Value *x, const Value *C, const Index *col)
{
    walks_rows_in_halves();
    for (Index i = lo; i < hi; i++) {
        Value s = start(i);
        vxdotv(first(i), last(i), &s, C, x, col);
        x[at(i)] = finish(s, i);
    }
}

void gauss_seidel_on_grid(Index lo, Index hi, Index n, Value *x)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 1; j < n; j++)
            x[i * n + j] = term(x[i * n + j - 1], x[i * n + j + 1]);
}

void gauss_seidel_on_grid_by_correction(Index lo, Index hi, Index n, Value *x)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 1; j < n; j++)
            x[i * n + j] += term(x[i * n + j - 1], x[i * n + j + 1]);
}

void gauss_seidel_red_black(Index lo, Index hi, Index n, Value *x)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 1 + i % 2; j < n; j += 2)
            x[i * n + j] = term(x[i * n + j - 1], x[i * n + j + 1]);
}

void gauss_seidel_red_black_by_correction(Index lo, Index hi, Index n, Value *x)
{
    for (Index i = lo; i < hi; i++)
        for (Index j = 1 + i % 2; j < n; j += 2)
            x[i * n + j] += term(x[i * n + j - 1], x[i * n + j + 1]);
}

/* Every row or cell has the same number of neighbours. */
void gauss_seidel_padded(Index n, Index width, Value *x, const Value *C, const Index *col)
{
    for (Index i = 0; i < n; i++)
        vxdotv(0, width, &x[at(i)], C + i * width, x, col + i * width);
}
