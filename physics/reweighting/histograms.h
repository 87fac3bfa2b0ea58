/* Histograms of the energy from canonical series, for each group of the jackknife. */
#ifndef MB_REWEIGHTING_HISTOGRAMS_H
#define MB_REWEIGHTING_HISTOGRAMS_H

#include "physics/reweighting/sampled_density.h"

/* The measurements at one temperature. */
typedef struct {
    double beta;
    const float *values; /* [walker][measurement][e, |m|]; NaN ends a walker's */
    double weight;       /* of a measurement, as a share of an independent one */

    /* mb_summarise_series sets these: the number of measurements, and their lattices' energy. */
    double count, mean, spread;
} mb_series;

/* What the series of a run have in common. */
typedef struct {
    size_t walkers, length;
    double sites;
} mb_series_shape;

void mb_summarise_series(mb_series *series, mb_series_shape shape);

/* Whether the distributions at two temperatures overlap enough to fix their relative weight. */
bool mb_series_overlap(const mb_series *hotter, const mb_series *colder, mb_series_shape shape);

/* Counts are weighted, so they are numbers of independent measurements. */
typedef struct {
    /* All is set but the range of β and ln g. MB_LEVEL_LN_G holds the count of all series. */
    mb_sampled_density *density;
    double *totals; /* [sample][series] */
} mb_histograms;

/* For series by rising β, each of whose energy fluctuates. The caller frees both members. */
mb_histograms mb_histograms_of(const mb_series *series, size_t count, mb_series_shape shape);

#endif
