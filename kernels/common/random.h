/* The random streams of kernels/common/stream.h, on the host. */
#ifndef MB_RANDOM_H
#define MB_RANDOM_H

#include <stdint.h>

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

#endif
