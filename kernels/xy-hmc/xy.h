/* Hybrid Monte Carlo for the 2D XY model. README.md has the maths. */
#ifndef MB_XY_H
#define MB_XY_H

#include "engine/run/simulation.h"

extern const mb_workload mb_xy_hmc;
extern const mb_simulation mb_xy_hmc_simulation;

#endif
