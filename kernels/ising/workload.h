/* The Ising model in two and three dimensions, by checkerboard sweeps. */
#ifndef MB_ISING_WORKLOAD_H
#define MB_ISING_WORKLOAD_H

#include "engine/simulate/simulation.h"

extern const mb_workload mb_ising2d, mb_ising3d;
extern const mb_simulation mb_ising2d_simulation, mb_ising3d_simulation;

#endif
