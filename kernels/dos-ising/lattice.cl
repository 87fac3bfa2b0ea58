/* Where a walker's cells are, and who updates which. Knobs: home, item_cells, unroll.
 *
 * A *team* of work-items holds a vector of walkers. Its members take the cells in turn. */

#include "kernels/common/group.cl"
#include "kernels/dos-ising/format.h"

#define HOME_PRIVATE 1
#define HOME_LOCAL 2 /* the spins; each member keeps its demons to itself */
#define HOME_GLOBAL 3

#define ROW_SITES (L / 2) /* of one colour */
#define ROW_CELLS ((ROW_SITES + 31) / 32)
#define ROWS (DIMENSIONS == 3 ? L : 1) /* in a sheet */
#define SHEET_CELLS (ROW_CELLS * ROWS)
#define CELLS (SHEET_CELLS * (L / FOLDS))
#define COLOUR_SITES (ROW_SITES * ROWS * L)

#define TEAMS (WORK_GROUP / TEAM)
#define MEMBER_CELLS ((CELLS + TEAM - 1) / TEAM)
#define BLOCK (UNROLL < MEMBER_CELLS ? UNROLL : MEMBER_CELLS)

/* A member's cells are numbered by `turn`, and taken in unrolled blocks. */
#define EACH_BLOCK(first) ROLLED_FOR (uint first = 0; first < MEMBER_CELLS; first += BLOCK)
#define IN_BLOCK(turn, first, walker)                      \
  UNROLLED_FOR (uint offset = 0; offset < BLOCK; offset++) \
    for (uint turn = first + offset, once = has_turn(walker, turn); once; once = 0)

/* A GPU keeps in registers only what unrolled loops index. Vectors on a CPU are in memory anyway.
 */
#if LANES == 1
#  define EACH_TURN(turn, walker) \
    EACH_BLOCK (first)            \
    IN_BLOCK(turn, first, walker)
#else
#  define EACH_TURN(turn, walker) ROLLED_FOR (uint turn = 0; turn < CELLS; turn++)
#endif

#if HOME == HOME_GLOBAL
#  define SPIN_SPACE global
#  define DEMON_SPACE global
#  define TEAM_FENCE (CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#  if HOME == HOME_LOCAL
#    define SPIN_SPACE local
#  else
#    define SPIN_SPACE private
#  endif
#  define DEMON_SPACE private
#  define TEAM_FENCE CLK_LOCAL_MEM_FENCE
#endif

typedef struct {
    SPIN_SPACE uintv *spins; /* [colour][cell] */
    DEMON_SPACE uintv *low, *high;
    uint member;
} walker;

INLINE void meet_team(void)
{
#if TEAM > 1
    barrier(TEAM_FENCE);
#endif
}

INLINE uint cell_of(walker self, uint turn)
{
    return self.member + turn * TEAM;
}

INLINE bool has_turn(walker self, uint turn)
{
    return CELLS % (TEAM * BLOCK) == 0 || cell_of(self, turn) < CELLS;
}

INLINE uint demons_of(walker self, uint turn)
{
    return HOME == HOME_GLOBAL ? cell_of(self, turn) : turn;
}

/* The bits in use. Only a row's last cell may have fewer than 32, and the rest stay 0. */
INLINE uint width_of(uint cell)
{
    return cell % ROW_CELLS == ROW_CELLS - 1 ? (ROW_SITES - 32 * (ROW_CELLS - 1)) * FOLDS : 32;
}

INLINE uint sites_of(uint cell)
{
    return ~0U >> (32 - width_of(cell));
}

/* The cell that lies so many further on, round a row or a sheet of `period` cells. The remainder of
 * a sum would compile to 2-bit integers, which Oclgrind does not wrap. */
INLINE uint around(uint cell, uint ahead, uint period)
{
    return cell + ahead - (cell % period >= period - ahead ? period : 0);
}

/* Two plain shifts would compile to a funnel shift, which Oclgrind cannot run. */
INLINE uintv shifted_up(uintv word, uint places)
{
    return rotate(word, (uintv)places) & ~0U << places;
}

/* The neighbours along x that the other colour does not have in the same bits. */
INLINE uintv beside(SPIN_SPACE const uintv *other, uint cell, uint colour)
{
    const uint row = cell / ROW_CELLS;
    if ((colour + row + (DIMENSIONS == 3 ? row / ROWS : 0)) % 2) {
        const uintv next = other[around(cell, 1, ROW_CELLS)];
        return (other[cell] >> FOLDS | shifted_up(next, width_of(cell) - FOLDS)) & sites_of(cell);
    }
    const uint before = around(cell, ROW_CELLS - 1, ROW_CELLS);
    return (shifted_up(other[cell], FOLDS) | other[before] >> (width_of(before) - FOLDS)) &
           sites_of(cell);
}

/* The neighbours along the last axis. Past the last sheet comes the first of the next fold. */
#define FIRST_FOLD ((uint)(((1UL << 32 / FOLDS * FOLDS) - 1) / ((1U << FOLDS) - 1)))

INLINE uintv in_next_sheet(SPIN_SPACE const uintv *other, uint cell)
{
    if (cell < CELLS - SHEET_CELLS)
        return other[cell + SHEET_CELLS];
    const uintv word = other[cell - (CELLS - SHEET_CELLS)];
    return (word & ~FIRST_FOLD) >> 1 | (word & FIRST_FOLD) << (FOLDS - 1);
}

INLINE uintv in_sheet_before(SPIN_SPACE const uintv *other, uint cell)
{
    if (cell >= SHEET_CELLS)
        return other[cell - SHEET_CELLS];
    const uintv word = other[cell + (CELLS - SHEET_CELLS)];
    return (word << 1 & ~FIRST_FOLD) | (word >> (FOLDS - 1) & FIRST_FOLD);
}

/* An array with `stride` words for each walker, as a team sees it. Its first `count` lanes hold
 * walkers. The others repeat the last of them, and are never stored. */
typedef struct {
    uint first, count;
} vector_place;

INLINE uintv load_lanes(global const uint *words, uint stride, vector_place place)
{
    lanes each;
    EACH_LANE (l)
        each.lane[l] = words[(place.first + min((uint)l, place.count - 1)) * stride];
    return as_uintv(each.all);
}

INLINE void store_lanes(global uint *words, uint stride, vector_place place, uintv value)
{
    lanes each = {as_intv(value)};
    EACH_LANE (l)
        if (l < place.count)
            words[(place.first + l) * stride] = each.lane[l];
}

#define WALKER_WORDS (MB_DOS_PLANES * CELLS)

INLINE void load_walker(walker self, global const uint *lattices, vector_place place)
{
#if HOME != HOME_GLOBAL
    EACH_TURN(turn, self)
    {
        const uint cell = cell_of(self, turn);
        global const uint *words = lattices + cell;
        self.spins[cell] = load_lanes(words, WALKER_WORDS, place);
        self.spins[CELLS + cell] = load_lanes(words + CELLS, WALKER_WORDS, place);
        self.low[turn] = load_lanes(words + MB_DOS_LOW_DEMONS * CELLS, WALKER_WORDS, place);
        self.high[turn] = load_lanes(words + MB_DOS_HIGH_DEMONS * CELLS, WALKER_WORDS, place);
    }
#endif
}

INLINE void store_walker(walker self, global uint *lattices, vector_place place)
{
#if HOME != HOME_GLOBAL
    EACH_TURN(turn, self)
    {
        const uint cell = cell_of(self, turn);
        global uint *words = lattices + cell;
        store_lanes(words, WALKER_WORDS, place, self.spins[cell]);
        store_lanes(words + CELLS, WALKER_WORDS, place, self.spins[CELLS + cell]);
        store_lanes(words + MB_DOS_LOW_DEMONS * CELLS, WALKER_WORDS, place, self.low[turn]);
        store_lanes(words + MB_DOS_HIGH_DEMONS * CELLS, WALKER_WORDS, place, self.high[turn]);
    }
#endif
}
