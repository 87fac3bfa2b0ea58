/* Swendsen-Wang cluster updates of the 2D Ising and Potts models. README.md has the method. */
#ifndef MB_SWENDSEN_WANG_WORKLOAD_H
#define MB_SWENDSEN_WANG_WORKLOAD_H

#include "engine/workload/workload.h"

extern const mb_workload mb_swendsen_wang;

#endif
