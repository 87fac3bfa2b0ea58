/* The walkers' lattices on a device, in the layouts of kernels/families/muca/cells.cl. The knobs
 * that count are lanes, depth, work_group, lattice, home, sites and lookup. */
#ifndef MB_MUCA_LATTICES_H
#define MB_MUCA_LATTICES_H

#include "kernels/families/muca/walk.h"

typedef struct {
    uint64_t item_walkers, group_walkers;
    uint64_t padded_walkers; /* rounded up to whole work-groups */
    uint64_t item_bytes;     /* of one work-item's lattices */
} mb_walk_layout;

mb_walk_layout mb_walk_layout_of(const mb_walk_model *model, const json_t *problem,
                                 const json_t *knobs);

/* The most bytes that one buffer may have. `device` may be NULL. */
uint64_t mb_walk_room(const mb_device *device);

/* Fill in the launch sizes, the width, and the local memory of lattices and sites, or decline. */
bool mb_walk_plan_lattices(const mb_walk_model *model, const json_t *problem, const json_t *knobs,
                           const mb_device *device, mb_plan *plan, mb_error *reason);

typedef struct {
    mb_buffer *cells;

    mb_queue *queue;
    mb_program *program; /* it has the kernel of convert.cl */
    mb_walk_layout layout;
    uint64_t walkers, words;
    mb_buffer *staging; /* plain lattices of `staged_items` work-items */
    uint64_t staged_items;
} mb_walk_lattices;

/* A failure stays with the queue. */
mb_walk_lattices mb_walk_lattices_new(const mb_walk_model *model, mb_queue *queue,
                                      mb_program *program, const json_t *problem,
                                      const json_t *knobs);
void mb_walk_lattices_clear(mb_walk_lattices *lattices);

/* Copy them from or to `spins`, and wait for that. Padding lanes get all sites in state 0. */
bool mb_walk_lattices_transfer(const mb_walk_lattices *lattices, uint32_t *spins, bool to_host,
                               mb_error *error);

#endif
