/* One lattice size's observables as smooth functions of β, with their jackknife samples. */
#ifndef MB_FINITE_SIZE_CURVES_H
#define MB_FINITE_SIZE_CURVES_H

#include "engine/simulate/transition.h"
#include "physics/reweighting/sampled_density.h"

typedef struct mb_curves mb_curves;

void mb_curves_free(mb_curves *curves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_curves, mb_curves_free)

#endif
