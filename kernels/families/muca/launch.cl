/* The kernel `muca`, which sets up a work-item's lattices, tables and tallies, and calls a model's
 * walk(). kernels/muca-ising2d/README.md has its arguments. */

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

/* All that a work-item does by itself. */
OUT_OF_LINE void run_item(size_t item, step_range run, uint first_walker, site_source sites,
                          global cell *stored, lattice UNALIASED spins, global intv *bins,
                          QUALIFIED_TABLE(UNALIASED) table, table_copy copy, tally sums)
{
    PRIVATE_LATTICE(spins);
    PRIVATE_TALLY(sums);
    PRIVATE_SITES(sites);
    fetch_lattice(spins, stored);
    clear_private_tally(sums);

    intv bin[DEPTH];
    random_stream streams[DEPTH];
    pending_counts pending[DEPTH];
    SELDOM_FOR (int v = 0; v < DEPTH; v++)
        streams[v] = open_stream(run.counter, first_walker + item_walkers(item, v));
    EACH_VECTOR (v) {
        bin[v] = bins[item * DEPTH + v];
        pending[v] = begin_pending(sums, item_walkers(item, v));
    }

    walk(run, sites, spins, table, copy, sums, pending, streams, bin);

    EACH_VECTOR (v) {
        flush_pending(sums, &pending[v]);
        bins[item * DEPTH + v] = bin[v];
    }
    flush_private_tally(sums);
    store_lattice(spins, stored);
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1), vec_type_hint(uintv))) void
muca(global cell *restrict lattices, global intv *restrict bins, QUALIFIED_TABLE(restrict) table,
     global uint *restrict totals, uint first_walker, uint4 counter, uint begin, uint end,
     uint float_sites)
{
    const step_range run = {counter, begin, end, float_sites};
    const uint window = choose_window(bins);
    global cell *stored = lattices + first_cell(get_global_id(0));
    DECLARE_LATTICE(spins, stored);
    DECLARE_TABLE_COPY(copy, window);
    DECLARE_TALLY(sums, totals, window);
    DECLARE_SITES(sites);
    copy_table(table, copy);
    clear_group_tally(sums);
    uncount_idle(sums, get_global_id(0), bins, begin);
    if (SITES == SITES_SHARED || EVERY_ITEM)
        run_item(get_global_id(0), run, first_walker, sites, stored, spins, bins, table, copy,
                 sums);
    uncount_idle(sums, get_global_id(0), bins, -end % 4);
    flush_group_tally(sums);
}
