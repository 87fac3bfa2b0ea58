/* A pass over one colour, which counts its sites by their unlike neighbours. Knob: popcount. */

#include "kernels/dos-ising/demons.cl"

#define POPCOUNT_BUILTIN 1
#define POPCOUNT_BYTES 2 /* each byte counts for itself, until a block ends */

#define KINDS (2 * DIMENSIONS)

/* By the columns of format.h, except that the sites with ones stand in place of the visits. */
#define ONES MB_DOS_VISITS
typedef struct {
    uintv sites[KINDS];
} census;

#if POPCOUNT == POPCOUNT_BUILTIN

#  define partial_count bits_set
#  define whole_count(partial) (partial)

#else

INLINE uintv partial_count(uintv bits)
{
#  ifdef X86_BYTES
    const uint4 row = (uint4)(0x02010100, 0x03020201, 0x03020201, 0x04030302);
#    if LANES == 16
    const charv table = as_charv((uintv)(row, row, row, row));
#    else
    const charv table = as_charv((uintv)(row, row));
#    endif
    return as_words(vpshufb(table, as_charv(bits & 0x0F0F0F0F))) +
           as_words(vpshufb(table, as_charv(bits >> 4 & 0x0F0F0F0F)));
#  else
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0F0F0F0F;
#  endif
}

INLINE uintv whole_count(uintv partial)
{
    if (32 * BLOCK < 256)
        return partial * 0x01010101 >> 24;
    const uintv halves = (partial & 0x00FF00FF) + (partial >> 8 & 0x00FF00FF);
    return (halves + (halves << 16)) >> 16;
}

#endif

/* Of this member's cells. */
INLINE census counted_pass(walker self, uint colour)
{
    census found = {{0}};
    EACH_BLOCK (first) {
        census partial = {{0}};
        IN_BLOCK(turn, first, self)
        {
            const unlike_digits unlike = update(self, turn, colour, ~0U);
            partial.sites[ONES] += partial_count(unlike.ones);
            partial.sites[MB_DOS_TWOS] += partial_count(unlike.twos);
            partial.sites[MB_DOS_FOURS] += partial_count(unlike.fours);
            partial.sites[MB_DOS_ONES_AND_TWOS] += partial_count(unlike.ones & unlike.twos);
#if DIMENSIONS == 3
            partial.sites[MB_DOS_ONES_AND_FOURS] += partial_count(unlike.ones & unlike.fours);
            partial.sites[MB_DOS_TWOS_AND_FOURS] += partial_count(unlike.twos & unlike.fours);
#endif
        }
        UNROLLED_FOR (int kind = 0; kind < KINDS; kind++)
            found.sites[kind] += whole_count(partial.sites[kind]);
    }
    return found;
}

/* Of a whole lattice's census. */
INLINE uintv bin_of(census found)
{
    return found.sites[ONES] / 2 + found.sites[MB_DOS_TWOS] + 2 * found.sites[MB_DOS_FOURS];
}

INLINE uintv spins_up(walker self)
{
    uintv up = 0;
    EACH_TURN(turn, self)
    up += popcount(self.spins[cell_of(self, turn)]) +
          popcount(self.spins[CELLS + cell_of(self, turn)]);
    return up;
}
