#include "engine/device/timing.h"

static const double FASTEST_LAUNCH = 2e-7;  /* no kernel starts and ends in less */
static const double LAUNCH_OVERHEAD = 1e-3; /* what the host may see on top of a kernel */
static const double RESOLUTION = 2e-5;      /* of a coarse device clock */
static const double RATE_TOLERANCE = 0.02;  /* between two sound clocks */
static const double AGREEMENT = 0.8;        /* the share of the host's time that proves a clock */
static const double DESCHEDULED = 0.125;    /* the least share accepted from a proven clock */

bool mb_events_credible(const mb_reading *reading, mb_trust *trust)
{
    if (reading->shortest < FASTEST_LAUNCH)
        return false;
    if (reading->events > reading->host * (1 + RATE_TOLERANCE) + RESOLUTION) {
        *trust = MB_CLOCK_REFUTED;
        return false;
    }
    if (reading->events >= AGREEMENT * reading->host) {
        if (reading->host > LAUNCH_OVERHEAD)
            *trust = MB_CLOCK_PROVEN;
        return true;
    }
    /* Too short to tell a slow clock from the cost of launching. */
    if (reading->host <= LAUNCH_OVERHEAD)
        return *trust != MB_CLOCK_REFUTED;
    /* The driver's own clock accounts for the time it spent compiling. */
    if (reading->first_use)
        return *trust != MB_CLOCK_REFUTED && reading->span >= AGREEMENT * reading->host &&
               reading->span <= reading->host * (1 + RATE_TOLERANCE);
    if (*trust == MB_CLOCK_PROVEN)
        return reading->events >= DESCHEDULED * reading->host;
    *trust = MB_CLOCK_REFUTED;
    return false;
}
