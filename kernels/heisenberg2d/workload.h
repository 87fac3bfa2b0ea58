/* The 2D Heisenberg model. README.md has the maths. */
#ifndef MB_HEISENBERG2D_WORKLOAD_H
#define MB_HEISENBERG2D_WORKLOAD_H

#include "engine/simulate/simulation.h"

extern const mb_workload mb_heisenberg2d;
extern const mb_simulation mb_heisenberg2d_simulation;

#endif
