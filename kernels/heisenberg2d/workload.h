/* The 2D Heisenberg model. README.md has the maths. */
#ifndef MB_HEISENBERG2D_WORKLOAD_H
#define MB_HEISENBERG2D_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_heisenberg2d;

#endif
