/* Holding profiling events against the host's clock. Drivers are known to report zeros, invented
 * constants, ticks in place of nanoseconds, and an end before the start. */
#ifndef MB_TIMING_H
#define MB_TIMING_H

#include <stdbool.h>

/* What the long launches so far have shown about a queue's clock. */
typedef enum { MB_CLOCK_UNTRIED, MB_CLOCK_PROVEN, MB_CLOCK_REFUTED } mb_trust;

/* A run of launches, in seconds. */
typedef struct {
    double host;     /* from the first enqueue to the end of the wait */
    double events;   /* the sum of end − start */
    double shortest; /* the smallest end − start; 0 if the driver gave none */
    double span;     /* from the first launch's "queued" to the last one's "end" */
    bool first_use;  /* the driver may have compiled a kernel meanwhile */
} mb_reading;

/* Whether the events may be published. In doubt they may not: the host's time is never too good. */
bool mb_events_credible(const mb_reading *reading, mb_trust *trust);

#endif
