/* The Ising model in two and three dimensions, by checkerboard sweeps. */
#ifndef MB_ISING_WORKLOAD_H
#define MB_ISING_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_ising2d, mb_ising3d;

#endif
