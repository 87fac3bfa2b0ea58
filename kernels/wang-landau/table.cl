/* Each walker's own ln g, with an entry for each of the WIDTH places of its window.
 * Knobs: table, lookup. */

#include "kernels/common/x86.cl"

#define TABLE_GLOBAL 1 /* where it is stored, one walker after another */
#define TABLE_LOCAL 2  /* a copy, in which each work-item has its own banks */

#define LOOKUP_LANES 1
#define LOOKUP_GATHER 2

#if TABLE == TABLE_LOCAL
typedef local uint *tables;
#  define DECLARE_TABLES(name, stored)                \
    local uint name##_entries[GROUP_WALKERS * WIDTH]; \
    tables name = name##_entries + get_local_id(0)
#  define SPACING WORK_GROUP
#else
typedef global uint *tables;
#  define DECLARE_TABLES(name, stored) tables name = stored
#  define SPACING 1
#endif

INLINE tables table_of(tables own, int walker)
{
    return own + walker * (WIDTH * SPACING);
}

/* Brings a work-item's tables in or out. Both return the sum of a walker's entries, modulo 2³². */
INLINE uint fetch_table(tables own, const global uint *stored, int walker)
{
    uint sum = 0;
    for (int place = 0; place < WIDTH; place++) {
        uint entry = stored[walker * WIDTH + place];
        if (TABLE == TABLE_LOCAL)
            table_of(own, walker)[place * SPACING] = entry;
        sum += entry;
    }
    return sum;
}

INLINE uint store_table(tables own, global uint *stored, int walker)
{
    uint sum = 0;
    for (int place = 0; place < WIDTH; place++) {
        uint entry = table_of(own, walker)[place * SPACING];
        if (TABLE == TABLE_LOCAL)
            stored[walker * WIDTH + place] = entry;
        sum += entry;
    }
    return sum;
}

/* A vector whose lanes are about to be used one by one. */
#if LANES > 1
typedef volatile lanes indices;
#  define set_indices spill
#else
typedef lanes indices;
#  define set_indices(memory, value) ((memory)->all = (value))
#endif

INLINE void deposit(tables own, int v, const indices *places, uint increment)
{
    EACH_LANE (l)
        table_of(own, v * LANES + l)[(uint)places->lane[l] * (size_t)SPACING] += increment;
}

INLINE uintv look_up(tables own, int v, const indices *places)
{
#if LOOKUP == LOOKUP_GATHER && X86_NATIVE
    intv rows = as_intv(lane_numbers()) * WIDTH;
    return as_uintv(gather((ulong)table_of(own, v * LANES), (rows + places->all) * SPACING));
#else
    lanes found;
    EACH_LANE (l)
        found.lane[l] = table_of(own, v * LANES + l)[(uint)places->lane[l] * (size_t)SPACING];
    return as_uintv(found.all);
#endif
}
