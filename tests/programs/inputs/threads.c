/* A thread with a small stack, whose cancellation is pending: the product is no cancellation point. */
#include "product.h"

#include <pthread.h>
#include <unistd.h>

static volatile double total;

static void *work(void *unused)
{
    pthread_cancel(pthread_self());
    for (int call = 0; call < 10; call++)
        total += multiply();
    pthread_testcancel();
    return unused;
}

int main(void)
{
    pthread_attr_t attributes;
    make_matrix();
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 32 << 10);
    for (int turn = 0; turn < 3; turn++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, &attributes, work, NULL);
        pthread_join(thread, &result);
        printf("%g %d\n", total, result == PTHREAD_CANCELED);
        if (turn == 0 && getenv("SPLIFT_POLICY") && getenv("SPLIFT_POLICY")[0] == 'v')
            usleep(600000); /* until idle workers have left, so that the next call waits for them */
    }
    return 0;
}
