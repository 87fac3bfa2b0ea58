/* Checkerboard Metropolis for the 2D Heisenberg model. A step is two launches of `sweep`, with
 * `phase` 0 and 1: the colour of the sites or, with several hits, the shade of the tiles. */

#define DEPTH 1

#include "kernels/checkerboard/sweep_stream.h"
#include "kernels/heisenberg2d/sums.h"
#include "kernels/heisenberg2d/tile.cl"

#define PASSES (HITS > 1 ? 2 * HITS : 1)
#define RESIDENT (MEMORY == MEMORY_LOCAL && HITS > 1) /* the tile is updated in its copy */

INLINE random_block draw(uint4 counter, uint walker, uint row, uint column)
{
    random_stream stream =
        open_stream(counter, (walker * L + row) * HALF + column + lane_numbers());
    random_block block;
    philox(counter, &stream, MB_STREAM_KEY, 1, &block);
    return block;
}

/* `first` is the number of the first walker. Each work-group counts its passes in `trips`. */
kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1))) void
sweep(global real *lattices, global ulong *trips, uint first, uint4 counter, uint phase, real gain)
{
    const tile mine = own_tile(phase);
    global real *lattice = lattices + (size_t)mine.walker * WALKER_STRIDE;
#if RESIDENT
    local real copies[2][COPY_REALS];
    ROLLED for (uint colour = 0; colour < 2; colour++)
        fill_copy(copies[colour], lattice, mine, colour);
#elif MEMORY == MEMORY_LOCAL
    local real copies[1][COPY_REALS];
    fill_copy(copies[0], lattice, mine, 1 - phase);
#endif

    uint pass = 0;
    ROLLED for (; pass < PASSES; pass++)
    {
        const uint colour = HITS > 1 ? pass % 2 : phase;
        counter.x = MB_SWEEP_BLOCK(0, colour, pass / 2);
#if MEMORY == MEMORY_LOCAL
        barrier(CLK_LOCAL_MEM_FENCE);
#elif HITS > 1
        barrier(CLK_GLOBAL_MEM_FENCE);
#endif
        EACH_SHARED(i, TILE_ROWS * ROW_VECTORS)
        {
            uint down = i / ROW_VECTORS;
            uint across = i % ROW_VECTORS * LANES;
            uint row = mine.row + down;
            uint column = mine.column + across;
            if (!on_lattice(row, column))
                continue;
            random_block random = draw(counter, first + mine.walker, row, column);
#if MEMORY == MEMORY_LOCAL
            spin field =
                field_in_copy(copies[RESIDENT ? 1 - colour : 0], down, across, is_odd(colour, row));
#else
            spin field = field_at(lattice, colour, row, column);
#endif
#if RESIDENT
            spin made = metropolis(read_copy(copies[colour], down, across), field, random, gain);
            write_copy(copies[colour], down, across, made);
            if (pass >= PASSES - 2)
                write_spins(lattice, colour, row, column, made);
#else
            spin made = metropolis(read_spins(lattice, colour, row, column), field, random, gain);
            write_spins(lattice, colour, row, column, made);
#endif
        }
    }
    if (get_local_id(0) == 0)
        trips[get_group_id(0)] += pass;
}

typedef VECTOR(long) longv;

INLINE longv fixed_point(realv value)
{
    return VECTOR(convert_long)(convert_intv(value * MB_SUM_UNIT));
}

INLINE long lane_total(longv value)
{
    union {
        longv all;
        long lane[LANES];
    } parts = {value};
    long total = 0;
    EACH_LANE (l)
        total += parts.lane[l];
    return total;
}

/* PARTS work-groups share a walker, and each writes its own sums. Every bond has one end of colour
 * 1. The terms are whole numbers, so their order does not matter. */
kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1))) void
measure(global const real *lattices, global long *sums)
{
    const uint vectors = L * HALF / LANES;
    const uint share = (vectors + PARTS - 1) / PARTS;
    const uint start = get_group_id(0) % PARTS * share;
    global const real *lattice = lattices + get_group_id(0) / PARTS * (size_t)WALKER_STRIDE;
    longv own[MB_SUMS] = {0, 0, 0, 0};
    EACH_SHARED(i, min(share, vectors - min(start, vectors)))
    {
        uint row = (start + i) * LANES / HALF;
        uint column = (start + i) * LANES % HALF;
        spin here = read_spins(lattice, 1, row, column);
        spin beside = read_spins(lattice, 0, row, column);
        EACH_AXIS(a)
        own[a] += fixed_point(here.axis[a] + beside.axis[a]);
        own[MB_SUM_ENERGY] -= fixed_point(scalar_product(here, field_at(lattice, 1, row, column)));
    }

    local long totals[MB_SUMS][WORK_GROUP];
    UNROLLED for (int k = 0; k < MB_SUMS; k++) totals[k][get_local_id(0)] = lane_total(own[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_SHARED(k, MB_SUMS)
    {
        long total = 0;
        for (int item = 0; item < WORK_GROUP; item++)
            total += totals[k][item];
        sums[get_group_id(0) * MB_SUMS + k] = total;
    }
}
