/* The spins of a work-item's walkers. Knobs: lattice, home.
 *
 * A lattice is an array of cells, each a vector with one element per lane. The work-items of a
 * group interleave their cells, so that they reach the shared site in one coalesced access. */

#include "kernels/muca-ising2d/geometry.cl"

#define LATTICE_BYTES 1 /* a cell is one site of one vector */
#define LATTICE_BITS 2  /* a cell has DEPTH bit fields, each RUN successive sites of one vector */

#define HOME_GLOBAL 1
#define HOME_LOCAL 2
#define HOME_REGISTERS 3

#if LATTICE == LATTICE_BYTES
typedef uchar cell_lane;
typedef ucharv cell;
#  define CELLS (VOLUME * DEPTH)
#else
typedef uint cell_lane;
typedef uintv cell;
#  define RUN (32 / DEPTH)
#  define CELLS ((VOLUME + RUN - 1) / RUN)
#endif

/* Where the cells live during a launch. */

#if HOME == HOME_REGISTERS

typedef cell *lattice;
#  define DECLARE_LATTICE(name, stored) cell name[CELLS]
#  define EACH_CELL(i) UNROLLED for (uint i = 0; i < CELLS; i++)

/* Registers have no addresses: visit them all. */
INLINE cell get_cell(lattice spins, uint index)
{
    cell found = 0;
    EACH_CELL (i)
        found |= spins[i] & (cell)(i == index ? ~0U : 0U);
    return found;
}

INLINE void set_cell(lattice spins, uint index, cell value)
{
    EACH_CELL (i)
        spins[i] = bitselect(spins[i], value, (cell)(i == index ? ~0U : 0U));
}

#else

#  if HOME == HOME_LOCAL
typedef local cell *lattice;
#    define DECLARE_LATTICE(name, stored)         \
        local cell name##_cells[CELLS * WORK_GROUP]; \
        lattice name = name##_cells + get_local_id(0)
#  else
typedef global cell *lattice;
#    define DECLARE_LATTICE(name, stored) lattice name = stored
#  endif
#  define EACH_CELL(i) for (uint i = 0; i < CELLS; i++)

INLINE cell get_cell(lattice spins, uint index)
{
    return spins[index * WORK_GROUP];
}

INLINE void set_cell(lattice spins, uint index, cell value)
{
    spins[index * WORK_GROUP] = value;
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
        set_cell(spins, i, stored[i * WORK_GROUP]);
#endif
}

INLINE void store_lattice(lattice spins, global cell *stored)
{
#if HOME != HOME_GLOBAL
    EACH_CELL (i)
        stored[i * WORK_GROUP] = get_cell(spins, i);
#endif
}

/* propose() gives the move of each walker, in bins, if it flipped `site`.
 * flip() flips it for the walkers whose `accepted` is true. */

#if LATTICE == LATTICE_BYTES

INLINE void propose(lattice spins, uint site, intv move[DEPTH])
{
    uint4 near = neighbours_of(site) * DEPTH;
    EACH_VECTOR (v) {
        cell own = get_cell(spins, site * DEPTH + v);
        cell unlike = (own ^ get_cell(spins, near.x + v)) + (own ^ get_cell(spins, near.y + v)) +
                      (own ^ get_cell(spins, near.z + v)) + (own ^ get_cell(spins, near.w + v));
        move[v] = 2 - convert_intv(unlike);
    }
}

INLINE void flip(lattice spins, uint site, const intv accepted[DEPTH])
{
    EACH_VECTOR (v) {
        cell change = convert_ucharv(accepted[v] & 1);
        set_cell(spins, site * DEPTH + v, get_cell(spins, site * DEPTH + v) ^ change);
    }
}

#else

/* The lowest bit of every field. */
#  define FIELD_ONES ((uint)(0xFFFFFFFFUL / ((1UL << RUN) - 1)))

INLINE uintv spins_at(lattice spins, uint site)
{
    return get_cell(spins, site / RUN) >> (site % RUN);
}

/* A field has at least four bits, so one sum counts the neighbours of all DEPTH vectors. */
INLINE void propose(lattice spins, uint site, intv move[DEPTH])
{
    uint4 near = neighbours_of(site);
    uintv own = spins_at(spins, site);
    uintv unlike = ((own ^ spins_at(spins, near.x)) & FIELD_ONES) +
                   ((own ^ spins_at(spins, near.y)) & FIELD_ONES) +
                   ((own ^ spins_at(spins, near.z)) & FIELD_ONES) +
                   ((own ^ spins_at(spins, near.w)) & FIELD_ONES);
    EACH_VECTOR (v)
        move[v] = 2 - as_intv(unlike >> (v * RUN) & 7);
}

INLINE void flip(lattice spins, uint site, const intv accepted[DEPTH])
{
    uintv change = 0;
    EACH_VECTOR (v)
        change = accepted[v] ? change | 1U << (v * RUN) : change;
    set_cell(spins, site / RUN, get_cell(spins, site / RUN) ^ change << (site % RUN));
}

#endif
