/* Lists of timed points, and the values that a model is given for them. Only the search uses this.
 */
#ifndef MB_SEARCH_OBSERVATIONS_H
#define MB_SEARCH_OBSERVATIONS_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint32_t point;
    double time; /* INFINITY if it failed */
} mb_timed_point;

/* In these, `results` is an array of mb_timed_point. */
size_t mb_observations_faster(const GArray *results, double time);

/* A value for each result, lower for the faster, with a mean of 0 and a spread of about 1. */
void mb_observations_values(const GArray *results, double *values);

/* Cut the results down to `kept`: the `best` fastest, and a sample of the others. */
void mb_observations_thin(GArray *results, size_t kept, size_t best, GRand *random);

#endif
