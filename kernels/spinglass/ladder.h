/* The inverse temperatures of parallel tempering: those that were asked for, and *helpers*, which
 * join the cold ones to a temperature at which the glass decorrelates quickly. */
#ifndef MB_SPINGLASS_LADDER_H
#define MB_SPINGLASS_LADDER_H

#include "kernels/spinglass/model.h"
#include "physics/methods/canonical/canonical.h"

/* Up to this β, sweeps equilibrate a glass of any size without tempering. */
#define MB_GLASS_WARM 0.6

/* The simulation's settings. */
typedef struct {
    mb_canonical_values canonical;
    double beta_min, beta_max;
    const char *bonds; /* a file's name, or empty */
} mb_glass_settings;

typedef struct {
    size_t rungs, helper_count;
    double betas[MB_GLASS_MAX_TEMPERATURES]; /* ascending */
    bool helpers[MB_GLASS_MAX_TEMPERATURES];
} mb_glass_ladder;

/* The ladder of a simulation's settings, with the helpers that it needs, as far as the problem's
 * `helper_temperatures` and the limit allow. */
bool mb_glass_make_ladder(const mb_glass *glass, const mb_glass_settings *settings,
                          mb_glass_ladder *ladder, mb_error *error);

/* The rung at which round trips begin and end. Hotter ones need not be reached. */
size_t mb_glass_hot_end(const double *betas, size_t rungs);

#endif
