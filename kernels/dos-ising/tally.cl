/* Adds what walkers find to the tables of their group. Knob: counts. */

#include "kernels/dos-ising/census.cl"

#define COUNTS_GLOBAL 1 /* atomics on the group's table */
#define COUNTS_LOCAL 2  /* a work-group's table of 32-bit counts, added to that at the end */
#define COUNTS_OWN 3    /* a table in global memory that only one work-item touches */

#define SPARE_BIN (DIMENSIONS * COLOUR_SITES + 1)
#define TABLE_ROWS (SPARE_BIN + 1)

typedef struct {
    global ulong *counts, *powers;
#if COUNTS == COUNTS_LOCAL
    local uint *near;
#endif
} tables;

INLINE void add_total(global ulong *total, ulong amount)
{
#if COUNTS == COUNTS_OWN
    *total += amount;
#else /* in halves, as 64-bit atomics are optional */
    global uint *halves = (global uint *)total;
    const uint low = amount;
    const uint high = (amount >> 32) + (low && atomic_add(halves, low) + low < low);
    if (high)
        atomic_add(halves + 1, high);
#endif
}

INLINE void add_count(tables sums, uint place, uint count)
{
#if COUNTS == COUNTS_LOCAL
    atomic_add(sums.near + place, count);
#else
    add_total(sums.counts + place, count);
#endif
}

#if COUNTS == COUNTS_OWN && LANES > 1 && COUNT_BITS == 16

/* Four columns of each lane lie side by side, so that one instruction adds them to a row. */
INLINE void add_columns(global ulong4 *columns, volatile lanes *rows, uintv first, uintv second)
{
    volatile union {
        lanes halves[2];
        ushort4 lane[2][LANES / 2];
    } packed;
    spill(&packed.halves[0], as_intv(interleave(as_widev(first), as_widev(second))));
    spill(&packed.halves[1], as_intv(interleave(as_widev(first) >> 32, as_widev(second) >> 32)));
    EACH_LANE (l) {
        const ushort4 counts = packed.lane[l % 2][l / 2];
        *(global ulong4 *)((global char *)columns + (uint)rows->lane[l]) +=
            (ulong4)(counts.x, counts.y, counts.z, counts.w);
    }
}

INLINE void record_census(tables sums, uintv bin, census found)
{
    global ulong4 *columns = (global ulong4 *)sums.counts;
    volatile lanes rows;
    spill(&rows, as_intv(bin * (uint)(COLUMNS * sizeof(ulong))));
    add_columns(columns, &rows, found.sites[1] << 16 | 1, found.sites[3] << 16 | found.sites[2]);
#  if KINDS > 4
    add_columns(columns + 1, &rows, found.sites[5] << 16 | found.sites[4], 0);
#  endif
}

#else

INLINE void record_census(tables sums, uintv bin, census found)
{
    const lanes rows = {as_intv(bin * COLUMNS)};
    found.sites[MB_DOS_VISITS] = 1;
    UNROLLED_FOR (int kind = 0; kind < KINDS; kind++) {
        const lanes counts = {as_intv(found.sites[kind])};
        SELDOM_FOR (int l = 0; l < LANES; l++)
            add_count(sums, rows.lane[l] + kind, counts.lane[l]);
    }
}

#endif

INLINE void record_order(tables sums, uintv bin, uintv up)
{
    const lanes rows = {as_intv(bin * MB_DOS_POWERS)};
    const lanes excess = {as_intv(up) - COLOUR_SITES};
    SELDOM_FOR (int l = 0; l < LANES; l++) {
        global ulong *row = sums.powers + rows.lane[l];
        const ulong order = abs(excess.lane[l]);
        const ulong upper = order * order >> ORDER_BITS;
        const ulong lower = order * order - (upper << ORDER_BITS);
        add_total(row + MB_DOS_SAMPLES, 1);
        add_total(row + MB_DOS_FIRST, order);
        add_total(row + MB_DOS_SECOND, order * order);
        add_total(row + MB_DOS_FOURTH_LOW, MB_DOS_SQUARE_LOW(upper, lower, ORDER_BITS));
        add_total(row + MB_DOS_FOURTH_HIGH, MB_DOS_SQUARE_HIGH(upper, lower, ORDER_BITS));
    }
}

/* The whole work-group calls these two, before and after its walkers' steps. */

INLINE void open_tables(tables sums)
{
#if COUNTS == COUNTS_LOCAL
    EACH_ITEM (place, TABLE_ROWS * COLUMNS)
        sums.near[place] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void close_tables(tables sums)
{
#if COUNTS == COUNTS_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (place, TABLE_ROWS * COLUMNS)
        add_total(sums.counts + place, sums.near[place]);
#endif
}
