/* Draws the walkers' Philox random streams on the host. stream.h gives their layout. */
#ifndef MB_RANDOM_RANDOM_H
#define MB_RANDOM_RANDOM_H

#include "engine/workload/setting.h"

#include <stdint.h>

/* For the table of a workload whose struct has the members `seed` and `rounds`. */
/* clang-format off */
#define MB_STREAM_SETTINGS(type)                                                                   \
    {MB_SETTING(type, seed), MB_INTEGER, "1000", 0, UINT32_MAX,                                    \
     .help = "seed of the random streams"},                                                        \
    {MB_SETTING(type, rounds), MB_INTEGER, "10", 7, 10, .compiled = true,                          \
     .help = "rounds of Philox4x32: 10 or 7"}
/* clang-format on */

/* For its `check`: refuses a number of rounds that is not tested. */
bool mb_stream_check(unsigned rounds, mb_error *error);

typedef struct {
    uint32_t word[4];
} mb_block;

/* The counter of the block that holds `step`. */
mb_block mb_stream_counter(uint32_t seed, uint32_t epoch, uint64_t step);

/* A walker's four words for that counter. */
mb_block mb_stream_block(unsigned rounds, uint32_t walker, mb_block counter);

/* The steps from `step` on that one launch can take, as kernels advance only the counter's word 0.
 */
uint64_t mb_stream_room(uint64_t step);

/* The midpoint of one of 2³¹ equal parts of (0, 1). */
static inline double mb_fraction(uint32_t word)
{
    return ((word >> 1) + 0.5) * 0x1p-31;
}

#endif
