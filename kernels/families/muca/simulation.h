/* Connects the Ising and Potts walkers of this family to the multicanonical method. */
#ifndef MB_MUCA_SIMULATION_H
#define MB_MUCA_SIMULATION_H

#include "kernels/families/muca/walk.h"
#include "physics/methods/multicanonical/muca.h"

/* For the member `fix` of mb_simulation. `variance` is that of mb_muca_cost. */
bool mb_walk_fix(mb_problem *problem, double variance, const mb_muca_values *settings,
                 mb_error *error);

/* Give a blank state the problem's seed and equal weights, and fill in all of the model but
 * `relaxation` and the optional members. */
mb_muca_model mb_walk_muca_model(const mb_problem *problem, mb_state *state);

/* A snapshot reader's `shape`, and all of one for the family's fields. */
mb_snapshot_shape mb_walk_snapshot_shape(const mb_problem *problem);
extern const mb_snapshot_reader mb_walk_snapshots;

/* Write a lattice's sites for a snapshot, and return the energy of its bin. */
double mb_walk_read_lattice(const mb_walk *walk, const uint32_t *spins, size_t bin, void *sites);

#endif
