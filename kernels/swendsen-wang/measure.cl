/* The kernel `measure`. A work-group takes one of a lattice's SLICES, and writes its unlike bonds
 * and then its sites in each state from 1 on. */

#include "kernels/swendsen-wang/lattice.cl"

#define SLICE_CELLS ((CELLS + SLICES - 1) / SLICES)

/* Few states are counted 32 sites at a time, in registers, and more site by site. */
#define IN_REGISTERS (STATES <= 16 ? STATES : 1)

INLINE void add(local uint *sum, uint count)
{
    if (WORK_GROUP == 1)
        *sum += count;
    else
        atomic_add(sum, count);
}

INLINE void count_states(global const uint *planes, uint sites, uint *own, local uint *sums)
{
    UNROLLED_FOR (uint state = 1; state < IN_REGISTERS; state++) {
        uint in_state = sites;
        EACH_PLANE (p)
            in_state &= state >> p & 1 ? planes[p] : ~planes[p];
        own[state] += popcount(in_state);
    }
    EACH_BIT (bit, IN_REGISTERS == 1 ? sites : 0) {
        uint state = 0;
        EACH_PLANE (p)
            state |= (planes[p] >> bit & 1) << p;
        add(sums + state, state > 0);
    }
}

GROUP_KERNEL measure(global const uint *spins, global uint *summaries)
{
    local uint sums[STATES];
    EACH_ITEM (i, STATES)
        sums[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    spins += get_group_id(0) / SLICES * CELLS * PLANES;
    const uint first = get_group_id(0) % SLICES * SLICE_CELLS;
    uint own[IN_REGISTERS] = {0};
    EACH_ITEM (i, min(first + SLICE_CELLS, CELLS) - first) {
        const uint cell = first + i, sites = sites_of(cell);
        const cell_bonds like = like_bonds(spins, cell);
        own[0] += popcount(sites ^ like.left) + popcount(sites ^ like.up);
        count_states(spins + cell * PLANES, sites, own, sums);
    }
    UNROLLED_FOR (int i = 0; i < IN_REGISTERS; i++)
        add(sums + i, own[i]);
    barrier(CLK_LOCAL_MEM_FENCE);

    EACH_ITEM (i, STATES)
        summaries[get_group_id(0) * STATES + i] = sums[i];
}
