/* What host and device must agree on. It is a stored format: a change alters every chain.
 *
 * The random blocks of a walker's cell in one step have
 *     key     {walker, MB_STREAM_KEY}
 *     counter {MB_DOS_BLOCKS × cell + block, seed, step mod 2³², MB_DEMON_TAG + ⌊step/2³²⌋}.
 * Their first words are the binary digits of a random number for each demon, lowest first. The last
 * word says which sites take part in the step's first pass. */
#ifndef MB_DOS_ISING_FORMAT_H
#define MB_DOS_ISING_FORMAT_H

#include "physics/random/sweep_stream.h"

enum {
    MB_DOS_PASSES = 64, /* counted ones in a step, each over one colour */
    MB_DOS_BLOCKS = 3,
    MB_DOS_DIGITS = 4 * MB_DOS_BLOCKS - 1,

    /* After each pass, the low and the high bits of a cell's demons move up by so many places. */
    MB_DOS_LOW_TURN = 11,
    MB_DOS_HIGH_TURN = 7,
};

/* A walker's lattice has these planes, each with a word for every cell. */
enum { MB_DOS_COLOUR_0, MB_DOS_COLOUR_1, MB_DOS_LOW_DEMONS, MB_DOS_HIGH_DEMONS, MB_DOS_PLANES };

/* A device's row of counts for one energy. After the first, each column counts the sites whose
 * number of unlike neighbours has these binary digits set. The ones follow from the energy. */
enum {
    MB_DOS_VISITS,
    MB_DOS_TWOS,
    MB_DOS_FOURS,
    MB_DOS_ONES_AND_TWOS,
    MB_DOS_ONES_AND_FOURS,
    MB_DOS_TWOS_AND_FOURS,
};

/* The sums of k = |M| / 2 at one energy. k⁴ may exceed 64 bits, so it has two parts:
 * k⁴ = low + high × 4^bits, where k ≤ 2^bits. */
enum {
    MB_DOS_SAMPLES,
    MB_DOS_FIRST,
    MB_DOS_SECOND,
    MB_DOS_FOURTH_LOW,
    MB_DOS_FOURTH_HIGH,
    MB_DOS_POWERS
};

/* The parts of the square of k² = upper × 2^bits + lower. */
#define MB_DOS_SQUARE_LOW(upper, lower, bits) \
  (((2 * (upper) * (lower) & ((1U << (bits)) - 1)) << (bits)) + (lower) * (lower))
#define MB_DOS_SQUARE_HIGH(upper, lower, bits) \
  ((upper) * (upper) + (2 * (upper) * (lower) >> (bits)))

#endif
