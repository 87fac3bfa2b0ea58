/* The monotonic clock, and the date. */
#ifndef MB_BASE_CLOCK_H
#define MB_BASE_CLOCK_H

#include <glib.h>
#include <time.h>

/* Seconds on the monotonic clock. */
static inline double mb_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The date and time in UTC, as in ISO 8601. Release with g_free. */
static inline char *mb_date(void)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    return g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
}

#endif
