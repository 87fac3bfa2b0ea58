/* A periodic square or cubic lattice of even side, and its two colours.
 *
 * Site (x, y, z) has the number x + L(y + Lz) and the colour (x + y + z) mod 2. It is the site
 * ⌊number/2⌋ of its colour. A sweep updates colour 0 and then colour 1. */
#ifndef MB_LATTICE_CHECKERBOARD_H
#define MB_LATTICE_CHECKERBOARD_H

#include "engine/device/device.h"
#include "physics/random/random.h"
#include "physics/random/sweep_stream.h"

#include <stddef.h>

typedef struct {
    unsigned dimensions;
    size_t L, sites;
} mb_lattice;

mb_lattice mb_lattice_of(unsigned dimensions, size_t L);

unsigned mb_site_colour(const mb_lattice *lattice, size_t site);

/* The number of the site that is the `index`th of its colour. */
size_t mb_colour_site(const mb_lattice *lattice, unsigned colour, size_t index);

/* Direction 2a leads up axis a, and 2a + 1 down. */
size_t mb_site_neighbour(const mb_lattice *lattice, size_t site, unsigned direction);

/* The counter of sweep_stream.h, for mb_stream_block with a cell in place of the walker. */
mb_block mb_sweep_counter(uint32_t tag, uint32_t seed, uint64_t step, uint32_t block);

/* The tiles of multi-hit updates form a checkerboard of their own, whose two *tile colours* must
 * alternate all the way round. This is the longest tile extent up to `most` that allows that and is
 * a multiple of `multiple`, or 0. */
size_t mb_longest_tile(size_t L, size_t most, size_t multiple);

/* Refuse the setting `key` if it is no such extent. 0, which stands for `auto`, passes. So does L
 * if a tile `may_span` the lattice. */
bool mb_tile_check(size_t L, const char *key, size_t extent, size_t multiple, bool may_span,
                   mb_error *error);

/* For a workload's `check`. The first refuses an odd L. The second refuses more cells than there
 * are keys and, if `device` is not NULL, lattices that do not fit in one buffer. `cells` and
 * `bytes` are per walker. */
bool mb_checkerboard_check(size_t L, mb_error *error);
bool mb_lattices_fit(uint64_t walkers, uint64_t cells, uint64_t bytes, const mb_device *device,
                     mb_error *error);

#endif
