/* How the Swendsen-Wang kernels divide a lattice into cells of 32 sites, runs and tiles.
 *
 * A *run* is a row of sites within one cell that active bonds join. Only its first site has a
 * label. That site is a *node*, whose number is 32 × cell + bit, so nodes are in the order of their
 * sites. */

#include "kernels/common/group.cl"
#include "kernels/swendsen-wang/format.h"

#define ROW_CELLS ((L + 31U) / 32)
#define CELLS (ROW_CELLS * L)
#define LAST_BIT ((L - 1U) % 32) /* of a row's last cell */

/* A tile is TILE_COLUMNS cells wide and TILE_ROWS high, unless the lattice ends first. */
#define TILES_ACROSS ((ROW_CELLS + TILE_COLUMNS - 1) / TILE_COLUMNS)
#define TILES_DOWN ((L + TILE_ROWS - 1U) / TILE_ROWS)
#define TILE_COUNT (TILES_ACROSS * TILES_DOWN)

#define EACH_PLANE(p) UNROLLED_FOR (int p = 0; p < PLANES; p++)
#define EACH_BIT(bit, word) \
  for (uint rest = (word), bit; bit = popcount(~rest & (rest - 1)), rest; rest &= rest - 1)

/* A cell's bonds to the left, and to the row before. */
typedef struct {
    uint left, up;
} cell_bonds;

INLINE uint sites_of(uint cell)
{
    return cell % ROW_CELLS == ROW_CELLS - 1 ? ~0U >> (31 - LAST_BIT) : ~0U;
}

/* These take a cell of one lattice. */
INLINE uint cell_above(uint cell)
{
    return cell < ROW_CELLS ? cell + CELLS - ROW_CELLS : cell - ROW_CELLS;
}

INLINE uint site_before(uint cell)
{
    return cell % ROW_CELLS ? 32 * cell - 1 : 32 * (cell + ROW_CELLS - 1) + LAST_BIT;
}

/* The bonds between like spins. */
INLINE cell_bonds like_bonds(global const uint *spins, uint cell)
{
    const uint before = site_before(cell);
    uint left = 0, up = 0;
    EACH_PLANE (p) {
        uint own = spins[cell * PLANES + p];
        left |= own ^ (own << 1 | (spins[before / 32 * PLANES + p] >> before % 32 & 1));
        up |= own ^ spins[cell_above(cell) * PLANES + p];
    }
    cell_bonds like = {~left & sites_of(cell), ~up & sites_of(cell)};
    return like;
}

/* The first sites of the runs that these bonds to the left make. */
INLINE uint run_starts(uint left)
{
    return ~left | 1;
}

INLINE uint run_start(uint left, uint bit)
{
    return 31 - clz(run_starts(left) & ((2U << bit) - 1));
}

/* The sites that come after a marked one in their run. A carry goes from each to the run's end. */
INLINE uint after(uint marks, uint left)
{
    uint joined = left & ~1U, next = marks << 1 & joined;
    return next | (joined & ~(joined + next));
}

/* Of the bonds upward between the same two runs, only the first is needed. */
INLINE uint needed_up(cell_bonds own, uint left_above)
{
    return own.up & ~after(own.up, own.left & left_above);
}

/* Where a work-item's vector `d` begins among the cells of all lattices. */
INLINE uint first_cell(uint d)
{
    return (((uint)get_group_id(0) * DEPTH + d) * WORK_GROUP + (uint)get_local_id(0)) * LANES;
}

#define EACH_VECTOR_OF(d, cells) ROLLED_FOR (uint d = 0; d < DEPTH && first_cell(d) < (cells); d++)
#define EACH_CELL_OF(l, first, cells) \
  ROLLED_FOR (uint l = 0; l < LANES && (first) + l < (cells); l++)

/* A barrier that tells whether any work-item's `own` is true. */
INLINE bool any_of_group(bool own, local uint *flag)
{
    if (WORK_GROUP == 1)
        return own;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        *flag = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own)
        atomic_or(flag, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *flag;
}
