/* Checks OpenCL's profiling events against the host's clock. Drivers are known to report zeros,
 * invented constants, ticks in place of nanoseconds, and an end before the start. */
#ifndef MB_DEVICE_EVENT_TIMING_H
#define MB_DEVICE_EVENT_TIMING_H

#include <stdbool.h>

/* What the long launches so far have shown about a queue's clock. */
typedef enum { MB_CLOCK_UNTRIED, MB_CLOCK_PROVEN, MB_CLOCK_REFUTED } mb_clock_trust;

/* A run of launches, in seconds. Moments are on the device's clock, from any origin. */
typedef struct {
    double host;   /* from the first enqueue to the end of the wait */
    double queued; /* the moment of the first enqueue */

    /* These start at zero, and are kept by mb_event_times_add. */
    unsigned launches;
    double end;      /* the moment when the last launch ended */
    double span;     /* from the first start to the last end, less the gaps before first uses */
    double events;   /* the sum of end − start */
    double shortest; /* the smallest end − start */
    bool first_use;  /* the driver may have compiled a kernel meanwhile */
} mb_event_times;

/* Add the next launch. A moment that the driver did not give is NaN. `first_use` is true if the
 * kernel has never been launched before. */
void mb_event_times_add(mb_event_times *reading, double start, double end, bool first_use);

/* Whether the events' times may be reported. In doubt they may not, since the host's time is never
 * too short. */
bool mb_events_credible(const mb_event_times *reading, mb_clock_trust *trust);

/* Equal launches, each timed by itself. */
typedef struct {
    double seconds[2], count[2]; /* by the events, and by the host's clock */
} mb_repeats;

void mb_repeats_add(mb_repeats *repeats, double seconds, bool host_clock);

/* Their total time. Among thousands of launches, a few always meet a busy host. As long as the
 * events of most are credible, their mean stands for the rest. */
double mb_repeats_total(const mb_repeats *repeats, bool *host_clock);

#endif
