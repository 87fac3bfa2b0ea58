/* A work-group's tile of TILE_ROWS × TILE_COLUMNS places, and its copy in local memory. */

#include "kernels/common/group.cl"
#include "kernels/heisenberg2d/lattice.cl"

#define MEMORY_GLOBAL 0
#define MEMORY_LOCAL 1

/* Multi-hit tiles are a checkerboard themselves, and a launch takes those of one tile colour. */
#define TILE_COLOURS (HITS > 1 ? 2 : 1)
#define TILES_ACROSS ((HALF + TILE_COLUMNS - 1) / TILE_COLUMNS / TILE_COLOURS)
#define TILES_DOWN ((L + TILE_ROWS - 1) / TILE_ROWS)
#define ROW_VECTORS (TILE_COLUMNS / LANES)
#define TILE_VECTORS (TILE_ROWS * ROW_VECTORS)

typedef struct {
    uint walker, row, column; /* of its first place */
} tile;

INLINE tile own_tile(uint tile_colour)
{
    uint group = get_group_id(0);
    uint down = group / TILES_ACROSS % TILES_DOWN;
    uint across = group % TILES_ACROSS * TILE_COLOURS + (down + tile_colour) % TILE_COLOURS;
    tile made = {group / (TILES_ACROSS * TILES_DOWN), down * TILE_ROWS, across * TILE_COLUMNS};
    return made;
}

/* A vector's first place, within its tile and on the lattice. */
typedef struct {
    uint down, across, row, column;
    bool exists; /* the last tiles may overhang the lattice, and the last work-items their tile */
} place;

INLINE place place_in(tile mine, uint vector)
{
    place made = {vector / ROW_VECTORS, vector % ROW_VECTORS * LANES};
    made.row = mine.row + made.down;
    made.column = mine.column + made.across;
    made.exists = true;
#if TILE_VECTORS % (DEPTH * WORK_GROUP) || L % TILE_ROWS || HALF % TILE_COLUMNS
    made.exists = vector < TILE_VECTORS && made.row < L && made.column < HALF;
#endif
    return made;
}

#if MEMORY == MEMORY_LOCAL

/* A copy holds one colour, with a halo of one place. Rows and columns count from the tile's
 * first. */
#  define COPY_ROW \
    (TILE_COLUMNS + (LANES < 2 ? 2 : LANES)) /* the halo lies in the gap between rows */
#  define COPY_PLANE ((TILE_ROWS + 2) * COPY_ROW)
#  define COPY_REALS (3 * COPY_PLANE)

INLINE int copy_offset(int row, int column, int axis)
{
    return axis * COPY_PLANE + (row + 1) * COPY_ROW + column;
}

INLINE spin read_copy(local const real *copy, int row, int column)
{
    spin made;
    EACH_AXIS (a)
        made.axis[a] = *(local const realv *)(copy + copy_offset(row, column, a));
    return made;
}

INLINE void write_copy(local real *copy, int row, int column, spin value)
{
    EACH_AXIS (a)
        *(local realv *)(copy + copy_offset(row, column, a)) = value.axis[a];
}

/* The halo's corners are left out: nothing needs them, and other work-groups are changing them. */
INLINE void fill_copy(local real *copy, global const real *lattice, tile mine, uint colour)
{
    EACH_ITEM (i, (TILE_ROWS + 2) * ROW_VECTORS) {
        int row = (int)(i / ROW_VECTORS) - 1;
        int column = i % ROW_VECTORS * LANES;
        write_copy(
            copy, row, column,
            read_spins(lattice, colour, (mine.row + L + row) % L, (mine.column + column) % HALF));
    }
    EACH_ITEM (i, 2 * TILE_ROWS) {
        int column = i % 2 ? TILE_COLUMNS : -1;
        lone_spin found =
            read_one(lattice, colour, (mine.row + i / 2) % L, (mine.column + HALF + column) % HALF);
        EACH_AXIS (a)
            copy[copy_offset(i / 2, column, a)] = found.axis[a];
    }
}

INLINE spin field_in_copy(local const real *other, int row, int column, bool odd)
{
    lone_spin beyond;
    EACH_AXIS (a)
        beyond.axis[a] = other[copy_offset(row, column + (odd ? LANES : -1), a)];
    return sum_neighbours(read_copy(other, row - 1, column), read_copy(other, row + 1, column),
                          read_copy(other, row, column), beyond, odd);
}

#endif
