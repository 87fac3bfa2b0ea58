/* Multicanonical sampling of the q-state Potts model in two dimensions; README.md has the maths.
 *
 * There are N = L² sites and 2N + 1 energy bins. A walker's bin is its number of unlike bonds,
 * E + 2N. The problem's settings are q and those of kernels/families/muca/walk.h. */
#ifndef MB_MUCA_POTTS2D_MODEL_H
#define MB_MUCA_POTTS2D_MODEL_H

#include "kernels/families/muca/simulation.h"
#include "kernels/muca-potts2d/workload.h"
#include "physics/exact/baxter.h"

extern const mb_walk_model mb_muca_potts_model;
extern const mb_simulation mb_muca_potts2d_simulation;

/* The member `typical` of mb_workload. */
void mb_muca_potts_typical(const mb_problem *problem, mb_state *state);

#endif
