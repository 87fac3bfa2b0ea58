/* Multicanonical sampling of the 2D Potts model. README.md has the maths. */
#ifndef MB_MUCA_POTTS2D_WORKLOAD_H
#define MB_MUCA_POTTS2D_WORKLOAD_H

#include "engine/simulate/simulation.h"

extern const mb_workload mb_muca_potts2d;
extern const mb_simulation mb_muca_potts2d_simulation;

/* Give each quantity of the findings' `coexistence` its limit, as the member `infinite`. */
bool mb_muca_potts_compare(const json_t *problem, mb_findings *findings, mb_error *error);

#endif
