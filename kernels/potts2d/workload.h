/* The q-state Potts model in two dimensions, by checkerboard sweeps. */
#ifndef MB_POTTS2D_WORKLOAD_H
#define MB_POTTS2D_WORKLOAD_H

#include "engine/simulate/simulation.h"

extern const mb_workload mb_potts2d;
extern const mb_simulation mb_potts2d_simulation;

#endif
