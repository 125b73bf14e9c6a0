/* A replaced loop between the program's own parallel regions. Linked with --wrap=GOMP_parallel and
   --wrap=pthread_create, it notes in the file `starts` each region and each thread that it or the runtime
   starts. */
#include <pthread.h>
#include <stdio.h>

enum { N = 50000 };

static double x[N], y[N];

void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *manner, void *(*body)(void *), void *data);

static void note(const char *line)
{
    FILE *starts = fopen("starts", "a");
    fputs(line, starts);
    fclose(starts);
}

void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
    note("region\n");
    __real_GOMP_parallel(body, data, threads, flags);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *manner, void *(*body)(void *), void *data)
{
    note("thread\n");
    return __real_pthread_create(thread, manner, body, data);
}

static __attribute__((noinline)) double update(int n, double step)
{
    double squares = 0;
    for (int i = 0; i < n; i++) {
        y[i] += step * x[i];
        squares += y[i] * y[i];
    }
    return squares;
}

int main(void)
{
    for (int round = 1; round <= 4; round++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            x[i] = 1.0 / (i + round);
        printf("%a\n", update(N, round));
    }
    return 0;
}
