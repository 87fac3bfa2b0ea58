/* Whether independent runs scatter no more than their errors explain. */
#ifndef MB_MERGING_SCATTER_H
#define MB_MERGING_SCATTER_H

#include <stdbool.h>
#include <stddef.h>

/* The runs' estimates of one quantity so far. It begins zeroed. */
typedef struct {
    double weight, mean, squares; /* the weighted sum of squares about the weighted mean */
    double spread, spread_weighted, spread_squares, spread_noise; /* sums over weight × error² */
    size_t runs;
} mb_scatter;

/* The error comes from this many jackknife groups. An estimate without one is passed over. */
void mb_scatter_add(mb_scatter *scatter, double weight, double value, double error, size_t groups);

typedef struct {
    double chi2_per_dof; /* NaN if there is nothing to compare */
    bool disagree;       /* chance gives such a χ² less than once in 300,000 times */
} mb_agreement;

/* For the mean χ² of `count` quantities, which may be correlated in any way. */
mb_agreement mb_agreement_of(const mb_scatter *scatters, size_t count);

#endif
