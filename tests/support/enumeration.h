/* Every state of a tiny Ising lattice, as a check that shares no code with what it checks. */
#ifndef MB_SUPPORT_ENUMERATION_H
#define MB_SUPPORT_ENUMERATION_H

#include <stdint.h>

/* The number of pairs of unlike neighbours, where bit y·L + x is a spin. The bin is half of it. */
static inline unsigned mb_test_broken_bonds(uint32_t spins, unsigned L)
{
    unsigned broken = 0;
    for (unsigned y = 0; y < L; y++) {
        for (unsigned x = 0; x < L; x++) {
            broken += (spins >> (y * L + x) ^ spins >> (y * L + (x + 1) % L)) & 1;
            broken += (spins >> (y * L + x) ^ spins >> ((y + 1) % L * L + x)) & 1;
        }
    }
    return broken;
}

#endif
