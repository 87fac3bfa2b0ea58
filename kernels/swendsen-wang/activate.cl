/* The kernel `activate` draws all of a step's random numbers: the active bonds, and the state that
 * each site offers its cluster. A word gives each site of a cell one bit. */

#include "kernels/swendsen-wang/lattice.cl"

#define SURE_BLOCKS 2 /* before these, some of a vector's sites are nearly always undecided */

typedef struct {
    random_stream stream;
    uint4 counter;
} chance;

INLINE random_block draw(const chance *luck, uint block)
{
    random_block drawn;
    philox((uint4)(block, luck->counter.yzw), &luck->stream, MB_STREAM_KEY, 1, &drawn);
    return drawn;
}

/* The sites whose number is below the threshold. Its first bit that differs decides. */
INLINE uintv below(const chance *luck, uint first_block, uint threshold)
{
    uintv found = 0, undecided = ~0U;
    ROLLED_FOR (uint block = 0; block < 8 && (block < SURE_BLOCKS || any_bit(undecided)); block++) {
        random_block drawn = draw(luck, first_block + block);
        UNROLLED_FOR (int i = 0; i < 4; i++) {
            uint bit = -(threshold >> (31 - 4 * block - i) & 1);
            found |= undecided & bit & ~drawn.word[i];
            undecided &= ~(bit ^ drawn.word[i]);
        }
    }
    return found;
}

/* As mb_random_states. */
INLINE void draw_states(const chance *luck, uintv *planes)
{
    uintv waiting = ~0U;
    EACH_PLANE (p)
        planes[p] = 0;
    ROLLED_FOR (uint tries = 0; tries < 64 && any_bit(waiting); tries++) {
        random_block drawn[(PLANES + 3) / 4];
        UNROLLED_FOR (int i = 0; i < (PLANES + 3) / 4; i++)
            drawn[i] = draw(luck, MB_STATE_BLOCKS + 2 * tries + i);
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
        const chance luck = {open_stream(counter, first_key + first + lane_numbers()), counter};
        const uintv left = below(&luck, MB_LEFT_BLOCKS, threshold);
        const uintv up = below(&luck, MB_UP_BLOCKS, threshold);
        uintv planes[PLANES];
        draw_states(&luck, planes);
        EACH_CELL_OF (l, first, cells) {
            const uint cell = (first + l) % CELLS;
            const size_t index = first + l;
            cell_bonds active = like_bonds(spins + (index - cell) * PLANES, cell);
            active.left &= lane_of(&left, l);
            active.up &= lane_of(&up, l);
            bonds[index] = active;
            EACH_PLANE (p)
                offers[index * PLANES + p] = lane_of(&planes[p], l);
        }
    }
}
