/* The Ising walkers' Markov chain, as in walk.cl but with a walker in every byte of a vector, for
 * CPUs that permute bytes.
 *
 * Looking up a threshold lane by lane costs more than drawing the random word. Here the leading
 * bits of the word meet those of the threshold (threshold_bytes.cl), and only a tie goes to the
 * exact table. */

#include "kernels/muca-ising2d/x86/interleaved_work.cl"
#include "kernels/muca-ising2d/x86/threshold_bytes.cl"

/* A *pack* is four vectors of walkers, held as one vector of bytes. Byte j of a word of pack p
 * belongs to the walker in that lane of vector j·PACKS + p. */
#define PACKS (DEPTH / 4)
#define EACH_PACK(p) UNROLLED_FOR (int p = 0; p < PACKS; p++)
#define EACH_BYTE(j) UNROLLED_FOR (int j = 0; j < 4; j++)

typedef struct {
    charv moved;           /* since the wide vectors of bins were brought up to date */
    charv bin;             /* modulo 256, if EXACT */
    charv low[2], high[2]; /* bounds on the thresholds, if not */
    charv parked;          /* 127 in padding lanes and −128 in others */
    charv tail;            /* of the key: what it adds to the first key of its bin */
    charv last_accepted;   /* 5 if the last step was accepted */
} pack;

/* One step of a pack, between the proposal and the flip. */
typedef struct {
    charv move;
    charv taken; /* the move, or 0 if it is rejected */
    ulong ties;  /* a bit for each byte whose `taken` is not yet sure */
} decision;

/* Eight bits of each of a pack's four vectors, from bit `shift` up, after capping at `most`. That
 * is a vector because Oclgrind's min() does not widen a scalar. */
INLINE charv narrow(const intv wide[DEPTH], int p, intv most, int shift)
{
    uintv bytes = 0;
    EACH_BYTE (j)
        bytes = merge(0xFFU << 8 * j, as_uintv(min(wide[j * PACKS + p], most)) >> shift << 8 * j,
                      bytes);
    return as_charv(bytes);
}

/* Brings the wide vectors of bins up to date. */
INLINE void update_bins(pack *own, int p, intv bin[DEPTH])
{
    EACH_BYTE (j)
        bin[j * PACKS + p] += as_intv(as_words(own->moved) << (24 - 8 * j)) >> 24;
    own->moved = 0;
}

/* Bounds the thresholds of the next four steps. The bins must be up to date. */
INLINE void bound(pack *own, int p, const intv bin[DEPTH], const threshold_tables *tables)
{
    if (EXACT)
        return;
    charv bucket = narrow(bin, p, VOLUME - 1, BUCKET_BITS);
    UNROLLED_FOR (int size = 1; size <= 2; size++) {
        own->low[size - 1] = look_up(&tables->first, size, bucket);
        own->high[size - 1] = look_up(&tables->second, size, bucket);
    }
    own->low[1] = own->low[1] > own->parked ? own->low[1] : own->parked;
    own->high[1] = own->high[1] > own->parked ? own->high[1] : own->parked;
}

INLINE pack begin_pack(int p, const intv bin[DEPTH], const threshold_tables *tables)
{
    intv parked[DEPTH];
    EACH_VECTOR (v)
        parked[v] = bin[v] == VOLUME - 1 ? (intv)127 : (intv)-128;
    pack made = {.bin = narrow(bin, p, INT_MAX, 0), .parked = narrow(parked, p, INT_MAX, 0)};
    bound(&made, p, bin, tables);
    return made;
}

/* Where a walker's y is below its signed threshold, and where the leading bits are tied. `words`
 * are the pack's four vectors of random words, and `upward` is true for moves up. */
typedef struct {
    charv below, tied;
} comparison;

INLINE comparison compare_exact(const threshold_tables *tables, const uintv words[4], charv upward,
                                charv lower, charv single, interleaved_work *work)
{
    uintv even = merge(0x0000FFFF, words[0] >> 17, words[2] >> 1);
    uintv odd = merge(0x0000FFFF, words[1] >> 17, words[3] >> 1);
    charv y = as_charv(merge(0x00FF00FF, even >> 8, odd) | 0x80808080) ^ upward;
    charv y_next = as_charv(merge(0x00FF00FF, even, odd << 8) ^ 0x7F7F7F7F) ^ ~upward;
    charv first = look_up_exact(&tables->first, lower, single);
    do_interleaved(work, 2);
    charv next = look_up_exact(&tables->second, lower, single);
    do_interleaved(work, 3);
    charv close = y == first;
    y = close ? y_next : y;
    first = close ? next : first;
    comparison made = {y < first, y == first};
    return made;
}

INLINE comparison compare_bounds(const pack *own, const uintv words[4], charv upward, charv single)
{
    uintv leading = words[3];
    UNROLLED_FOR (int j = 0; j < 3; j++)
        leading = merge(0xFFU << 8 * j, words[j] >> (24 - 8 * j), leading);
    charv y = as_charv(leading >> 1 | 0x80808080) ^ upward;
    charv low = single ? own->low[0] : own->low[1];
    comparison made = {y < low, (y >= low) & (y <= (single ? own->high[0] : own->high[1]))};
    return made;
}

INLINE decision decide(const pack *own, int p, uintv unlike, const threshold_tables *tables,
                       const random_block random[DEPTH], uint phase, interleaved_work *work)
{
    do_interleaved(work, 0);
    charv move = (char)2 - as_charv(PACKS == 1 ? unlike : unlike >> 4 * p & 0x07070707);
    charv down = as_charv(opaque(as_words(move < (char)0 ? move : (charv)0)));
    charv upward = as_charv(opaque(as_words(move >= (char)0)));
    charv single = odd_bytes(move);
    do_interleaved(work, 1);
    uintv words[4];
    EACH_BYTE (j)
        words[j] = random[j * PACKS + p].word[phase];
    comparison y = EXACT ? compare_exact(tables, words, upward, own->bin + down, single, work)
                         : compare_bounds(own, words, upward, single);
    if (EXACT) {
        do_interleaved(work, 4);
    } else {
        do_interleaved(work, 2);
        do_interleaved(work, 3);
    }
    decision made = {move, as_charv(opaque(as_words(y.below ? down : move - down))),
                     signs((move != (char)0) & y.tied)};
    return made;
}

/* What breaking ties reads, byte by byte. */
typedef struct {
    lanes moves, moved;
} spilled;

/* Decides the last tie by the exact table. If there is none, it confirms the first byte. */
INLINE void break_tie(decision *step, volatile spilled *own, int p, const intv bin[DEPTH],
                      TABLE table, const random_block random[DEPTH], uint phase)
{
    const charv numbers = as_charv(lane_numbers() * 0x04040404 + 0x03020100);
    uint byte = 63 - clz(step->ties | 1);
    step->ties &= ~(1UL << byte);
    uint v = byte % 4 * PACKS + p;
    int from = ((const int *)&bin[v])[byte / 4] + ((volatile char *)&own->moved)[byte];
    int move = ((volatile char *)&own->moves)[byte];
    uint word = ((const uint *)&random[v].word[phase])[byte / 4];
    /* A borrow, since a comparison would become an unpredictable branch. */
    char accepted = ((ulong)(word >> 2) - (uint)(table[2 * from + move] ^ (move & INT_MIN))) >> 32;
    step->taken = numbers == (char)byte ? step->move & accepted : step->taken;
}

/* With bounds, about every other step has a tie, so the first is broken without asking. */
INLINE void break_ties(decision *step, const pack *own, int p, const intv bin[DEPTH], TABLE table,
                       const random_block random[DEPTH], uint phase, interleaved_work *work)
{
    if (EXACT && !step->ties)
        return;
    volatile spilled bytes;
    spill(&bytes.moves, as_intv(as_words(step->move)));
    spill(&bytes.moved, as_intv(as_words(own->moved)));
    if (!EXACT) {
        break_tie(step, &bytes, p, bin, table, random, phase);
        DO_INTERLEAVED_FROM(work, 4);
    }
    while (step->ties)
        break_tie(step, &bytes, p, bin, table, random, phase);
}

/* count_step() of tally.cl, but for the bin. No byte carries into the next. */
INLINE void extend_tail(pack *own, const decision *step, bool opens)
{
    charv five_times = as_charv(opaque(as_words(own->tail) << 2) + as_words(own->tail));
    if (MEASURE == MEASURE_TRANSITIONS)
        own->tail = (opens ? (charv)0 : five_times + five_times + own->last_accepted) + step->move +
                    (char)2;
    else
        own->tail = opens ? (charv)0 : five_times + step->taken + (char)2;
    own->last_accepted = step->taken == step->move ? (charv)5 : (charv)0;
}

INLINE void make_keys(const pack *own, int p, const intv bin[DEPTH],
                      const pending_counts pending[DEPTH], lanes keys[DEPTH])
{
    EACH_BYTE (j) {
        int v = j * PACKS + p;
        keys[v].all = (pending[v].row + COLUMNS * bin[v]) * KEY_TAILS +
                      as_intv(as_words(own->tail) >> 8 * j & 0xFF);
    }
}

/* Moves the bins, and in due course makes keys and new bounds. */
INLINE void record(pack *own, int p, const decision *step, uint phase, intv bin[DEPTH],
                   const threshold_tables *tables, const pending_counts pending[DEPTH],
                   lanes keys[DEPTH])
{
    const bool opens = phase % KEY_STEPS == 0;
    const bool closes = phase % KEY_STEPS == KEY_STEPS - 1;
    own->moved += step->taken;
    own->bin += step->taken;
    extend_tail(own, step, opens);

    /* A key begins at the bin after its first step, or for transitions before it. */
    if (MEASURE == MEASURE_HISTOGRAM && opens)
        update_bins(own, p, bin);
    if (closes)
        make_keys(own, p, bin, pending, keys);
    if (MEASURE == MEASURE_TRANSITIONS && closes)
        update_bins(own, p, bin);
    if (phase == (MEASURE == MEASURE_HISTOGRAM ? 0 : 3))
        bound(own, p, bin, tables);
}

/* The loop over a block's steps stays rolled, to fit the processor's cache of decoded code. */
INLINE void walk(step_range run, site_source sites, lattice spins, TABLE table, table_copy copy,
                 tally sums, pending_counts pending[DEPTH], const random_stream streams[DEPTH],
                 intv bin[DEPTH])
{
    threshold_tables tables;
    tabulate(table, &tables);
    pack packs[PACKS];
    EACH_PACK (p)
        packs[p] = begin_pack(p, bin, &tables);
    random_block random[2][DEPTH];
    ROLLED_FOR (int v = 0; v < DEPTH; v++)
        philox(run.counter, streams + v, MB_STREAM_KEY, 1, random[0] + v);
    lanes keys[2][BLOCK_KEYS][DEPTH] = {0};

    EACH_BLOCK (block, sites, run) {
        const uint now = block % 2;
        ROLLED_FOR (uint phase = 0; phase < 4; phase++) {
            const stencil at = stencil_at(sites, run, block, phase);
            const uintv unlike = count_unlike(spins, &at);
            uintv change = 0;
            EACH_PACK (p) {
                const uint turn = phase * PACKS + p;
                interleaved_work work = begin_interleaved(
                    counter_of(run, block + 1), streams + turn, sums,
                    (const int *)keys[1 - now] + turn * INTERLEAVED_KEYS, block > 0);
                decision step = decide(&packs[p], p, unlike, &tables, random[now], phase, &work);
                break_ties(&step, &packs[p], p, bin, table, random[now], phase, &work);
                charv field = as_charv(opaque(0x01010101U << 4 * p));
                change |= as_words(step.taken == step.move ? field : (charv)0);
                if (p == PACKS - 1)
                    flip_fields(spins, &at, change);
                record(&packs[p], p, &step, phase, bin, &tables, pending,
                       keys[now][phase / KEY_STEPS]);
                if (EXACT)
                    DO_INTERLEAVED_FROM(&work, 5);
                end_interleaved(&work, random[1 - now] + turn);
            }
        }
    }
    ROLLED_FOR (int i = 0; i < BLOCK_KEYS * DEPTH * LANES; i++)
        add_key(sums, ((const int *)keys[(block_count(run) - 1) % 2])[i], 1);
    EACH_PACK (p)
        update_bins(&packs[p], p, bin);
}
