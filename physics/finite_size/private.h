/* What the files of the analysis share. */
#ifndef MB_FINITE_SIZE_PRIVATE_H
#define MB_FINITE_SIZE_PRIVATE_H

#include "physics/finite_size/features.h"
#include "physics/finite_size/fss.h"
#include "physics/statistics/least_squares.h"

typedef struct {
    const mb_curves *curves;
    mb_feature peaks[MB_OBSERVABLES];
} mb_analysed_size;

typedef struct {
    const mb_analysed_size *sizes;
    size_t count;
    mb_fss *fss;
} mb_analysis;

/* fit_ranges.c */

/* A fit to the sizes from some smallest on. */
typedef struct {
    mb_propagated result; /* NaN if there is none */
    double chi2;
    size_t parameters;
} mb_one_fit;

typedef struct mb_estimator_of_limit mb_limit;
struct mb_estimator_of_limit {
    const char *quantity, *estimator, *y_label;
    bool power_law;

    /* A size's measurement, or NaN if it has none. */
    mb_propagated (*measure)(const mb_limit *self, const mb_analysed_size *size, size_t place);

    /* Fit the sizes from `first` on. `points` has them all, and receives what the fit gives for
     * each. */
    mb_one_fit (*fit)(const mb_limit *self, const mb_analysed_size *const *sizes,
                      const mb_propagated *found, size_t first, size_t count,
                      mb_fitted_point *points);

    mb_observable observable; /* for those two */
    double beta;
    const char *needs; /* what a size without a measurement lacks */
};

/* Add the quantity with a fit for each smallest size. False if no fit succeeds. */
bool mb_fit_all_ranges(const mb_analysis *analysis, const mb_limit *limit);

/* estimators.c */
void mb_fit_continuous(const mb_analysis *analysis);
void mb_fit_first_order(const mb_analysis *analysis);

#endif
