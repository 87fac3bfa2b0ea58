/* The Ising model in two and three dimensions, by checkerboard sweeps. */
#ifndef MB_CHECKERBOARD_ISING_H
#define MB_CHECKERBOARD_ISING_H

#include "engine/run/simulation.h"

extern const mb_workload mb_ising2d, mb_ising3d;
extern const mb_simulation mb_ising2d_simulation, mb_ising3d_simulation;

#endif
