#include "engine/simulate/walltime.h"

#include <math.h>

double mb_walltime_end(const json_t *settings, double started)
{
    const double walltime = mb_real(settings, "walltime");
    return walltime > 0 ? started + walltime : 0;
}

double mb_walltime_last_launch(const json_t *settings, double started)
{
    const double end = mb_walltime_end(settings, started);
    return end ? end - 0.5 - fmin(0.02 * (end - started), 30) : 0;
}

/* It is unknown how long the interrupted work would have taken, so the advice is generous. */
bool mb_walltime_too_short(const json_t *settings, const char *doing, mb_error *error)
{
    const double walltime = mb_real(settings, "walltime");
    return mb_fail(error,
                   "stopped by the walltime while %s, for which %g s are too few here" MB_REMEDY
                   "Give simulation.walltime=%.0fs or more, and %s",
                   doing, walltime, fmax(4 * walltime, 30), mb_phrase->resume);
}
