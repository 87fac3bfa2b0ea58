/* The update of one cell, bit-sliced: its 32 sites flip where their demons can pay. */

#include "kernels/dos-ising/lattice.cl"

INLINE uintv majority(uintv a, uintv b, uintv c)
{
    return (a & b) | ((a ^ b) & c);
}

/* The binary digits of each site's number of unlike neighbours. */
typedef struct {
    uintv ones, twos, fours;
} unlike_digits;

INLINE unlike_digits classify(walker self, uint cell, uint colour)
{
    SPIN_SPACE const uintv *other = self.spins + (1 - colour) * CELLS;
    const uintv own = self.spins[colour * CELLS + cell];
    const uintv here = other[cell];
    const uintv side = beside(other, cell, colour);
    const uintv above = in_next_sheet(other, cell);
    const uintv below = in_sheet_before(other, cell);
#if DIMENSIONS == 2
    const uintv one_along = here ^ side;
    const uintv one_across = above ^ below;
    const uintv both_along = (here ^ own) & ~one_along;
    const uintv both_across = (above ^ own) & ~one_across;
    const unlike_digits digits = {one_along ^ one_across,
                                  (both_along ^ both_across) | (one_along & one_across),
                                  both_along & both_across};
#else
    const uintv front = other[around(cell, ROW_CELLS, SHEET_CELLS)];
    const uintv back = other[around(cell, SHEET_CELLS - ROW_CELLS, SHEET_CELLS)];
    const uintv odd_first = here ^ side ^ front;
    const uintv ones = odd_first ^ above ^ below ^ back;
    const uintv carry = (odd_first ^ own) & ~ones;
    const uintv two_first = majority(here, side, front) ^ own;
    const uintv two_second = majority(above, below, back) ^ own;
    const unlike_digits digits = {ones, two_first ^ two_second ^ carry,
                                  majority(two_first, two_second, carry)};
#endif
    return digits;
}

/* A flip gives the demon `unlike` − DIMENSIONS units, and it can hold 0 to 3. Only the sites in
 * `taking_part` may flip. Returns their classes before the update. */
INLINE unlike_digits update(walker self, uint turn, uint colour, uintv taking_part)
{
    const uint cell = cell_of(self, turn);
    const unlike_digits unlike = classify(self, cell, colour);
    const uintv low = self.low[demons_of(self, turn)];
    const uintv high = self.high[demons_of(self, turn)];
    taking_part &= sites_of(cell);
#if DIMENSIONS == 2
    const uintv by_twos = high ^ unlike.twos;
    const uintv by_carry = high ^ (low & unlike.ones);
    const uintv flips = ((by_twos | by_carry) ^ unlike.fours) & taking_part;
    const uintv low_flips = unlike.ones & flips;
    const uintv high_flips = ((by_twos & by_carry) ^ unlike.fours) & taking_part;
#else
    const uintv carry = low | unlike.ones;
    const uintv flips = (majority(unlike.twos, carry, high) ^ unlike.fours) & taking_part;
    const uintv low_flips = ~unlike.ones & flips;
    const uintv high_flips = (unlike.twos ^ carry) & flips;
#endif
    self.spins[colour * CELLS + cell] ^= flips;
    self.low[demons_of(self, turn)] = rotate(low ^ low_flips, (uintv)MB_DOS_LOW_TURN);
    self.high[demons_of(self, turn)] = rotate(high ^ high_flips, (uintv)MB_DOS_HIGH_TURN);
    return unlike;
}

/* Let the demons meet the heat bath, and update a random half of colour 0. */
INLINE void heat(walker self, uint4 counter, uintv numbers, uintv rung)
{
    const random_stream stream = open_stream(counter, numbers);
    EACH_TURN(turn, self)
    {
        random_block random[MB_DOS_BLOCKS];
        UNROLLED_FOR (uint block = 0; block < MB_DOS_BLOCKS; block++) {
            counter.x = MB_DOS_BLOCKS * cell_of(self, turn) + block;
            philox(counter, &stream, MB_STREAM_KEY, 1, &random[block]);
        }
        uintv unit = 0; /* the carry out of a random number plus the rung */
        UNROLLED_FOR (uint digit = 0; digit < MB_DOS_DIGITS; digit++)
            unit = majority(random[digit / 4].word[digit % 4], -(rung >> digit & 1), unit);
        const uint at = demons_of(self, turn);
        const uintv trades = ~(self.low[at] ^ unit) & (self.high[at] ^ unit);
        self.low[at] = unit ^ trades;
        self.high[at] ^= trades;
        update(self, turn, 0, random[MB_DOS_BLOCKS - 1].word[3]);
    }
}
