/* The q-state Potts model in two dimensions, by checkerboard sweeps. */
#ifndef MB_POTTS2D_WORKLOAD_H
#define MB_POTTS2D_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_potts2d;

#endif
