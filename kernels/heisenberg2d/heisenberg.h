/* The 2D Heisenberg model. README.md has the maths. */
#ifndef MB_HEISENBERG_H
#define MB_HEISENBERG_H

#include "engine/run/simulation.h"

extern const mb_workload mb_heisenberg2d;
extern const mb_simulation mb_heisenberg2d_simulation;

#endif
