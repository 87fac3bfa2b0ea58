/* The kernel `measure`: each walker's unlike bonds, and its sites in each state from 1 on.
 * A walker has MEASURE_ITEMS work-items, and each of them MEASURE_DEPTH vectors. */

#define REDUCTION_GLOBAL 1
#define REDUCTION_LOCAL 2

INLINE uint lane_sum(uintv words)
{
    lanes each = {as_intv(words)};
    uint sum = 0;
    EACH_LANE (l)
        sum += each.lane[l];
    return sum;
}

/* The first cell of an item's vector, within its walker. A group reads consecutive cells. */
INLINE int measured_cell(int item, int d)
{
    return LANES * (WORK_GROUP == 1 ? item * MEASURE_DEPTH + d : item + d * MEASURE_ITEMS);
}

#define EACH_MEASURED(d, item) \
  ROLLED_FOR (int d = 0; d < MEASURE_DEPTH && measured_cell(item, d) < CELLS; d++)

INLINE uintv measured_sites(int first)
{
    uintv numbers = first + lane_numbers();
    return sites_of(place_of(numbers)) & mask_of(numbers < CELLS);
}

/* Every bond has one end of colour 0. */
INLINE uint unlike_bonds(lattices all, int walker, int item)
{
    uintv sum = 0;
    EACH_MEASURED (d, item) {
        const int first = measured_cell(item, d);
        const int index = walker * CELLS + first;
        const cell own = load(all, 0, index);
        const neighbourhood near = around(all, 0, index, place_of(first + lane_numbers()));
        EACH_NEIGHBOUR (n)
            sum += popcount(unlike(own, near.at[n]) & measured_sites(first));
    }
    return lane_sum(sum);
}

INLINE uint sites_in(uint state, lattices all, int walker, int item)
{
    cell wanted;
    EACH_PLANE (p)
        wanted.plane[p] = -(state >> p & 1);
    uintv sum = 0;
    EACH_MEASURED (d, item) {
        const int first = measured_cell(item, d);
        UNROLLED_FOR (uint colour = 0; colour < 2; colour++)
            sum += popcount(~unlike(load(all, colour, walker * CELLS + first), wanted) &
                            measured_sites(first));
    }
    return lane_sum(sum);
}

/* Adds to `summary`, and clears `next` for the launch after. */
GROUP_KERNEL measure(global uint *words, int cells, uint stride, global uint *summary,
                     global uint *next)
{
    const lattices all = {words, cells, stride};
    const int walker = get_global_id(0) / MEASURE_ITEMS;
    const int item = get_global_id(0) % MEASURE_ITEMS;
    const size_t row = (size_t)walker * STATES;
#if REDUCTION == REDUCTION_LOCAL /* a work-group lies within one walker */
    local uint sums[STATES];
    for (int s = get_local_id(0); s < STATES; s += WORK_GROUP)
        sums[s] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    if (walker >= cells / CELLS)
        return;
    global uint *sums = summary + row;
#endif
    for (int s = item; s < STATES; s += MEASURE_ITEMS)
        next[row + s] = 0;
    if (measured_cell(item, 0) < CELLS) {
        atomic_add(&sums[0], unlike_bonds(all, walker, item));
        ROLLED_FOR (uint s = 1; s < STATES; s++)
            atomic_add(&sums[s], sites_in(s, all, walker, item));
    }
#if REDUCTION == REDUCTION_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int s = get_local_id(0); s < STATES; s += WORK_GROUP)
        atomic_add(&summary[row + s], sums[s]);
#endif
}
