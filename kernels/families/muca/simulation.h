/* Connects the Ising and Potts walkers of this family to the multicanonical method. */
#ifndef MB_MUCA_SIMULATION_H
#define MB_MUCA_SIMULATION_H

#include "kernels/families/muca/walk.h"
#include "physics/methods/multicanonical/muca.h"
#include "physics/random/random.h"

/* The words from which one walker's first lattice is made. */
typedef struct {
    unsigned rounds;
    uint32_t seed, walker;
    uint64_t step;
    mb_block block;
} mb_walk_draws;

mb_walk_draws mb_walk_draws_of(const json_t *problem, uint64_t walker);

/* Uniform below `count`, which is at most 2³². */
size_t mb_walk_draw(mb_walk_draws *draws, uint64_t count);

typedef struct {
    const mb_walk_model *walk;

    /* Bring a lattice with all sites in state 0 to an open bin near `target`, and return that. */
    uint32_t (*construct)(const mb_walk_view *shape, const bool *open, size_t target,
                          mb_walk_draws *draws, uint32_t *spins);

    /* The absolute order parameter per site. */
    double (*order)(const mb_walk_view *shape, const uint32_t *spins);
} mb_walk_method;

/* Put a new state in `kept`, and fill in all of the model but its physics: the spectrum's `lowest`
 * and `spacing`, `relaxation`, and the optional members. */
bool mb_walk_muca_model(const mb_walk_method *method, const json_t *problem,
                        mb_checkpoint *checkpoint, mb_muca_model *model, mb_error *error);

#endif
