/* How far a histogram is from flat. */
#ifndef MB_DENSITY_OF_STATES_FLATNESS_H
#define MB_DENSITY_OF_STATES_FLATNESS_H

#include "physics/density_of_states/spectrum.h"

typedef struct {
    size_t unvisited;        /* open bins without a count */
    double deviation;        /* the largest |H / mean − 1| over the open bins */
    double kullback;         /* the Kullback-Leibler distance from flat over the open bins */
    double visited_kullback; /* the same over the visited bins alone, as cudamuca has it */
} mb_flatness;

mb_flatness mb_flatness_of(const mb_spectrum *spectrum, const uint64_t *histogram);

#endif
