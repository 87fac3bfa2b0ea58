/* Counts the walkers' steps in a histogram or a table of transitions. Knobs: histogram, counting,
 * copies, window. Problem: measure, group_size.
 *
 * Steps become keys, and keys are counted in a table that belongs to the work-item or its group. At
 * the end of a launch the keys are unfolded into the 64-bit totals in global memory. */

#include "kernels/common/x86.cl"
#include "kernels/families/muca/cells.cl"

#define MEASURE_HISTOGRAM 1
#define MEASURE_TRANSITIONS 2

#define HISTOGRAM_GLOBAL 1
#define HISTOGRAM_LOCAL 2
#define HISTOGRAM_PRIVATE 3

#define COUNTING_EACH 1
#define COUNTING_RUNS 2  /* equal keys in a row are added at once */
#define COUNTING_PAIRS 3 /* a key is two steps */
#define COUNTING_QUADS 4 /* a key is four steps */

#define MOVES (2 * MAX_MOVE + 1)
#define COLUMNS (MEASURE == MEASURE_TRANSITIONS ? MOVES : 1)
#define ROW (BINS * COLUMNS) /* the totals of one group of walkers */

/* A key is the place in the row of its first step, then a digit for each further step. */
#define KEY_STEPS (COUNTING == COUNTING_QUADS ? 4 : COUNTING == COUNTING_PAIRS ? 2 : 1)
#define DIGIT (MEASURE == MEASURE_TRANSITIONS ? 2 * MOVES : MOVES)
#define KEY_TAILS (KEY_STEPS == 4 ? DIGIT * DIGIT * DIGIT : KEY_STEPS == 2 ? DIGIT : 1)

/* SLOTS is the number of groups of walkers that one table can meet. */
#define TABLE_KEYS \
  (WINDOW && HISTOGRAM == HISTOGRAM_LOCAL ? WINDOW * COLUMNS : SLOTS * ROW * KEY_TAILS)

/* A total is two words, low then high, as 64-bit atomics are optional. */
INLINE void add_total(global uint *totals, uint place, int count)
{
#if HISTOGRAM == HISTOGRAM_GLOBAL
    atomic_add(totals + 2 * place, count); /* the host collects them before they can wrap */
#else
    uint before = atomic_add(totals + 2 * place, count);
    int carry = (before + count < before) - (count < 0);
    if (carry)
        atomic_add(totals + 2 * place + 1, carry);
#endif
}

/* The steps of one vector that are not yet in the table. */
typedef struct {
    intv row; /* its walkers' rows, counted from the table's first */
    intv key;
    intv carried; /* the length of the run, or whether the last move was accepted */
} pending_counts;

typedef struct {
    global uint *totals; /* from the first row that the table can meet */
    uint first_group;    /* of walkers, whose row that is */
#if HISTOGRAM == HISTOGRAM_LOCAL
    local uint *counts;
    uint first_key;
    uint copy; /* neighbouring work-items count in different copies, which lie in different banks */
#elif HISTOGRAM == HISTOGRAM_PRIVATE
    uint *counts;
#endif
} tally;

#define OWNER_WALKERS (HISTOGRAM == HISTOGRAM_PRIVATE ? ITEM_WALKERS : GROUP_WALKERS)

INLINE uint first_group(void)
{
    uint owner = HISTOGRAM == HISTOGRAM_PRIVATE ? get_global_id(0) : get_group_id(0);
    return GROUP_SIZE ? owner * OWNER_WALKERS / max(GROUP_SIZE, 1) : 0;
}

/* DECLARE_TALLY and PRIVATE_TALLY go with their namesakes in cells.cl. */
#define FIRST_ROW(totals) totals + 2 * ROW *first_group(), first_group()

#if HISTOGRAM == HISTOGRAM_GLOBAL

#  define DECLARE_TALLY(name, totals, window) tally name = {FIRST_ROW(totals)}
#  define PRIVATE_TALLY(name)

INLINE void add_key(tally sums, uint key, uint count)
{
    add_total(sums.totals, key, count);
}

#elif HISTOGRAM == HISTOGRAM_LOCAL

#  define DECLARE_TALLY(name, totals, window)                                      \
    local uint name##_counts[TABLE_KEYS * COPIES];                                 \
    tally name = {FIRST_ROW(totals), GROUP_ARRAY(name##_counts), window * COLUMNS, \
                  get_local_id(0) % COPIES}
#  define PRIVATE_TALLY(name)

INLINE void add_key(tally sums, uint key, uint count)
{
    if (WINDOW && key - sums.first_key >= TABLE_KEYS)
        add_total(sums.totals, key, count);
    else
        atomic_add(sums.counts + (key - sums.first_key) * COPIES + (size_t)sums.copy, count);
}

#else

#  define DECLARE_TALLY(name, totals, window) tally name = {FIRST_ROW(totals)}
#  define PRIVATE_TALLY(name)       \
    uint name##_counts[TABLE_KEYS]; \
    name.counts = name##_counts

INLINE void add_key(tally sums, uint key, uint count)
{
    sums.counts[key] += count;
}

#endif

INLINE void add_keys(tally sums, intv keys)
{
    const uint one = opaque_one();
#if LANES >= 8 && HISTOGRAM == HISTOGRAM_PRIVATE
    volatile lanes each;
    spill(&each, keys);
#else
    lanes each = {keys};
#endif
    EACH_LANE (l)
        add_key(sums, each.lane[l], one);
}

INLINE void clear_group_tally(tally sums)
{
#if HISTOGRAM == HISTOGRAM_LOCAL
    for (uint i = get_local_id(0); i < TABLE_KEYS * COPIES; i += WORK_GROUP)
        sums.counts[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

INLINE void clear_private_tally(tally sums)
{
#if HISTOGRAM == HISTOGRAM_PRIVATE
    for (uint i = 0; i < TABLE_KEYS; i++)
        sums.counts[i] = 0;
#endif
}

/* The row of a walker, or of each in a vector, counted from the table's first. */
#define ROW_OF(sums, walker) \
  (SLOTS > 1 ? ((walker) / max(GROUP_SIZE, 1) - (sums).first_group) * ROW : 0)

INLINE pending_counts begin_pending(tally sums, uintv walkers)
{
    pending_counts pending = {as_intv(ROW_OF(sums, walkers)), 0, 0};
    return pending;
}

/* Adds the runs that end, which are those whose key is not `key`. */
INLINE void end_runs(tally sums, pending_counts *pending, intv key)
{
    lanes last = {pending->key}, length = {pending->carried}, next = {key};
    EACH_LANE (l)
        if (last.lane[l] != next.lane[l])
            add_key(sums, last.lane[l], length.lane[l]);
    pending->carried = pending->key == key ? pending->carried + 1 : 1;
    pending->key = key;
}

INLINE intv place_of(const pending_counts *pending, intv before, intv move, intv after)
{
    return pending->row +
           (MEASURE == MEASURE_TRANSITIONS ? MOVES * before + move + MAX_MOVE : after);
}

/* Returns whether the key is whole. */
INLINE bool extend_key(pending_counts *pending, int phase, intv before, intv move, intv after)
{
    if (phase % KEY_STEPS == 0)
        pending->key = place_of(pending, before, move, after);
    else if (MEASURE == MEASURE_TRANSITIONS)
        pending->key = DIGIT * pending->key + pending->carried + move + MAX_MOVE;
    else
        pending->key = DIGIT * pending->key + after - before + MAX_MOVE;
    pending->carried = after == before ? (intv)0 : (intv)MOVES;
    return phase % KEY_STEPS == KEY_STEPS - 1;
}

/* Counts step `phase` (0 … 3) of a block, which proposed `move` and led from `before` to `after`.
 */
INLINE void count_step(tally sums, pending_counts *pending, int phase, intv before, intv move,
                       intv after)
{
    if (COUNTING == COUNTING_RUNS)
        end_runs(sums, pending, place_of(pending, before, move, after));
    else if (extend_key(pending, phase, before, move, after))
        add_keys(sums, pending->key);
}

/* The same for all vectors. Wide ones spill all their keys before the first is read back. */
INLINE void count_all(tally sums, pending_counts pending[DEPTH], int phase,
                      const intv before[DEPTH], const intv move[DEPTH], const intv after[DEPTH])
{
#if LANES >= 8 && HISTOGRAM == HISTOGRAM_PRIVATE && COUNTING != COUNTING_RUNS
    volatile lanes keys[DEPTH];
    bool whole;
    EACH_VECTOR (v)
        if ((whole = extend_key(&pending[v], phase, before[v], move[v], after[v])))
            spill(&keys[v], pending[v].key);
    if (!whole)
        return;
    const uint one = opaque_one();
    EACH_VECTOR (v)
        EACH_LANE (l)
            add_key(sums, keys[v].lane[l], one);
#else
    EACH_VECTOR (v)
        count_step(sums, &pending[v], phase, before[v], move[v], after[v]);
#endif
}

/* Steps outside the launch are counted like moves of 0, which keeps keys whole. This takes `count`
 * of them back from each walker of a work-item. */
OUT_OF_LINE void uncount_idle(tally sums, size_t item, const global intv *bins, int count)
{
    const global int *own = (const global int *)bins + item * ITEM_WALKERS;
    ROLLED_FOR (uint i = 0; count && i < ITEM_WALKERS; i++)
        add_total(sums.totals,
                  ROW_OF(sums, (uint)item * ITEM_WALKERS + i) + COLUMNS * own[i] + COLUMNS / 2,
                  -count);
}

INLINE void flush_pending(tally sums, pending_counts *pending)
{
    if (COUNTING == COUNTING_RUNS)
        end_runs(sums, pending, (intv)-1);
}

#if HISTOGRAM != HISTOGRAM_GLOBAL

INLINE uint key_count(tally sums, uint key)
{
    uint count = 0;
    for (uint copy = 0; copy < COPIES; copy++)
        count += sums.counts[key * COPIES + copy];
    return count;
}

/* The farthest that the steps of a key get from its first place. */
#  define REACH \
    (KEY_STEPS == 1 ? 0 : COLUMNS > 1 ? (MAX_MOVE + 1) * MOVES - 1 : MAX_MOVE * (KEY_STEPS - 1))

/* Adds all keys that begin at `place` to the totals. */
INLINE void unfold(tally sums, uint place, uint shift)
{
    uint near[2 * REACH + 1] = {0};
    for (uint tail = 0; tail < KEY_TAILS; tail++) {
        uint count = key_count(sums, place * KEY_TAILS + tail);
        if (KEY_STEPS > 1 && !count)
            continue;
        int at = REACH;
        near[at] += count;
        UNROLLED_FOR (uint unit = KEY_TAILS / DIGIT; unit > 0; unit /= DIGIT) {
            int digit = tail / unit % DIGIT;
            int column = place % COLUMNS;
            at += COLUMNS == 1
                      ? digit - MAX_MOVE
                      : digit / MOVES * MOVES * (column - MAX_MOVE) + digit % MOVES - column;
            near[at] += count;
        }
    }
    for (int i = 0; i <= 2 * REACH; i++)
        if (near[i])
            add_total(sums.totals, shift + place + i - REACH, near[i]);
}

#endif

INLINE void flush_group_tally(tally sums)
{
#if HISTOGRAM == HISTOGRAM_LOCAL
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint place = get_local_id(0); place < TABLE_KEYS / KEY_TAILS; place += WORK_GROUP)
        unfold(sums, place, sums.first_key);
#endif
}

INLINE void flush_private_tally(tally sums)
{
#if HISTOGRAM == HISTOGRAM_PRIVATE
    for (uint place = 0; place < TABLE_KEYS / KEY_TAILS; place++)
        unfold(sums, place, 0);
#endif
}
