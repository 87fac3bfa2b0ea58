/* Wang-Landau sampling of the 2D Ising model; README.md has the maths. */
#ifndef MB_WANG_LANDAU_WORKLOAD_H
#define MB_WANG_LANDAU_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_wang_landau;

#endif
