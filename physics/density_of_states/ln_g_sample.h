/* ln g from the transition counts of groups of walkers, fitted once for each jackknife sample. */
#ifndef MB_DENSITY_OF_STATES_LN_G_SAMPLE_H
#define MB_DENSITY_OF_STATES_LN_G_SAMPLE_H

#include "physics/density_of_states/spectrum.h"
#include "physics/statistics/jackknife.h"

#include <glib.h>

typedef struct {
    const mb_spectrum *spectrum;
    mb_groups groups;
    double *ln_g; /* [omitted group, then none][bin] */
} mb_ln_g_sample;

/* From counts[group][bin][move], less those of `earlier` unless that is NULL. g adds up to
 * exp(ln_states). A ln g is NaN throughout if its counts do not link all open bins. */
mb_ln_g_sample mb_ln_g_sample_of(const mb_spectrum *spectrum, mb_groups groups,
                                 const uint64_t *counts, const uint64_t *earlier, double ln_states);
void mb_ln_g_sample_clear(mb_ln_g_sample *sample);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_ln_g_sample, mb_ln_g_sample_clear)

/* The mb_estimator of a sample. */
void mb_sampled_ln_g(const void *sample, size_t omitted, double *ln_g);

#endif
