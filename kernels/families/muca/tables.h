/* The sizes of the acceptance table and the totals on a device, for the plan and the host. */
#ifndef MB_MUCA_TABLES_H
#define MB_MUCA_TABLES_H

#include "kernels/families/muca/lattices.h"

typedef struct {
    uint64_t totals; /* 64-bit counters, with rows for the padding lanes */
    size_t image_width, image_height;
    unsigned image_channels;
} mb_walk_tables;

mb_walk_tables mb_walk_tables_of(const mb_walk_model *model, const json_t *problem,
                                 const mb_walk_layout *layout, const mb_device *device);

#endif
