/* The kernel `convert`, which converts between a variant's cells and the plain form of a lattice:
 * SITE_BITS per site, WORDS words. */

#include "kernels/families/muca/cells.cl"

#define WORD_SITES (32 / SITE_BITS)
#define WORDS ((VOLUME + WORD_SITES - 1) / WORD_SITES)

/* `cells` is one lane of one work-item, and `plain` one word of that lane's first walker. */
#define CELL(index) cells[(index) * (WORK_GROUP * LANES)]
#define PLAIN(v) plain[(v) * (LANES * WORDS)]

#if LATTICE == LATTICE_BYTES

INLINE void pack_word(global cell_lane *cells, const global uint *plain, uint word)
{
    for (uint i = WORD_SITES * word * DEPTH; i < min(WORD_SITES * (word + 1) * DEPTH, (uint)CELLS);
         i++)
        CELL(i) = PLAIN(i % DEPTH) >> (i / DEPTH % WORD_SITES * SITE_BITS) & ((1 << SITE_BITS) - 1);
}

INLINE void unpack_word(const global cell_lane *cells, global uint *plain, uint word)
{
    for (uint v = 0; v < DEPTH; v++) {
        uint bits = 0;
        for (uint site = WORD_SITES * word; site < min(WORD_SITES * (word + 1), (uint)VOLUME);
             site++)
            bits |= (uint)CELL(site * DEPTH + v) << (site % WORD_SITES * SITE_BITS);
        PLAIN(v) = bits;
    }
}

#else

#  define FIELD_MASK ((uint)((1UL << FIELD_BITS) - 1))

INLINE void pack_word(global cell_lane *cells, const global uint *plain, uint word)
{
    for (uint i = word * DEPTH; i < min((word + 1) * DEPTH, (uint)CELLS); i++) {
        uint bits = 0;
        for (uint v = 0; v < DEPTH; v++)
            bits |= (PLAIN(v) >> (i % DEPTH * FIELD_BITS) & FIELD_MASK) << (v * FIELD_BITS);
        CELL(i) = bits;
    }
}

INLINE void unpack_word(const global cell_lane *cells, global uint *plain, uint word)
{
    for (uint v = 0; v < DEPTH; v++) {
        uint bits = 0;
        for (uint i = word * DEPTH; i < min((word + 1) * DEPTH, (uint)CELLS); i++)
            bits |= (CELL(i) >> (v * FIELD_BITS) & FIELD_MASK) << (i % DEPTH * FIELD_BITS);
        PLAIN(v) = bits;
    }
}

#endif

/* A task is one word of each of the DEPTH walkers in a lane. */
OUT_OF_LINE void convert_words(global cell_lane *lattices, global uint *plain, uint first_item,
                               uint items, uint to_plain, uint first_task, uint stride)
{
    for (uint task = first_task; task < items * LANES * WORDS; task += stride) {
        uint lane = task % LANES;
        uint item = task / LANES % items;
        uint word = task / LANES / items;
        global cell_lane *cells = lattices + first_cell(first_item + item) * LANES + lane;
        global uint *words = plain + (item * ITEM_WALKERS + lane) * WORDS + word;
        if (to_plain)
            unpack_word(cells, words, word);
        else
            pack_word(cells, words, word);
    }
}

/* `plain` holds the lattices of `items` work-items of `muca`, from `first_item` on. Any launch size
 * will do. */
kernel void convert(global cell_lane *lattices, global uint *plain, uint first_item, uint items,
                    uint to_plain)
{
    convert_words(lattices, plain, first_item, items, to_plain, get_global_id(0),
                  get_global_size(0));
}
