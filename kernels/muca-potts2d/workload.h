/* Multicanonical sampling of the 2D Potts model. README.md has the maths. */
#ifndef MB_MUCA_POTTS2D_WORKLOAD_H
#define MB_MUCA_POTTS2D_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_muca_potts2d;

#endif
