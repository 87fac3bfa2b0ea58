#ifndef MB_ISING_SIMULATION_H
#define MB_ISING_SIMULATION_H

#include "engine/run/simulation.h"

/* The method of kernels/common/muca.h, for this model. */
extern const mb_simulation mb_muca_ising2d_simulation;

#endif
