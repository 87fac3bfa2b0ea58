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

/* The members of mb_walk_method and mb_workload of the same names. `open` may be NULL for all
 * reachable bins. */
uint32_t mb_muca_potts_construct(const mb_walk_view *shape, const bool *open, size_t target,
                                 mb_walk_draws *draws, uint32_t *spins);
mb_state *mb_muca_potts_typical(const json_t *problem, mb_error *error);

#endif
