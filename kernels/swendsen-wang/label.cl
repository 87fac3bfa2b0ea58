/* The kernel `label` finds the clusters within each tile. The first node of each is its *head*, and
 * is its own label. The others get their head, with MB_MEMBER. */

#include "kernels/swendsen-wang/forest.cl"
#include "kernels/swendsen-wang/lattice.cl"

#define TILES_GLOBAL 1
#define TILES_LOCAL 2
#define LABELLING_UNION_FIND 1
#define LABELLING_SELF 2
#define LABELLING_BREADTH_FIRST 3

/* TILE_ITEMS work-items label a tile: one in global memory, or a whole work-group in local
 * memory. */
#if TILES == TILES_LOCAL
#  define TILE_SPACE local
#  define IN_TILE(function) local_##function
#  define TILE_ITEMS WORK_GROUP
#  define TILE_ITEM_ID ((uint)get_local_id(0))
#  define NODE_PITCH (32U * TILE_COLUMNS)
#else
#  define TILE_SPACE global
#  define IN_TILE(function) global_##function
#  define TILE_ITEMS 1
#  define TILE_ITEM_ID 0
#  define NODE_PITCH (32 * ROW_CELLS)
#endif

#define ALONE (TILE_ITEMS == 1)
#define LONE_UNION_FIND (ALONE ? LABELLING == LABELLING_UNION_FIND : false)

/* If a tile has more work-items than cells, each cell is cut into pieces. */
#define TILE_CELLS (TILE_COLUMNS * TILE_ROWS)
#define PIECES (TILE_ITEMS >= 4 * TILE_CELLS ? 4 : TILE_ITEMS >= 2 * TILE_CELLS ? 2 : 1)

typedef struct {
    global const cell_bonds *bonds; /* of its lattice */
    TILE_SPACE uint *labels;
    uint origin, columns, rows; /* in cells */
} tile;

/* Some sites of one cell of a tile. */
typedef struct {
    uint row, column, cell;
    uint node; /* that bit 0 has in the tile's labels */
    uint sites;
} piece;

INLINE piece piece_at(const tile *t, uint row, uint column, uint sites)
{
    const uint cell = t->origin + row * ROW_CELLS + column;
    const uint node = TILES == TILES_LOCAL ? row * NODE_PITCH + 32 * column : 32 * cell;
    piece made = {row, column, cell, node, sites & sites_of(cell)};
    return made;
}

INLINE piece piece_of(const tile *t, uint i)
{
    return piece_at(t, i / PIECES / TILE_COLUMNS, i / PIECES % TILE_COLUMNS,
                    ~0U >> (32 - 32 / PIECES) << (32 / PIECES * (i % PIECES)));
}

#define EACH_PIECE(i, t)                                                                     \
  ROLLED_FOR (uint i = TILE_ITEM_ID; i < (t)->rows * TILE_COLUMNS * PIECES; i += TILE_ITEMS) \
    if (i / PIECES % TILE_COLUMNS < (t)->columns)

INLINE void tile_barrier(void)
{
    if (!ALONE)
        barrier(CLK_LOCAL_MEM_FENCE);
}

/* Make every node a root. */
INLINE void make_roots(const tile *t)
{
    ROLLED_FOR (uint row = 0; row < (ALONE ? t->rows : 1); row++) {
        const uint first = piece_at(t, row, 0, 0).node;
        const uint count = ALONE ? min(32 * t->columns, (uint)L) : t->rows * NODE_PITCH;
        for (uint i = TILE_ITEM_ID; i < count; i += TILE_ITEMS)
            t->labels[first + i] = first + i;
    }
    tile_barrier();
}

#if LABELLING == LABELLING_BREADTH_FIRST
#  include "kernels/swendsen-wang/breadth_first.cl"
#else

INLINE bool link(const tile *t, uint a, uint b)
{
    if (LABELLING == LABELLING_SELF)
        return IN_TILE(level)(t->labels, a, b, ALONE);
    IN_TILE(unite)(t->labels, a, b, ALONE);
    return false;
}

/* Link a piece to the row before and to the cell before. Returns whether more rounds are needed. */
INLINE bool link_piece(const tile *t, piece at)
{
    const cell_bonds own = t->bonds[at.cell];
    bool changed = false;
    if (LONE_UNION_FIND) {
        UNROLLED_FOR (uint bit = 0; bit < (L < 32 ? L : 32); bit++)
            t->labels[at.node + bit] = at.node + bit;
    }
    if (at.row > 0) {
        const uint above = t->bonds[at.cell - ROW_CELLS].left;
        uint links = needed_up(own, above) & at.sites;
        if (LONE_UNION_FIND) {
            /* Until its first bond upward, a run is a tree of its own: there is nothing to find. */
            const uint firsts = own.up & ~after(own.up, own.left);
            EACH_BIT (bit, firsts)
                t->labels[at.node + run_start(own.left, bit)] =
                    t->labels[at.node - NODE_PITCH + run_start(above, bit)];
            links &= ~firsts;
        }
        EACH_BIT (bit, links)
            changed |= link(t, at.node + run_start(own.left, bit),
                            at.node - NODE_PITCH + run_start(above, bit));
    }
    if (at.column > 0 && (own.left & at.sites & 1))
        changed |= link(t, at.node, at.node - 32 + run_start(t->bonds[at.cell - 1].left, 31));
    return changed;
}

INLINE void connect(const tile *t, local uint *flag)
{
    bool changed;
    do {
        changed = false;
        EACH_PIECE (i, t)
            changed |= link_piece(t, piece_of(t, i));
    } while (LABELLING == LABELLING_SELF && (ALONE ? changed : any_of_group(changed, flag)));
    tile_barrier();
}

#endif

#if TILES == TILES_LOCAL

/* Neighbouring work-items write neighbouring labels. */
INLINE void name_heads(const tile *t, global uint *labels)
{
    EACH_ITEM (node, t->rows * NODE_PITCH) {
        const uint column = node / 32 % TILE_COLUMNS;
        const piece at = piece_at(t, node / NODE_PITCH, column, 1U << node % 32);
        if (column >= t->columns || !(run_starts(t->bonds[at.cell].left) & at.sites))
            continue;
        uint head = node;
        while (t->labels[head] != head)
            head = t->labels[head];
        labels[32 * at.cell + node % 32] =
            (32 * (t->origin + head / NODE_PITCH * ROW_CELLS) + head % NODE_PITCH) |
            (head == node ? 0 : MB_MEMBER);
    }
}

#else

/* A node's parent comes before it, and so has its final label already. */
INLINE void name_heads(const tile *t, global uint *labels)
{
    EACH_PIECE (i, t) {
        const piece at = piece_of(t, i);
        EACH_BIT (bit, run_starts(t->bonds[at.cell].left) & at.sites) {
            const uint node = at.node + bit, parent = labels[node];
            labels[node] = labels[parent] | ((parent - node) & MB_MEMBER);
        }
    }
}

#endif

GROUP_KERNEL label(global const cell_bonds *bonds, global uint *labels, uint tiles)
{
    local uint flag;
#if TILES == TILES_LOCAL
    local uint tile_labels[32 * TILE_CELLS];
    const uint number = get_group_id(0);
#else
    const uint number = get_global_id(0);
    if (number >= tiles)
        return;
#endif
    const size_t lattice = (size_t)(number / TILE_COUNT) * CELLS;
    const uint column = number % TILES_ACROSS * TILE_COLUMNS;
    const uint row = number % TILE_COUNT / TILES_ACROSS * TILE_ROWS;
    labels += 32 * lattice;
#if TILES == TILES_GLOBAL
    global uint *tile_labels = labels;
#endif
    const tile t = {bonds + lattice, tile_labels, row * ROW_CELLS + column,
                    min(ROW_CELLS - column, (uint)TILE_COLUMNS), min(L - row, (uint)TILE_ROWS)};
    if (!LONE_UNION_FIND) /* that makes each cell's roots as it comes to it */
        make_roots(&t);
    connect(&t, &flag);
    name_heads(&t, labels);
}
