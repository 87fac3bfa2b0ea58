/* The kernels that join tiles along their *seams*, which include the lattice's periodic edges.
 * They change only the labels of heads, and leave in each the first node of its whole cluster. */

#include "kernels/swendsen-wang/forest.cl"
#include "kernels/swendsen-wang/lattice.cl"

#define JOINING_SEWING 1
#define JOINING_UNION_FIND 2
#define JOINING_RELAXATION 3

#define TILE_SITES (32U * TILE_COLUMNS) /* along x */
#define ONE_ITEM (WORK_GROUP == 1)
#define ONE_ITEM_PER_LATTICE (ONE_ITEM && TILE_COUNT == 1)

/* What to do with the two heads of each bond, and the way that bonds cross a seam. */
enum { UNITE, SETTLE, LEVEL };
enum { LEFTWARD, UPWARD };

typedef struct {
    global const cell_bonds *bonds;
    global uint *labels;
    int task;
    bool alone;
} tile_merger;

INLINE tile_merger tile_merger_of(global const cell_bonds *bonds, global uint *labels,
                                  size_t walker, int task, bool alone)
{
    tile_merger made = {bonds + walker * CELLS, labels + 32 * walker * CELLS, task, alone};
    return made;
}

INLINE uint head_of(tile_merger t, uint site)
{
    const uint node = site / 32 * 32 + run_start(t.bonds[site / 32].left, site % 32);
    const uint label = global_read(t.labels, node, t.alone);
    return label & MB_MEMBER ? label & ~MB_MEMBER : node;
}

INLINE bool merge_bond(tile_merger t, uint site, uint other)
{
    const uint a = head_of(t, site), b = head_of(t, other);
    if (t.task == LEVEL)
        return global_level(t.labels, a, b, t.alone);
    if (t.task == UNITE) {
        global_unite(t.labels, a, b, t.alone);
    } else {
        const uint root = global_root(t.labels, a, t.alone);
        global_lower(t.labels, a, root, t.alone);
        global_lower(t.labels, b, root, t.alone);
    }
    return false;
}

/* The work-group merges the clusters across the bonds of up to `length` sites from (x, y) on, where
 * x begins a cell. Returns whether this work-item has lowered a label in the task LEVEL. */
INLINE bool seam(tile_merger t, int way, uint x, uint y, uint length)
{
    bool changed = false;
    if (x >= L || y >= L)
        return false;
    const uint first = y * ROW_CELLS + x / 32;
    if (way == LEFTWARD) {
        EACH_ITEM (i, min(length, L - y)) {
            const uint cell = first + i * ROW_CELLS;
            if (t.bonds[cell].left & 1)
                changed |= merge_bond(t, 32 * cell, site_before(cell));
        }
        return changed;
    }
    const uint span = ONE_ITEM ? 32 : 1; /* sites per iteration of a work-item */
    EACH_ITEM (i, (min(length, L - x) + span - 1) / span) {
        const uint cell = first + i * span / 32, above = cell_above(cell);
        const uint own = ONE_ITEM ? ~0U : 1U << i % 32;
        EACH_BIT (bit, needed_up(t.bonds[cell], t.bonds[above].left) & own)
            changed |= merge_bond(t, 32 * cell + bit, 32 * above + bit);
    }
    return changed;
}

/* A tile has the seams on its left and at its top. */
INLINE bool seams_of_tile(tile_merger t, uint tile)
{
    const uint x = tile % TILES_ACROSS * TILE_SITES, y = tile / TILES_ACROSS * TILE_ROWS;
    const bool changed = seam(t, LEFTWARD, x, y, TILE_ROWS);
    return seam(t, UPWARD, x, y, TILE_SITES) || changed;
}

/* With a work-group for each tile. */
INLINE bool own_seams(global const cell_bonds *bonds, global uint *labels, int task)
{
    const uint group = get_group_id(0);
    return seams_of_tile(
        tile_merger_of(bonds, labels, group / TILE_COUNT, task, ONE_ITEM_PER_LATTICE),
        group % TILE_COUNT);
}

#if JOINING == JOINING_RELAXATION

/* A lattice has two `rounds`, which take turns to hold the number of the next round if a label has
 * changed. So no launch reads the one that it writes. An old number costs only a needless round. */
INLINE bool unsettled(global const uint *rounds, uint round)
{
    return round == 0 || rounds[round % 2] == round;
}

GROUP_KERNEL relax(global const cell_bonds *bonds, global uint *labels, global uint *rounds,
                   uint round)
{
    rounds += get_group_id(0) / TILE_COUNT * 2;
    if (unsettled(rounds, round) && own_seams(bonds, labels, LEVEL))
        atomic_xchg(rounds + (round + 1) % 2, round + 1);
}

/* A work-group for each lattice makes whatever further rounds it needs. */
GROUP_KERNEL relax_to_the_end(global const cell_bonds *bonds, global uint *labels,
                              global uint *rounds, uint round)
{
    local uint flag;
    const tile_merger t = tile_merger_of(bonds, labels, get_group_id(0), LEVEL, ONE_ITEM);
    bool changed = unsettled(rounds + 2 * get_group_id(0), round);
    while (any_of_group(changed, &flag)) {
        changed = false;
        ROLLED_FOR (uint tile = 0; tile < TILE_COUNT; tile++)
            changed |= seams_of_tile(t, tile);
    }
}

#else

#  if JOINING == JOINING_SEWING

/* A work-group makes one block, of 2^level tiles a side, from its four quarters. No tree leaves a
 * block. The block that is the whole lattice also closes the torus. */
GROUP_KERNEL sew(global const cell_bonds *bonds, global uint *labels, uint level)
{
    const uint across = ((TILES_ACROSS - 1) >> level) + 1, down = ((TILES_DOWN - 1) >> level) + 1;
    const uint group = get_group_id(0), width = TILE_SITES << level, height = TILE_ROWS << level;
    const uint x = group % across * width, y = group / across % down * height;
    const tile_merger t = tile_merger_of(bonds, labels, group / (across * down), UNITE, ONE_ITEM);
    ROLLED_FOR (uint edge = 0; edge < (across * down == 1 ? 2 : 1); edge++) {
        seam(t, LEFTWARD, edge ? 0 : x + width / 2, y, height);
        seam(t, UPWARD, x, edge ? 0 : y + height / 2, width);
    }
}

#  else

GROUP_KERNEL unite(global const cell_bonds *bonds, global uint *labels)
{
    own_seams(bonds, labels, UNITE);
}

#  endif

/* Every head that is not a root has a bond on a seam. */
GROUP_KERNEL settle(global const cell_bonds *bonds, global uint *labels)
{
    own_seams(bonds, labels, SETTLE);
}

#endif
