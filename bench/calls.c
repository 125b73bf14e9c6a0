/* One sparse product, called as a program might. Usage: calls ROWS CALLS. Prints the seconds in the calls. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROW_LENGTH = 5, STRIDE = 7 };

__attribute__((noinline)) static void multiply(int rows, const int *first, const int *column,
                                               const double *value, const double *x, double *y)
{
    for (int i = 0; i < rows; i++) {
        double sum = 0;
        for (int k = first[i]; k < first[i + 1]; k++)
            sum += value[k] * x[column[k]];
        y[i] = sum;
    }
}

static double seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    int rows = atoi(argv[1]), calls = atoi(argv[2]), entries = rows * ROW_LENGTH;
    int *first = calloc(rows + 1, sizeof *first), *column = calloc(entries, sizeof *column);
    double *value = calloc(entries, sizeof *value), *x = calloc(rows, sizeof *x),
           *y = calloc(rows, sizeof *y);
    for (int k = 0; k < entries; k++) {
        int row = k / ROW_LENGTH;
        first[row + 1] = k + 1;
        column[k] = (row + k % ROW_LENGTH * STRIDE) % rows;
        x[row] = y[row] = value[k] = 1.0 / (k + 1);
    }
    double start = seconds();
    for (int call = 0; call < calls; call++) {
        x[0] = call;
        multiply(rows, first, column, value, x, y);
    }
    printf("%f\n", seconds() - start);
    return y[0] > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
