/* Sweeps of Ising lattices by demons, each lattice at its own temperature, which count the moves
 * that single flips would make. README.md describes the chain and the knobs. */

#include "kernels/dos-ising/tally.cl"

typedef struct {
    global uint *lattices;
    global const uint *rungs;
    global uint *bins;
    tables sums;
    uint first_number, seed;
    ulong step;
    uint steps;
#if HOME == HOME_LOCAL
    local uint *spins; /* the team's */
#endif
#if TEAM > 1
    local uint *shares; /* the team's */
#endif
    uint member;
} task;

#if TEAM == 1

/* The counted passes of a step. Returns the bin before the first. */
INLINE uintv count_passes(task own, walker self, vector_place place)
{
    const uintv least = LANES > 1 && place.count < LANES
                            ? (lane_numbers() < place.count ? (uintv)0 : (uintv)SPARE_BIN)
                            : (uintv)0;
    const uintv up = spins_up(self);
    uintv first_bin = 0;
    ROLLED_FOR (uint pass = 0; pass < MB_DOS_PASSES; pass += 2) {
        UNROLLED_FOR (int colour = 1; colour >= 0; colour--) {
            const census found = counted_pass(self, colour);
            const uintv bin = bin_of(found) > least ? bin_of(found) : least;
            record_census(own.sums, bin, found);
            if (pass == 0 && colour == 1)
                first_bin = bin;
        }
    }
    record_order(own.sums, first_bin, up);
    return first_bin;
}

#else

/* Members add their shares of each pass's census in local memory. After a round of passes, each
 * records some of them. The word after those sums up the spins. */
#  define KINDS_PER_WORD (32 / COUNT_BITS)
#  define CENSUS_WORDS (KINDS / KINDS_PER_WORD)
#  define SHARE_WORDS (ROUND * CENSUS_WORDS + 1)

INLINE void add_share(local uint *sum, census found)
{
    UNROLLED_FOR (int word = 0; word < CENSUS_WORDS; word++)
        atomic_add(sum + word, KINDS_PER_WORD == 1
                                   ? found.sites[word]
                                   : found.sites[word] | found.sites[word + KINDS / 2] << 16);
}

INLINE census take_sum(local uint *sum)
{
    census found;
    UNROLLED_FOR (int kind = 0; kind < KINDS; kind++)
        found.sites[kind] =
            sum[kind % CENSUS_WORDS] >> kind / CENSUS_WORDS * 16 & ~0U >> (32 - COUNT_BITS);
    UNROLLED_FOR (int word = 0; word < CENSUS_WORDS; word++)
        sum[word] = 0;
    return found;
}

/* The counted passes of a step. Member 0 returns the bin before the first. */
INLINE uint count_passes(task own, walker self, vector_place place)
{
    local uint *up = own.shares + ROUND * CENSUS_WORDS;
    uint first_bin = 0;
    if (place.count)
        atomic_add(up, spins_up(self));
    ROLLED_FOR (uint done = 0; done < MB_DOS_PASSES; done += ROUND) {
        ROLLED_FOR (uint pass = 0; pass < ROUND; pass++) {
            meet_team();
            if (place.count)
                add_share(own.shares + pass * CENSUS_WORDS, counted_pass(self, 1 - pass % 2));
        }
        meet_team();
        ROLLED_FOR (uint pass = self.member; place.count && pass < ROUND; pass += TEAM) {
            const census found = take_sum(own.shares + pass * CENSUS_WORDS);
            record_census(own.sums, bin_of(found), found);
            if (done + pass == 0) {
                first_bin = bin_of(found);
                record_order(own.sums, first_bin, *up);
                *up = 0;
            }
        }
    }
    return first_bin;
}

#endif

/* A team of several must come here even without a walker, to meet the others at the barriers. */
#if TEAM == 1
OUT_OF_LINE
#else
INLINE
#endif
void advance(task own, vector_place place)
{
#if HOME == HOME_GLOBAL
    global uint *planes = own.lattices + place.first * WALKER_WORDS;
    const walker self = {planes, planes + MB_DOS_LOW_DEMONS * CELLS,
                         planes + MB_DOS_HIGH_DEMONS * CELLS, own.member};
#else
    uintv low[MEMBER_CELLS], high[MEMBER_CELLS];
#  if HOME == HOME_LOCAL
    const walker self = {own.spins, low, high, TEAM > 1 ? own.member : 0};
#  else
    uintv spins[2 * CELLS];
    const walker self = {spins, low, high, 0};
#  endif
#endif
    uintv rung = 0;
    uintv bin = 0;
    if (place.count) {
        rung = load_lanes(own.rungs, 1, place);
        load_walker(self, own.lattices, place);
    }
    meet_team();
    ROLLED_FOR (ulong step = own.step; step < own.step + own.steps; step++) {
        const uint4 counter = (uint4)(0, own.seed, (uint)step, MB_DEMON_TAG + (uint)(step >> 32));
        if (place.count)
            heat(self, counter, own.first_number + place.first + lane_numbers(), rung);
        bin = count_passes(own, self, place);
    }
    if (place.count) {
        store_walker(self, own.lattices, place);
        if (self.member == 0)
            store_lanes(own.bins, 1, place, bin);
    }
}

/* `parts` work-groups share each group of walkers. Only those with tables of their own take more
 * walkers than they can hold at once. */
GROUP_KERNEL demons(global uint *lattices, global const uint *rungs, global uint *bins,
                    global ulong *counts, global ulong *powers, uint walkers, uint group_size,
                    uint parts, uint first_number, uint seed, ulong step, uint steps)
{
    const uint group = get_group_id(0) / parts;
    const size_t table = COUNTS == COUNTS_OWN ? get_group_id(0) : group;
    const uint team = get_local_id(0) / TEAM;
    task own = {
        lattices,
        rungs,
        bins,
        {counts + table * TABLE_ROWS * COLUMNS, powers + table * TABLE_ROWS * MB_DOS_POWERS},
        first_number,
        seed,
        step,
        steps};
    own.member = get_local_id(0) % TEAM;
#if COUNTS == COUNTS_LOCAL
    local uint near[TABLE_ROWS * COLUMNS];
    own.sums.near = GROUP_ARRAY(near);
#endif
#if HOME == HOME_LOCAL
    local uint spins[TEAMS * SPIN_STRIDE];
    own.spins = GROUP_ARRAY(spins) + team * SPIN_STRIDE;
#endif
#if TEAM > 1
    local uint shares[TEAMS * SHARE_WORDS];
    own.shares = shares + team * SHARE_WORDS;
    EACH_ITEM (word, TEAMS * SHARE_WORDS)
        shares[word] = 0;
#endif

    const uint end = min((group + 1) * group_size, walkers);
    uint first = group * group_size + (get_group_id(0) % parts * TEAMS + team) * LANES;
    open_tables(own.sums);
#if TEAM == 1
    for (; first < end; first += parts * TEAMS * LANES)
        advance(own, (vector_place){first, min(end - first, (uint)LANES)});
#else
    advance(own, (vector_place){first, team < TEAMS && first < end});
#endif
    close_tables(own.sums);
}
