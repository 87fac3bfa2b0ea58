/* The chain of blume-capel.c, a walker per work-item. L, D and the knobs are macros. */
#include <muca-bench.cl>

#define SITES (L * L)

/* home: a launch works on the lattice where it lies, or on a copy. */
#if HOME == HOME_PRIVATE
typedef struct {
    char spins[SITES];
} lattice;

static inline void fetch(lattice *own, global char *stored)
{
    for (int site = 0; site < SITES; site++)
        own->spins[site] = stored[site];
}

static inline void put_back(const lattice *own, global char *stored)
{
    for (int site = 0; site < SITES; site++)
        stored[site] = own->spins[site];
}
#else
typedef struct {
    global char *spins;
} lattice;

#  define fetch(own, stored) ((own)->spins = (stored))
#  define put_back(own, stored)
#endif

/* counting: straight into the group's counts, or first in the work-group's local memory. */
#if COUNTING == COUNTING_LOCAL
#  define TALLY local
#  define OPEN_TALLY(tally, counts) \
    local uint tally[MUCA_CELLS];   \
    clear_tally(tally)

static inline void clear_tally(local uint *tally)
{
    for (uint cell = get_local_id(0); cell < MUCA_CELLS; cell += WORK_GROUP)
        tally[cell] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

static inline void close_tally(local uint *tally, global uint *counts)
{
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint cell = get_local_id(0); cell < MUCA_CELLS; cell += WORK_GROUP)
        if (tally[cell])
            atomic_add(&counts[cell], tally[cell]);
}
#else
#  define TALLY global
#  define OPEN_TALLY(tally, counts) global uint *tally = counts
#  define close_tally(tally, counts)
#endif

static inline void count(TALLY uint *cell)
{
    if (COUNTING == COUNTING_LOCAL && WORK_GROUP == 1)
        ++*cell;
    else
        atomic_inc(cell);
}

static inline int neighbours(const lattice *own, uint site)
{
    uint x = site % L;
    return own->spins[x == L - 1 ? site - x : site + 1] +
           own->spins[x == 0 ? site + L - 1 : site - 1] +
           own->spins[site >= SITES - L ? x : site + L] +
           own->spins[site < L ? site + SITES - L : site - L];
}

kernel __attribute__((reqd_work_group_size(WORK_GROUP, 1, 1))) void
walk(global char *states, global uint *bins, global uint *counts, global const uint *limits,
     global const uchar *table, muca_launch launch)
{
    const uint walker = get_global_id(0);
    OPEN_TALLY(tally, muca_counts_of(counts, walker));
    if (walker < launch.walkers) {
        global char *stored = states + (size_t)walker * SITES;
        lattice own;
        fetch(&own, stored);
        uint bin = bins[walker];
        for (uint step = 0; step < launch.steps; step++) {
            uint4 random = muca_random(launch, walker, step);
            uint site = (ulong)random.x * SITES >> 32;
            int spin = own.spins[site];
            int next = (int)((spin + 2 + (random.y & 1)) % 3) - 1;
            int change = (next - spin) * (D * (next + spin) - neighbours(&own, site));
            uint cell = muca_cell(bin, change);
            count(&tally[cell]);
            bool accepted = muca_accepts(limits[cell], random);
            own.spins[site] = accepted ? next : spin;
            bin = muca_bin_after(bin, accepted ? change : 0);
        }
        bins[walker] = bin;
        put_back(&own, stored);
    }
    close_tally(tally, muca_counts_of(counts, walker));
}
