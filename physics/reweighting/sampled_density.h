#ifndef MB_REWEIGHTING_SAMPLED_DENSITY_H
#define MB_REWEIGHTING_SAMPLED_DENSITY_H

#include <glib.h>

typedef enum {
    MB_OBS_ENERGY,
    MB_OBS_SPECIFIC_HEAT,
    MB_OBS_ABS_M,
    MB_OBS_SUSCEPTIBILITY,
    MB_OBS_BINDER,
    MB_OBS_BINDER_DERIVATIVE,
    MB_OBS_LN_M_DERIVATIVE,
    MB_OBSERVABLES
} mb_observable;

/* As in the files: energy, specific_heat, abs_m, susceptibility, binder, binder_derivative and
 * ln_abs_m_derivative. */
extern const char *const mb_observable_names[MB_OBSERVABLES];

#endif
