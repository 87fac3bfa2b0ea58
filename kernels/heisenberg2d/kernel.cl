/* The kernels of the 2D Heisenberg model. A Metropolis step is two launches of `sweep`, with
 * `phase` 0 and 1: the colour of the sites or, with several hits, the colour of the tiles. A step
 * of over-relaxation is two launches of `relax` for each hit. */

#include "kernels/heisenberg2d/format.h"
#include "kernels/heisenberg2d/tile.cl"

#define PASSES (HITS > 1 ? 2 * HITS : 1)
#define RESIDENT (MEMORY == MEMORY_LOCAL && HITS > 1) /* the tile is updated in its copy */

/* The proposals for the vectors `start`, `start` + WORK_GROUP, … of a tile. They need no spins, so
 * they are made together, and the processor can overlap their long chains of operations. */
INLINE void propose(uint4 counter, uint walker, tile mine, uint start, proposal made[DEPTH])
{
    random_stream streams[DEPTH];
    random_block blocks[DEPTH];
    EACH_VECTOR (v) {
        place at = place_in(mine, start + v * WORK_GROUP);
        streams[v] =
            open_stream(counter, (walker * L + at.row) * HALF + at.column + lane_numbers());
    }
    EACH_DRAW (v)
        philox(counter, &streams[v], MB_STREAM_KEY, TOGETHER, &blocks[v]);
    EACH_VECTOR (v)
        made[v] = proposal_from(blocks[v]);
}

#if RESIDENT

#  define COPIES 2

INLINE void update(global real *lattice, local real *copies, uint colour, place at,
                   proposal offered, metropolis_parameters parameters, bool last)
{
    local real *own = copies + colour * COPY_REALS;
    spin field = field_in_copy(copies + (1 - colour) * COPY_REALS, at.down, at.across,
                               is_odd(colour, at.row));
    spin made = metropolis(read_copy(own, at.down, at.across), field, offered, parameters);
    write_copy(own, at.down, at.across, made);
    if (last)
        write_spins(lattice, colour, at.row, at.column, made);
}

#else

#  define COPIES 1

INLINE void update(global real *lattice, local real *copies, uint colour, place at,
                   proposal offered, metropolis_parameters parameters, bool last)
{
#  if MEMORY == MEMORY_LOCAL
    spin field = field_in_copy(copies, at.down, at.across, is_odd(colour, at.row));
#  else
    spin field = field_at(lattice, colour, at.row, at.column);
#  endif
    spin old = read_spins(lattice, colour, at.row, at.column);
    write_spins(lattice, colour, at.row, at.column, metropolis(old, field, offered, parameters));
}

#endif

/* `first` is the number of the first walker. Each work-group counts its passes in `loop_counts`. */
GROUP_KERNEL sweep(global real *lattices, global ulong *loop_counts, uint first, uint4 counter,
                   uint phase, real gain, real narrowness)
{
    const metropolis_parameters parameters = {gain, narrowness};
    const tile mine = own_tile(phase);
    global real *lattice = lattices + (size_t)mine.walker * WALKER_STRIDE;
#if MEMORY == MEMORY_LOCAL
    local real copies[COPIES * COPY_REALS] __attribute__((aligned(sizeof(realv))));
    ROLLED_FOR (uint i = 0; i < COPIES; i++)
        fill_copy(copies + i * COPY_REALS, lattice, mine, RESIDENT ? i : 1 - phase);
#else
    local real *const copies = 0;
#endif

    uint pass = 0;
    ROLLED_FOR (; pass < PASSES; pass++) {
        const uint colour = HITS > 1 ? pass % 2 : phase;
        counter.x = MB_SWEEP_BLOCK(0, colour, pass / 2);
#if HITS > 1
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#elif MEMORY == MEMORY_LOCAL
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
        ROLLED_FOR (uint start = get_local_id(0); start < TILE_VECTORS;
                    start += DEPTH * WORK_GROUP) {
            proposal offered[DEPTH];
            propose(counter, first + mine.walker, mine, start, offered);
            EACH_VECTOR (v) {
                place at = place_in(mine, start + v * WORK_GROUP);
                if (at.exists)
                    update(lattice, copies, colour, at, offered[v], parameters, pass + 2 >= PASSES);
            }
        }
    }
    if (get_local_id(0) == 0)
        loop_counts[get_group_id(0)] += pass;
}

/* In the other kernels PARTS work-groups share a walker, each with a run of one colour's vectors.
 */
#define VECTORS (L * HALF / LANES)
#define PART_VECTORS ((VECTORS + PARTS - 1) / PARTS)
#define PART_START ((uint)get_group_id(0) % PARTS * PART_VECTORS)
#define PART_LATTICE(lattices) ((lattices) + get_group_id(0) / PARTS * (size_t)WALKER_STRIDE)
#define EACH_IN_PART(i)                                    \
  ROLLED_FOR (uint i = PART_START + (uint)get_local_id(0); \
              i < min((uint)(PART_START + PART_VECTORS), (uint)VECTORS); i += WORK_GROUP)

/* Over-relaxes one colour, which counts as `passes`. */
GROUP_KERNEL relax(global real *lattices, global ulong *loop_counts, uint colour, uint passes)
{
    global real *lattice = PART_LATTICE(lattices);
    EACH_IN_PART (i) {
        const uint row = i * LANES / HALF, column = i * LANES % HALF;
        write_spins(lattice, colour, row, column,
                    reflected(read_spins(lattice, colour, row, column),
                              field_at(lattice, colour, row, column)));
    }
    if (get_local_id(0) == 0)
        loop_counts[get_group_id(0)] += passes;
}

INLINE longv fixed_point(realv value)
{
    return convert_longv(convert_intv(value * MB_SUM_UNIT));
}

/* Each work-group writes its own sums. Every bond has one end of colour 1. The terms are whole
 * numbers, so their order does not matter. */
GROUP_KERNEL measure(global const real *lattices, global long *sums)
{
    global const real *lattice = PART_LATTICE(lattices);
    longv own[MB_SUMS] = {0, 0, 0, 0};
    EACH_IN_PART (i) {
        const uint row = i * LANES / HALF, column = i * LANES % HALF;
        spin here = read_spins(lattice, 1, row, column);
        spin beside = read_spins(lattice, 0, row, column);
        EACH_AXIS (a)
            own[a] += fixed_point(here.axis[a] + beside.axis[a]);
        own[MB_SUM_ENERGY] -= fixed_point(scalar_product(here, field_at(lattice, 1, row, column)));
    }

    local long totals[MB_SUMS][WORK_GROUP];
    UNROLLED_FOR (int k = 0; k < MB_SUMS; k++)
        totals[k][get_local_id(0)] = lane_total(own[k]);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_ITEM (k, MB_SUMS) {
        long total = 0;
        for (int item = 0; item < WORK_GROUP; item++)
            total += totals[k][item];
        sums[get_group_id(0) * MB_SUMS + k] = total;
    }
}
