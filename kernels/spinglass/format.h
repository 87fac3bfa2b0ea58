/* The spin glass's counters, tables and readings, on which host and device must agree. It is a
 * stored format: a change alters every chain. kernels/spinglass/README.md describes the random
 * streams. */
#ifndef MB_SPINGLASS_FORMAT_H
#define MB_SPINGLASS_FORMAT_H

#include "physics/random/sweep_stream.h"

/* The first word of a counter. */
#define MB_GLASS_BLOCK(temperature, block) ((unsigned)(temperature) << 20 | (block))

/* One temperature's part of the table. */
enum {
    /* By a site's broken bonds, how many of the random numbers flip it. */
    MB_GLASS_FLIP = 0,
    /* In the first part only: the temperature at which round trips begin and end. */
    MB_GLASS_HOT_END = 7,
    /* A swap that gives the next colder temperature k more broken bonds has the probability
     * fine[k mod DIGIT] × coarse[⌊k / DIGIT⌋]. Both are in units of 2⁻³¹. */
    MB_GLASS_DIGIT = 1024,
    MB_GLASS_SWAP_FINE = 8,
    MB_GLASS_SWAP_COARSE = MB_GLASS_SWAP_FINE + MB_GLASS_DIGIT,
    MB_GLASS_TABLE = MB_GLASS_SWAP_COARSE + MB_GLASS_DIGIT,
};

/* What the device counts for each sample and temperature: the first three numbers of a reading. */
#define MB_GLASS_COUNTS 3

/* Where a configuration is on its round trip from the hot end to the coldest temperature and
 * back. */
enum { MB_GLASS_UNSTARTED, MB_GLASS_COOLING, MB_GLASS_WARMING };

/* One sample at one temperature: in the round of tempering that ended the last step, if one did,
 * and otherwise as it is. */
typedef struct {
    unsigned broken[2];        /* each replica's broken bonds, before the swaps */
    unsigned different;        /* the sites where the replicas differed, before the swaps */
    unsigned short heading[2]; /* after the swaps */
} mb_glass_reading;

/* A sample's record of its lowest energy, in 64-bit words. Each round of tempering looks at all its
 * lattices. */
enum {
    MB_GLASS_LOOKS,     /* the rounds so far. While there are none, the rest means nothing */
    MB_GLASS_FEWEST,    /* broken bonds */
    MB_GLASS_FOUND_AT,  /* the steps made when they were first seen */
    MB_GLASS_SIGHTINGS, /* the rounds in which some lattice had so few */
    MB_GLASS_RECORD
};

#endif
