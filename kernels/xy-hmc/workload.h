/* Hybrid Monte Carlo for the 2D XY model. README.md has the maths. */
#ifndef MB_XY_HMC_WORKLOAD_H
#define MB_XY_HMC_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_xy_hmc;

#endif
