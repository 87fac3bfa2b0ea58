/* The schedule and the recursion of cudamuca, in its own arithmetic: J. Gross, J. Zierenberg,
 * M. Weigel and W. Janke, Comput. Phys. Commun. 224, 387 (2018). */
#ifndef MB_MULTICANONICAL_CUDAMUCA_H
#define MB_MULTICANONICAL_CUDAMUCA_H

#include "physics/density_of_states/spectrum.h"

#define MB_CUDAMUCA_FLAT 1e-4 /* the Kullback-Leibler distance at which it stops */
#define MB_CUDAMUCA_EXPONENT 2.25

enum { MB_CUDAMUCA_ITERATIONS = 1000, MB_CUDAMUCA_BLOCKS = 100 };

typedef struct {
    uint64_t width; /* of the widest histogram so far, in bins */
    double run;
    uint64_t thermalisation, steps; /* of the coming iteration */
} mb_cudamuca_schedule;

/* Plan an iteration, given the last one's histogram. For the first, that is NULL. */
void mb_cudamuca_plan(mb_cudamuca_schedule *schedule, const mb_spectrum *spectrum, uint64_t walkers,
                      const uint64_t *histogram);

/* W ← W / H, rounded to floats. With `extrapolate`, ln W goes on linearly past the visited range.
 */
void mb_cudamuca_update(const mb_spectrum *spectrum, const uint64_t *histogram, bool extrapolate,
                        double *ln_w);

#endif
