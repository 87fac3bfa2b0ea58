/* The variants of the multicanonical models, and the members that their workloads share. */
#ifndef MB_MUCA_WORKLOAD_H
#define MB_MUCA_WORKLOAD_H

#include "kernels/families/muca/lattices.h"

enum { MB_WALK_IMAGE_WIDTH = 2048 };

/* clang-format off */
typedef struct {
    mb_walk_layout layout;
    struct { bool constant, local, image2d; } weights;
    struct { bool global, local, private; } histogram;
    struct { bool pairs, quads; } counting;
    uint64_t copies, window;

    uint64_t slots;       /* the most groups of walkers that one table of counts serves */
    size_t totals_bytes;  /* of 64-bit counters, with rows for the padding lanes */
    size_t image_height;  /* of the table of weights, as an image */
    unsigned image_channels;
} mb_walk_variant;

/* A workload that offers `quads` adds its row. */
#define MB_WALK_KNOBS                                                                              \
    MB_WALK_LAYOUT_KNOBS, MB_KNOB_WORD(mb_walk_variant, weights, constant),                        \
    MB_KNOB_WORD(mb_walk_variant, weights, local), MB_KNOB_WORD(mb_walk_variant, weights, image2d),\
    MB_KNOB_WORD(mb_walk_variant, histogram, global),                                              \
    MB_KNOB_WORD(mb_walk_variant, histogram, local),                                               \
    MB_KNOB_WORD(mb_walk_variant, histogram, private),                                             \
    MB_KNOB_WORD(mb_walk_variant, counting, pairs), MB_KNOB(mb_walk_variant, copies),              \
    MB_KNOB(mb_walk_variant, window)
/* clang-format on */

/* The members of mb_workload of the same names. */
bool mb_walk_check(const mb_problem *problem, const mb_device *device, mb_error *error);
bool mb_walk_plan(mb_variant *variant, mb_error *reason);
mb_buffers mb_walk_buffers(const mb_variant *variant);
void mb_walk_launch(mb_host *host, uint64_t steps);

#define MB_WALK_MEMBERS                                                                  \
  .kind = MB_SMALL_WALKERS, .unit = "flip", .problem_size = sizeof(mb_walk),             \
  .derive = mb_walk_derive, .fields = mb_walk_fields, .reference = mb_walk_reference,    \
  .audit = mb_walk_audit, .variant_size = sizeof(mb_walk_variant), .plan = mb_walk_plan, \
  .buffers = mb_walk_buffers, .launch = mb_walk_launch

#endif
