/* Multicanonical sampling of the 2D Ising model. README.md has the maths and the arguments. */

#include "kernels/muca-ising2d/convert.cl"
#include "kernels/muca-ising2d/tally.cl"
#include "kernels/muca-ising2d/weights.cl"

/* The first bin of the window that a work-group keeps in local memory: around its first walker. */
INLINE uint choose_window(const global intv *bins)
{
#if WINDOW
    int bin = ((const global int *)bins)[get_group_id(0) * GROUP_WALKERS];
    barrier(CLK_GLOBAL_MEM_FENCE);
    return clamp(bin - WINDOW / 2, 0, VOLUME - WINDOW);
#else
    return 0;
#endif
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
muca(global cell *restrict lattices, global intv *restrict bins, TABLE table,
     global uint *restrict totals, uint first_walker, uint4 counter, uint begin, uint end,
     uint float_sites)
{
    const stretch run = {counter, begin, end, float_sites};
    const uint window = choose_window(bins);
    global cell *stored = lattices + first_cell(get_global_id(0));
    DECLARE_LATTICE(spins, stored);
    DECLARE_TABLE_COPY(copy, window);
    DECLARE_TALLY(sums, totals, window);
    DECLARE_SITE_BATCH(batch);
    fetch_lattice(spins, stored);
    copy_table(table, copy);
    clear_tally(sums);

    intv bin[DEPTH];
    uintv walkers[DEPTH];
    tally_trail trail[DEPTH];
    EACH_VECTOR (v) {
        bin[v] = bins[vector_index(v)];
        walkers[v] = first_walker + vector_walkers(v);
        trail[v] = begin_trail(v);
        uncount_idle(sums, &trail[v], bin[v], begin);
    }

    for (uint block = 0; block < (end + 3) / 4; block++) {
        uint4 drawn = block_sites(batch, run, block);
        const uint sites[4] = {drawn.x, drawn.y, drawn.z, drawn.w};
        random_block random[DEPTH];
        EACH_VECTOR (v)
            random[v] = philox(counter_of(run, block), walkers[v], MB_STREAM_KEY);

        UNROLLED for (int phase = 0; phase < 4; phase++) {
            intv move[DEPTH], accepted[DEPTH];
            EACH_VECTOR (v)
                move[v] = accepted[v] = 0;
            if (sites[phase] != NO_SITE) {
                propose(spins, sites[phase], move);
                EACH_VECTOR (v)
                    accepted[v] = accepts(table, copy, bin[v], move[v], random[v].word[phase]);
                flip(spins, sites[phase], accepted);
            }
            EACH_VECTOR (v) {
                intv after = accepted[v] ? bin[v] + move[v] : bin[v];
                count_step(sums, &trail[v], phase, bin[v], move[v], after);
                bin[v] = after;
            }
        }
    }

    EACH_VECTOR (v) {
        end_trail(sums, &trail[v]);
        uncount_idle(sums, &trail[v], bin[v], -end % 4);
        bins[vector_index(v)] = bin[v];
    }
    flush_tally(sums);
    store_lattice(spins, stored);
}
