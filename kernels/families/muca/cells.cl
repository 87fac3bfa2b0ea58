/* How spins are stored, and where they live during a launch. Knobs: lattice, home.
 *
 * A work-item's lattices are an array of cells, each a vector with one element per lane. The
 * work-items of a group interleave their cells, so that they reach the shared site in one coalesced
 * access. A cell's address is its index times STRIDE. */

#include "kernels/common/vector.cl"

#define VOLUME (L * L)

/* muca-potts2d shares all but lattice.cl and the walk, and sets these three itself. */
#ifndef SITE_BITS
#  define SITE_BITS 1
#  define BINS (VOLUME + 1)
#  define MAX_MOVE 2 /* in bins */
#endif

#define LATTICE_BYTES 1 /* a cell is one site of one vector */
#define LATTICE_BITS 2  /* a cell has DEPTH bit fields, each RUN successive sites of one vector */

#define HOME_GLOBAL 1
#define HOME_LOCAL 2
#define HOME_REGISTERS 3

#if LATTICE == LATTICE_BYTES
typedef uchar cell_lane;
typedef ucharv cell;
#  define RUN 1
#  define RUN_CELLS DEPTH
#  define FIELD_ONES 1U
#else
typedef uint cell_lane;
typedef uintv cell;
#  define FIELD_BITS (32 / DEPTH)
#  define RUN (FIELD_BITS / SITE_BITS)
#  define RUN_CELLS 1
#  define FIELD_ONES \
    ((uint)(0xFFFFFFFFUL / ((1UL << FIELD_BITS) - 1))) /* each field's lowest bit */
#endif
#define CELLS ((VOLUME + RUN - 1) / RUN * RUN_CELLS)

/* A kernel has DECLARE_LATTICE, and the function that it calls OUT_OF_LINE has PRIVATE_LATTICE. */
#if HOME == HOME_REGISTERS

typedef cell *lattice;
#  define DECLARE_LATTICE(name, stored) lattice name = 0
#  define PRIVATE_LATTICE(name) \
    cell name##_cells[CELLS];   \
    name = name##_cells
#  define STRIDE 1U
#  define EACH_CELL(i) UNROLLED_FOR (uint i = 0; i < CELLS; i++)

/* Registers have no addresses: visit them all. */
INLINE cell get_cell(lattice spins, uint address)
{
    cell found = 0;
    EACH_CELL (i)
        found |= spins[i] & (cell)(i == address ? ~0U : 0U);
    return found;
}

INLINE void set_cell(lattice spins, uint address, cell value)
{
    EACH_CELL (i)
        spins[i] = bitselect(spins[i], value, (cell)(i == address ? ~0U : 0U));
}

#else

#  if HOME == HOME_LOCAL
#    define SPACE local
#    define DECLARE_LATTICE(name, stored)          \
      local cell name##_cells[CELLS * WORK_GROUP]; \
      lattice name = name##_cells + get_local_id(0)
#  else
#    define SPACE global
#    define DECLARE_LATTICE(name, stored) lattice name = stored
#  endif
typedef SPACE cell *lattice;
#  define PRIVATE_LATTICE(name)
#  define STRIDE (WORK_GROUP * (uint)sizeof(cell))
#  define EACH_CELL(i) for (uint i = 0; i < CELLS; i++)

INLINE cell get_cell(lattice spins, uint address)
{
    return *(lattice)((SPACE uchar *)spins + address);
}

INLINE void set_cell(lattice spins, uint address, cell value)
{
    *(lattice)((SPACE uchar *)spins + address) = value;
}

#endif

/* The index of a work-item's first cell in global memory. */
INLINE size_t first_cell(size_t item)
{
    return item / WORK_GROUP * CELLS * WORK_GROUP + item % WORK_GROUP;
}

INLINE void fetch_lattice(lattice spins, const global cell *stored)
{
#if HOME != HOME_GLOBAL
    EACH_CELL (i)
        set_cell(spins, i * STRIDE, stored[i * WORK_GROUP]);
#endif
}

INLINE void store_lattice(lattice spins, global cell *stored)
{
#if HOME != HOME_GLOBAL
    EACH_CELL (i)
        stored[i * WORK_GROUP] = get_cell(spins, i * STRIDE);
#endif
}
