/* Accepts or rejects a move by the table of multicanonical weights. Knobs: weights, window, lookup.
 * Problem: acceptance. */

#include "kernels/common/x86.cl"
#include "kernels/families/muca/cells.cl"

#define ACCEPTANCE_THRESHOLD 1
#define ACCEPTANCE_EXP 2
#define ACCEPTANCE_NATIVE_EXP 3

#define WEIGHTS_GLOBAL 1
#define WEIGHTS_CONSTANT 2
#define WEIGHTS_LOCAL 3
#define WEIGHTS_IMAGE2D 4

#define LOOKUP_LANES 1
#define LOOKUP_GATHER 2
#define LOOKUP_PERMUTE 3 /* see kernels/muca-ising2d/x86/walk_bytes.cl */

#if ACCEPTANCE == ACCEPTANCE_THRESHOLD
#  define BIN_ENTRIES MAX_MOVE
#  define ENTRIES ((2 * BINS - 1) * (MAX_MOVE / 2))
#else
#  define BIN_ENTRIES 1
#  define ENTRIES (BINS + 1)
#endif

#if WEIGHTS == WEIGHTS_IMAGE2D

#  define TABLE read_only image2d_t
#  define QUALIFIED_TABLE(qualifier) TABLE
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

INLINE int stored_entry(TABLE table, uint index)
{
    uint texel = index / IMAGE_CHANNELS;
    int2 place = (int2)(texel % IMAGE_WIDTH, texel / IMAGE_WIDTH);
    int4 words = as_int4(read_imageui(table, nearest, place));
    if (IMAGE_CHANNELS == 1)
        return words.x;
    int2 pair = index & 2 ? words.hi : words.lo;
    return index & 1 ? pair.y : pair.x;
}

#else

#  if WEIGHTS == WEIGHTS_CONSTANT
#    define TABLE constant int *
#  else
#    define TABLE const global int *
#  endif
#  define QUALIFIED_TABLE(qualifier) TABLE qualifier

INLINE int stored_entry(TABLE table, uint index)
{
    return table[index];
}

#endif

/* A work-group's copy of the table, or of the window of it that starts at entry `first`. */
typedef struct {
    local int *entries;
    uint first;
} table_copy;

#if WEIGHTS == WEIGHTS_LOCAL

#  define COPIED_ENTRIES (WINDOW ? WINDOW * BIN_ENTRIES : ENTRIES)
#  define DECLARE_TABLE_COPY(name, window)    \
    local int name##_entries[COPIED_ENTRIES]; \
    table_copy name = {GROUP_ARRAY(name##_entries), window * BIN_ENTRIES}

INLINE void copy_table(TABLE table, table_copy copy)
{
    for (uint i = get_local_id(0); i < COPIED_ENTRIES; i += WORK_GROUP)
        copy.entries[i] = table[copy.first + i];
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE int entry(TABLE table, table_copy copy, uint index)
{
    if (WINDOW && index - copy.first >= COPIED_ENTRIES)
        return stored_entry(table, index);
    return copy.entries[index - copy.first];
}

#else

#  define DECLARE_TABLE_COPY(name, window) table_copy name = {0, 0}

INLINE void copy_table(TABLE table, table_copy copy)
{
}

INLINE int entry(TABLE table, table_copy copy, uint index)
{
    return stored_entry(table, index);
}

#endif

INLINE intv entries(TABLE table, table_copy copy, intv index)
{
#if LOOKUP == LOOKUP_GATHER && X86_NATIVE
    return gather((ulong)table, index);
#else
    lanes where = {index}, found;
    EACH_LANE (l)
        found.lane[l] = entry(table, copy, where.lane[l]);
    return found.all;
#endif
}

/* Opposite moves share an entry. */
INLINE intv entry_of(intv bin, intv move)
{
    intv sum = bin + bin + move;
    if (MAX_MOVE == 2)
        return sum;
    /* 1 beyond two bins. PoCL's abs() is slow, and Oclgrind would widen a comparison to 255. */
    return sum + sum + ((move * move + 7) >> 4);
}

/* The entry's top bit lifts the limit for one of the two moves. */
INLINE intv passes(intv threshold, intv move, uintv word)
{
    return (word >> 2 < as_uintv(threshold ^ (move & INT_MIN))) | (move == 0);
}

/* Whether each walker in `bin` accepts its `move`, given its random word. */
INLINE intv accepts(TABLE table, table_copy copy, intv bin, intv move, uintv word)
{
#if ACCEPTANCE == ACCEPTANCE_THRESHOLD
    return passes(entries(table, copy, entry_of(bin, move)), move, word);
#else
    floatv gain =
        as_floatv(entries(table, copy, bin + move)) - as_floatv(entries(table, copy, bin));
    floatv uniform = convert_floatv(1 | word >> 8) * 0x1p-24f;
    return uniform < (ACCEPTANCE == ACCEPTANCE_EXP ? exp(gain) : native_exp(gain));
#endif
}

/* The same for all vectors. Wide ones spill all their indices before the first is read back, so
 * that no load waits for its store. */
INLINE void all_accept(TABLE table, table_copy copy, const intv bin[DEPTH], const intv move[DEPTH],
                       const uintv word[DEPTH], intv accepted[DEPTH])
{
#if ACCEPTANCE == ACCEPTANCE_THRESHOLD && LANES >= 8 && LOOKUP == LOOKUP_LANES
    volatile lanes index[DEPTH];
    EACH_VECTOR (v)
        spill(&index[v], entry_of(bin[v], move[v]));
    EACH_VECTOR (v) {
        lanes found;
        EACH_LANE (l)
            found.lane[l] = entry(table, copy, index[v].lane[l]);
        accepted[v] = passes(found.all, move[v], word[v]);
    }
#else
    EACH_VECTOR (v)
        accepted[v] = accepts(table, copy, bin[v], move[v], word[v]);
#endif
}
