/* The peaks of one size's curves, and the crossings of two sizes'. */
#ifndef MB_FINITE_SIZE_FEATURES_H
#define MB_FINITE_SIZE_FEATURES_H

#include "physics/finite_size/curves.h"

/* Both are NaN if there is none. */
typedef struct {
    mb_propagated beta, value;
} mb_feature;

/* The highest point of a curve, if the curve clearly falls to both sides of it. */
mb_feature mb_find_peak(const mb_curves *curves, mb_observable observable);

/* Where the Binder cumulant of the larger size clearly overtakes that of the smaller. */
mb_feature mb_find_crossing(const mb_curves *smaller, const mb_curves *larger);

#endif
