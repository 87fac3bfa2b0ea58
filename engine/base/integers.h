/* Integer arithmetic. Where it rounds up, `count + unit` must fit in 64 bits. */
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

/* The least common multiple, where 0 counts as 1. */
static inline uint64_t mb_common_multiple(uint64_t a, uint64_t b)
{
    a += !a;
    b += !b;
    uint64_t divisor = a;
    for (uint64_t rest = b; rest > 0;) {
        uint64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

#endif
