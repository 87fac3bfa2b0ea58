/* The kernel `activate` draws all of a step's random numbers: the active bonds, and the state that
 * each site offers its cluster. A word gives each site of a cell one bit. */

#include "kernels/swendsen-wang/lattice.cl"

#define SURE_BLOCKS 2 /* before these, some of a vector's sites are nearly always undecided */

typedef struct {
    random_stream stream;
    uint4 counter;
} random_source;

INLINE random_block draw(const random_source *rng, uint block)
{
    random_block drawn;
    philox((uint4)(block, rng->counter.yzw), &rng->stream, MB_STREAM_KEY, 1, &drawn);
    return drawn;
}

/* For each direction, the sites whose number is below the threshold. Its first bit that differs
 * decides. A round of Philox waits for the one before, so the directions are drawn together. */
INLINE void draw_bonds(const random_source *rng, uint threshold, uintv found[2])
{
    uintv undecided[2] = {~0U, ~0U};
    found[0] = found[1] = 0;
    ROLLED_FOR (uint block = 0; block < 8; block++) {
        const random_block drawn[2] = {draw(rng, MB_LEFT_BLOCKS + block),
                                       draw(rng, MB_UP_BLOCKS + block)};
        UNROLLED_FOR (int i = 0; i < 8; i++) {
            const uint bit = -(threshold >> (31 - 4 * block - i / 2) & 1);
            found[i % 2] |= undecided[i % 2] & bit & ~drawn[i % 2].word[i / 2];
            undecided[i % 2] &= ~(bit ^ drawn[i % 2].word[i / 2]);
        }
        if (block + 1 >= SURE_BLOCKS && !any_bit(undecided[0] | undecided[1]))
            break;
    }
}

/* As mb_random_states. */
INLINE void draw_states(const random_source *rng, uintv *planes)
{
    uintv waiting = ~0U;
    EACH_PLANE (p)
        planes[p] = 0;
    ROLLED_FOR (uint tries = 0; tries < 64 && any_bit(waiting); tries++) {
        random_block drawn[(PLANES + 3) / 4];
        UNROLLED_FOR (int i = 0; i < (PLANES + 3) / 4; i++)
            drawn[i] = draw(rng, MB_STATE_BLOCKS + 2 * tries + i);
        uintv too_large = ~0U;
        EACH_PLANE (p)
            too_large = STATES >> p & 1 ? too_large & drawn[p / 4].word[p % 4]
                                        : too_large | drawn[p / 4].word[p % 4];
        uintv taken = STATES >> PLANES ? waiting : waiting & ~too_large;
        EACH_PLANE (p)
            planes[p] |= drawn[p / 4].word[p % 4] & taken;
        waiting &= ~taken;
    }
}

INLINE uint lane_of(const uintv *vector, uint l)
{
    return ((const lanes *)vector)->lane[LANES > 1 ? l : 0];
}

GROUP_KERNEL activate(global const uint *spins, global cell_bonds *bonds, global uint *offers,
                      uint cells, uint first_key, uint4 counter, uint threshold)
{
    EACH_VECTOR_OF (d, cells) {
        const uint first = first_cell(d);
        const random_source rng = {open_stream(counter, first_key + first + lane_numbers()),
                                   counter};
        uintv below_threshold[2], planes[PLANES];
        draw_bonds(&rng, threshold, below_threshold);
        draw_states(&rng, planes);
        EACH_CELL_OF (l, first, cells) {
            const uint cell = (first + l) % CELLS;
            const size_t index = first + l;
            cell_bonds active = like_bonds(spins + (index - cell) * PLANES, cell);
            active.left &= lane_of(&below_threshold[0], l);
            active.up &= lane_of(&below_threshold[1], l);
            bonds[index] = active;
            EACH_PLANE (p)
                offers[index * PLANES + p] = lane_of(&planes[p], l);
        }
    }
}
