/* The kernel around a model's walk(). kernels/muca-ising2d/README.md has its arguments. */

/* The first bin of the window that a work-group keeps in local memory: around its first walker. */
INLINE uint choose_window(const global intv *bins)
{
#if WINDOW
    int bin = ((const global int *)bins)[get_group_id(0) * GROUP_WALKERS];
    barrier(CLK_GLOBAL_MEM_FENCE);
    return clamp(bin - WINDOW / 2, 0, BINS - 1 - WINDOW);
#else
    return 0;
#endif
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
muca(global cell *restrict lattices, global intv *restrict bins, TABLE UNALIASED table,
     global uint *restrict totals, uint first_walker, uint4 counter, uint begin, uint end,
     uint float_sites)
{
    const stretch run = {counter, begin, end, float_sites};
    const uint window = choose_window(bins);
    global cell *stored = lattices + first_cell(get_global_id(0));
    DECLARE_LATTICE(spins, stored);
    DECLARE_TABLE_COPY(copy, window);
    DECLARE_TALLY(sums, totals, window);
    DECLARE_SITES(sites);
    fetch_lattice(spins, stored);
    copy_table(table, copy);
    clear_tally(sums);

    intv bin[DEPTH];
    random_stream streams[DEPTH];
    tally_trail trail[DEPTH];
    EACH_VECTOR (v) {
        bin[v] = bins[vector_index(v)];
        streams[v] = open_stream(counter, first_walker + vector_walkers(v));
        trail[v] = begin_trail(v);
        uncount_idle(sums, &trail[v], bin[v], begin);
    }

    walk(run, sites, spins, table, copy, sums, trail, streams, bin);

    EACH_VECTOR (v) {
        end_trail(sums, &trail[v]);
        uncount_idle(sums, &trail[v], bin[v], -end % 4);
        bins[vector_index(v)] = bin[v];
    }
    flush_tally(sums);
    store_lattice(spins, stored);
}
