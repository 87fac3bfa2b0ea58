/* Division that rounds up. `count + unit` must fit in 64 bits. */
#ifndef MB_BASE_INTEGERS_H
#define MB_BASE_INTEGERS_H

#include <stdint.h>

/* How many units hold the count. */
static inline uint64_t mb_divide_up(uint64_t count, uint64_t unit)
{
    return (count + unit - 1) / unit;
}

/* The least multiple of the unit that holds the count. */
static inline uint64_t mb_round_up(uint64_t count, uint64_t unit)
{
    return mb_divide_up(count, unit) * unit;
}

#endif
