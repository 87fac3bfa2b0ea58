/* The random streams of models that sweep a whole lattice, shared by host and device. It is a
 * stored format: a change alters every chain.
 *
 * A *cell* is what one Philox4x32 key serves: a site, or a word of sites, of one colour. Cells are
 * numbered through all walkers, so cell c of walker w is w × (cells per colour) + c. Its blocks are
 *     key     {cell, MB_STREAM_KEY}
 *     counter {MB_SWEEP_BLOCK(block, colour, hit), seed, step mod 2³², tag + ⌊step/2³²⌋},
 * where the tag says what they are for. */
#ifndef MB_RANDOM_SWEEP_STREAM_H
#define MB_RANDOM_SWEEP_STREAM_H

#include "physics/random/stream.h"

#define MB_SWEEP_TAG 0x10000000U /* updates */
#define MB_START_TAG 0x20000000U /* first lattices */
#define MB_BONDS_TAG 0x30000000U /* quenched disorder */
#define MB_SWAPS_TAG 0x40000000U /* exchanges of temperatures */
#define MB_DEMON_TAG 0x50000000U /* heat for demons; kernels/dos-ising has its own keys */

/* Up to 256 blocks for each update. `hit` counts the sweeps of a multi-hit step. */
#define MB_SWEEP_BLOCK(block, colour, hit) ((block) + 256U * (colour) + 512U * (hit))

#endif
