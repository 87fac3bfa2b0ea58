/* The walkers' lattices on a device, in the layouts of kernels/families/muca/cells.cl. These serve
 * any workload whose problem begins with an mb_walk, and whose variant with an mb_walk_layout. */
#ifndef MB_MUCA_LATTICES_H
#define MB_MUCA_LATTICES_H

#include "kernels/families/muca/walk.h"

/* clang-format off */
typedef struct {
    uint64_t lanes, depth, work_group;
    struct { bool bytes; } lattice;
    struct { bool local, registers; } home;
    struct { bool shared; } sites;
    struct { bool lanes, permute; } lookup;

    uint64_t item_walkers;
    uint64_t padded_walkers; /* rounded up to whole work-groups */
    uint64_t item_bytes;     /* of one work-item's lattices */
} mb_walk_layout;

/* A workload that offers `registers` or `permute` adds their rows. */
#define MB_WALK_LAYOUT_KNOBS                                                                       \
    MB_KNOB(mb_walk_layout, lanes), MB_KNOB(mb_walk_layout, depth),                                \
    MB_KNOB(mb_walk_layout, work_group), MB_KNOB_WORD(mb_walk_layout, lattice, bytes),             \
    MB_KNOB_WORD(mb_walk_layout, home, local), MB_KNOB_WORD(mb_walk_layout, sites, shared),        \
    MB_KNOB_WORD(mb_walk_layout, lookup, lanes)
/* clang-format on */

/* The most bytes that one buffer may have. `device` may be NULL. */
uint64_t mb_walk_room(const mb_device *device);

/* Fill in the rest of the layout, the launch sizes, the width, and the local memory of lattices and
 * sites, or decline. */
bool mb_walk_plan_lattices(mb_variant *variant, mb_error *reason);

/* The first buffers of a workload. The plain lattices of the state pass through the second, and the
 * kernel of convert.cl carries them on. Padding lanes get all sites in state 0. */
enum { MB_WALK_CELLS, MB_WALK_STAGING, MB_WALK_OWN_BUFFERS };

/* A table with these two rows, for the lattices in the state's `field`. */
mb_buffers mb_walk_lattice_buffers(const mb_variant *variant, size_t field);

/* The three arguments that tell a kernel which steps to make. */
#define MB_WALK_STEP_RANGE(counter, begin, steps)                                       \
  mb_meaning(MB_VALUE(counter), "the Philox counter = step / 4, seed, 0, value"),       \
      mb_meaning(MB_UINT(begin), "the first step, counted from that block = step % 4"), \
      mb_meaning(MB_UINT((begin) + (steps)), "the step after the last = step % 4 + steps")

#endif
