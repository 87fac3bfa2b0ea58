/* Hybrid Monte Carlo for the 2D XY model. README.md has the maths. */
#ifndef MB_XY_HMC_WORKLOAD_H
#define MB_XY_HMC_WORKLOAD_H

#include "engine/simulate/simulation.h"

extern const mb_workload mb_xy_hmc;
extern const mb_simulation mb_xy_hmc_simulation;

#endif
