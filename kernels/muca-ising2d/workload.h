/* Multicanonical sampling of the 2D Ising model. README.md has the maths. */
#ifndef MB_MUCA_ISING2D_WORKLOAD_H
#define MB_MUCA_ISING2D_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_muca_ising2d;

#endif
