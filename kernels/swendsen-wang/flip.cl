/* The kernel `flip`: every run takes the state that its cluster's first site offers. */

#include "kernels/swendsen-wang/lattice.cl"

GROUP_KERNEL flip(global uint *spins, global const cell_bonds *bonds, global const uint *offers,
                  global const uint *labels, uint cells, global ulong *steps)
{
    EACH_VECTOR_OF (d, cells) {
        EACH_CELL_OF (l, first_cell(d), cells) {
            const size_t index = first_cell(d) + l;
            const uint cell = (uint)index % CELLS, left = bonds[index].left;
            global const uint *own_labels = labels + 32 * (index - cell);
            global const uint *own_offers = offers + PLANES * (index - cell);
            uint starts[PLANES] = {0};
            EACH_BIT (bit, run_starts(left) & sites_of(cell)) {
                const uint first = own_labels[labels[32 * index + bit] & ~MB_MEMBER];
                EACH_PLANE (p)
                    starts[p] |= (own_offers[first / 32 * PLANES + p] >> first % 32 & 1) << bit;
            }
            EACH_PLANE (p)
                spins[index * PLANES + p] = starts[p] | after(starts[p], left);
        }
    }
    if (get_global_id(0) == 0)
        ++*steps;
}
