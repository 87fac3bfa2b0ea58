/* The parts of a leapfrog trajectory: drawing momenta, kicks and drifts. */

#include "kernels/xy-hmc/lattice.cl"
#include "physics/random/sweep_stream.h"

#define TILES_ACROSS (L / TILE_COLUMNS)
#define TILES (TILES_ACROSS * (ROWS / TILE_ROWS))

/* The forces of a narrow tile's row stay in registers. */
#if TILE_COLUMNS <= 4
#  define EACH_COLUMN(i) UNROLLED_FOR (uint i = 0; i < TILE_COLUMNS; i++)
#else
#  define EACH_COLUMN(i) ROLLED_FOR (uint i = 0; i < TILE_COLUMNS; i++)
#endif

INLINE random_block block_of(uint4 counter, uint block, uintv cells)
{
    counter.x = block;
    const random_stream stream = open_stream(counter, cells);
    random_block made;
    philox(counter, &stream, MB_STREAM_KEY, 1, &made);
    return made;
}

/* Returns the kinetic energy. */
INLINE longv draw_momenta(MOMENTA momenta, uint first, uint4 counter)
{
    const uint quads = (CELLS + 3) / 4;
    const uintv bands = own_walkers(first, own_pack()) * BANDS + lane_numbers() % BANDS;
    longv sum = 0;
    EACH_SHARED (four, quads) {
        const random_block random = block_of(counter, MB_XY_MOMENTA_BLOCK, bands * quads + four);
        wordv drawn[4];
        normal_pair(random.word[0], random.word[1], drawn);
        normal_pair(random.word[2], random.word[3], drawn + 2);
        UNROLLED_FOR (uint i = 0; i < 4; i++) {
            if (CELLS % 4 == 0 || 4 * four + i < CELLS) {
                momenta[working(4 * four + i)] = drawn[i];
                sum += kinetic_term(drawn[i]);
            }
        }
    }
    return sum;
}

/* Within a tile each bond's force is found once, and passed on to the right and downwards. */
INLINE void kick_tile(ANGLES angles, NEW_ANGLES moved, MOMENTA momenta, uint left, uint top,
                      real kick, real drift)
{
    realv upper[TILE_COLUMNS];
    EACH_COLUMN (i)
        upper[i] = bond_force(above(angles, left + i, top), read_angle(angles, left + i, top));
    ROLLED_FOR (uint y = top; y < top + TILE_ROWS; y++) {
        wordv here = read_angle(angles, left, y);
        realv behind = bond_force(left_of(angles, left, y), here);
        EACH_COLUMN (i) {
            const uint x = left + i;
            const wordv next = right_of(angles, x, y);
            const realv ahead = bond_force(here, next);
            const realv lower = bond_force(here, below(angles, x, y));
            const wordv momentum = momenta[working(x + L * y)] +
                                   word_of(kick * ((ahead - behind) + (lower - upper[i])));
            momenta[working(x + L * y)] = momentum;
            if (FUSION == FUSION_FUSED)
                write_angle(moved, x, y, drifted(here, momentum, drift));
            upper[i] = lower;
            behind = ahead;
            here = next;
        }
    }
}

/* If fused, it also drifts. */
INLINE void kick_all(ANGLES angles, NEW_ANGLES moved, MOMENTA momenta, real kick, real drift)
{
    EACH_SHARED (tile, TILES)
        kick_tile(angles, moved, momenta, tile % TILES_ACROSS * TILE_COLUMNS,
                  tile / TILES_ACROSS * TILE_ROWS, kick, drift);
}

INLINE void drift_all(ANGLES angles, NEW_ANGLES moved, MOMENTA momenta, real drift)
{
    EACH_SHARED (cell, CELLS) {
        const wordv old = read_angle(angles, cell % L, cell / L);
        write_angle(moved, cell % L, cell / L, drifted(old, momenta[working(cell)], drift));
    }
}
