/* Finite-size scaling: from the curves of one or more lattice sizes to peaks, crossings and fits.
 * All errors are one standard error, and statistical. docs/analysis.md has the estimators. */
#ifndef MB_FINITE_SIZE_FSS_H
#define MB_FINITE_SIZE_FSS_H

#include "physics/finite_size/curves.h"

/* A curve exists only where the data supports it. Points of one `stretch` may be joined. */
typedef struct {
    double L, beta;
    unsigned stretch;
    mb_with_error of[MB_OBSERVABLES];
} mb_curve_point;

typedef struct {
    double L;
    mb_observable observable;
    mb_with_error beta, height;
} mb_peak;

/* Of the Binder cumulants of two successive sizes. */
typedef struct {
    double smaller, larger;
    mb_with_error beta, binder;
} mb_crossing;

/* What a quantity is fitted to at one size, and what its chosen fit gives there. */
typedef struct {
    double L;
    mb_with_error found;
    double fitted;
} mb_fitted_point;

/* The fit to all sizes from `smallest` on. */
typedef struct {
    double smallest;
    mb_with_error result;
    double chi2;
    unsigned dof;
    bool poor; /* χ² is too large for the model */
} mb_fit;

typedef struct {
    /* beta_c, nu, gamma_over_nu, z or latent_heat. */
    const char *quantity;
    const char *estimator; /* a sentence that says what was fitted to what */
    const char *y_label;   /* of `points`, as gnuplot's enhanced text */
    bool power_law;        /* the points suit logarithmic axes; otherwise an axis of 1/L */
    GArray *points;        /* of mb_fitted_point */
    GArray *fits;          /* of mb_fit, by rising `smallest`; never empty */
    size_t chosen;
} mb_fitted_quantity;

/* ln P(E) where the specific heat peaks or, at a first-order transition, where its two peaks are
 * equally high. Without a peak, it is from the middle of the curves. It is 0 at the highest point.
 */
typedef struct {
    double L, beta, energy; /* per site */
    mb_with_error ln_p;
} mb_distribution_point;

/* The arrays are in the order of the sizes. */
typedef struct {
    GArray *curves;        /* of mb_curve_point */
    GArray *peaks;         /* of mb_peak */
    GArray *crossings;     /* of mb_crossing */
    GArray *quantities;    /* of mb_fitted_quantity */
    GArray *distributions; /* of mb_distribution_point */
    GPtrArray *notes;     /* whole sentences: where the curves stop, and what is left out and why */
    GPtrArray *omissions; /* those of the notes that say what is left out */
} mb_fss;

/* `sizes` has the mb_curves of one problem by rising L, and may be empty. */
mb_fss *mb_fss_analyse(const GPtrArray *sizes);
void mb_fss_free(mb_fss *fss);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_fss, mb_fss_free)

/* Add a note that says what is left out, and why. */
void mb_fss_omit(mb_fss *fss, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The chosen fit of a quantity, or NULL. */
const mb_fit *mb_fss_chosen(const mb_fss *fss, const char *quantity);

#endif
