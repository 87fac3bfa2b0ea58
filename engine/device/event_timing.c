#include "engine/device/event_timing.h"

#include <math.h>

static const double FASTEST_LAUNCH = 2e-7;  /* no kernel starts and ends in less */
static const double LAUNCH_OVERHEAD = 1e-3; /* what the host may see on top of a kernel */
static const double RESOLUTION = 2e-5;      /* of a coarse device clock */
static const double RATE_TOLERANCE = 0.02;  /* between two correct clocks */
static const double AGREEMENT = 0.8;        /* the share of the host's time that proves a clock */
static const double DESCHEDULED = 0.125;    /* the least share accepted from a proven clock */
static const double TIME_SLICES = 0.02;     /* what a busy host adds to even the shortest launch */

static bool exceeds(double device, double host)
{
    return device > host * (1 + RATE_TOLERANCE) + RESOLUTION;
}

static bool agrees(double device, double host)
{
    return device >= AGREEMENT * host && !exceeds(device, host);
}

void mb_event_times_add(mb_event_times *reading, double start, double end, bool first_use)
{
    double seconds = isnan(end - start) ? 0 : end - start;
    double gap = reading->launches ? start - reading->end : 0;
    reading->span += seconds + (first_use ? fmin(gap, 0) : gap);
    reading->events += seconds;
    reading->shortest = reading->launches ? fmin(reading->shortest, seconds) : seconds;
    reading->end = end;
    reading->first_use |= first_use;
    reading->launches++;
}

bool mb_events_credible(const mb_event_times *reading, mb_clock_trust *trust)
{
    const double host = reading->host, span = reading->span;
    /* Launches in order overlap by little, if at all. */
    if (reading->shortest < FASTEST_LAUNCH || span < AGREEMENT * reading->events)
        return false;
    if (exceeds(fmax(span, reading->events), host)) {
        *trust = MB_CLOCK_REFUTED;
        return false;
    }
    /* Too short to tell a slow clock from the cost of launching. */
    if (host <= LAUNCH_OVERHEAD)
        return *trust != MB_CLOCK_REFUTED || agrees(span, host);

    /* Before a start, the driver may have been compiling, or waiting for a processor. */
    if (agrees(span, host) || agrees(reading->end - reading->queued, host))
        *trust = MB_CLOCK_PROVEN;
    if (*trust != MB_CLOCK_PROVEN) {
        *trust = MB_CLOCK_REFUTED;
        return false;
    }
    return reading->first_use || span >= DESCHEDULED * host || host - span <= TIME_SLICES;
}

void mb_repeats_add(mb_repeats *repeats, double seconds, bool host_clock)
{
    repeats->seconds[host_clock] += seconds;
    repeats->count[host_clock]++;
}

double mb_repeats_total(const mb_repeats *repeats, bool *host_clock)
{
    const double *seconds = repeats->seconds, *count = repeats->count;
    *host_clock = count[1] >= count[0];
    return *host_clock ? seconds[0] + seconds[1] : seconds[0] * (count[0] + count[1]) / count[0];
}
