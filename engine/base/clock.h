#ifndef MB_CLOCK_H
#define MB_CLOCK_H

#include <time.h>

/* Seconds on the monotonic clock. */
static inline double mb_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
