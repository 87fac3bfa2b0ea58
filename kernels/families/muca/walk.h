/* What muca-ising2d and muca-potts2d share on the host: walkers on an L × L torus that all try to
 * change the same site, under one table of weights. A workload's `model` is an mb_walk_model. */
#ifndef MB_MUCA_WALK_H
#define MB_MUCA_WALK_H

#include "engine/workload/workload.h"
#include "physics/density_of_states/spectrum.h"
#include "physics/random/random.h"

typedef struct mb_walk_model mb_walk_model;

/* A problem's settings, and the sizes that follow from them. */
typedef struct {
    size_t L;
    unsigned states; /* of a site */
    uint32_t seed;
    unsigned rounds;

    /* A histogram counts the bin after each step. Transitions are the bin before each step, and the
     * move proposed, accepted or not. */
    enum { MB_WALK_HISTOGRAM, MB_WALK_TRANSITIONS } measure;
    uint64_t group_size; /* walkers per tally, counted from the state's first; 0 is one for all */
    enum { MB_WALK_THRESHOLDS, MB_WALK_EXP, MB_WALK_NATIVE_EXP } acceptance;

    /* `auto` is random, unless a simulation's `fix` has replaced it. */
    enum { MB_WALK_AUTO_ORDER, MB_WALK_RANDOM, MB_WALK_CHECKERBOARD } site_order;

    const mb_walk_model *model;
    size_t sites, bins;
    unsigned site_bits; /* 1, 2, 4 or 8 */
    size_t words;       /* per lattice */
    size_t entries;     /* of the table */
    size_t columns;     /* of the tally */
} mb_walk;

static inline const mb_walk *mb_walk_of(const mb_problem *problem)
{
    return problem->values;
}

/* The settings that every model has, after those of its lattice. */
/* clang-format off */
#define MB_WALK_SETTINGS                                                                       \
    MB_WALKERS_SETTING(1 << 26, "number of walkers"),                                          \
    MB_STREAM_SETTINGS(mb_walk),                                                               \
    {MB_SETTING(mb_walk, measure), MB_CHOICE, "histogram", .words = "histogram transitions",   \
     .compiled = true, .help = "count each step's bin, or its bin and the move proposed"},     \
    {MB_SETTING(mb_walk, group_size), MB_INTEGER, "0", 0, 1 << 26, .compiled = true,           \
     .help = "walkers per separate tally; 0 for one tally"},                                   \
    {MB_SETTING(mb_walk, site_order), MB_CHOICE, "auto", .words = "auto random checkerboard",  \
     .compiled = true, .formerly = "random",                                                   \
     .help = "the order in which sites are visited; auto is checkerboard in a simulation by "  \
             "method transitions, and else random"}
/* clang-format on */

/* The fields of the state. */
enum {
    MB_WALK_STREAM, /* an mb_walk_stream */
    MB_WALK_TABLE,  /* made by mb_walk_set_weights */
    MB_WALK_BIN,    /* of each walker; it must match the spins */
    MB_WALK_SPINS,  /* site y·L + x is that field of a lattice's words, from the lowest bits up */
    MB_WALK_TALLY,  /* [group][bin][column] */
};

/* The walker's word for step s is word s mod 4 of Philox with key {walker, 0xdecafbad} and counter
 * {⌊s/4⌋ mod 2³², seed, epoch, 0xBADC0DED + ⌊s/2³⁴⌋}. The site's word has key {0xC001CAFE, …}. */
typedef struct {
    uint32_t seed, epoch;
    uint32_t float_sites; /* 1: the site is ⌊u·N⌋ in float, as in cudamuca. 0: ⌊word·N / 2³²⌋ */
} mb_walk_stream;

/* cudamuca raises its counter before the first use, so its streams begin at this step. */
enum { MB_WALK_FIRST_STEP = 4 };

/* The words from which one walker's first lattice is made. */
typedef struct {
    unsigned rounds;
    uint32_t seed, walker;
    uint64_t step;
    mb_block block;
} mb_walk_draws;

mb_walk_draws mb_walk_draws_of(const mb_walk *walk, uint64_t walker);

/* Uniform below `count`, which is at most 2³². */
size_t mb_walk_draw(mb_walk_draws *draws, uint64_t count);

typedef struct {
    uint32_t state; /* that the site would take */
    int move;       /* in bins */
    uint32_t word;  /* the random word that decides */
} mb_proposal;

struct mb_walk_model {
    unsigned states;      /* of a site; 0 if a setting gives them */
    size_t bins_per_site; /* there are N times as many bins, and one more */
    int64_t spacing;      /* of the bins' energies, which begin at −2N */
    size_t reach;         /* the largest move, in bins; even */

    /* Padding lanes, which fill up the last work-group, are parked in this unreachable bin, counted
     * from the end if negative, with all sites in state 0. They can only propose the largest move,
     * which the table forbids. */
    int parked;

    bool (*reachable)(const mb_walk *walk, size_t bin);
    uint32_t (*bin_of)(const mb_walk *walk, const uint32_t *spins);
    mb_proposal (*propose)(const mb_walk *walk, const uint32_t *spins, size_t site, uint32_t word);

    /* Bring a lattice with all sites in state 0 to an open bin near `target`, and return that. */
    uint32_t (*construct)(const mb_walk *walk, const bool *open, size_t target,
                          mb_walk_draws *draws, uint32_t *spins);

    /* The absolute order parameter per site. */
    double (*order)(const mb_walk *walk, const uint32_t *spins);
};

/* The members of mb_workload of the same names. */
void mb_walk_derive(mb_problem *problem);
mb_fields mb_walk_fields(const mb_problem *problem);
void mb_walk_reference(const mb_problem *problem, mb_state *state, uint64_t steps);
bool mb_walk_audit(const mb_problem *problem, const mb_state *state, uint64_t steps,
                   mb_error *error);

/* All energies. Release its `open` with g_free. */
mb_spectrum mb_walk_spectrum(const mb_walk *walk);

/* Give a blank state the problem's seed, the weights, and copies of `count` lattices, so that any
 * run of walkers is spread over them. */
void mb_walk_make_typical(const mb_walk *walk, mb_state *state, const double *ln_weight,
                          const uint32_t *lattices, const uint32_t *bins, size_t count);

/* Set the weights from a value of ln W for each bin; those of unreachable bins are ignored. A bin
 * at −INFINITY is never entered from one that is not. With `floats`, the arithmetic is cudamuca's:
 * accept if (1 | word >> 8)·2⁻²⁴ < expf(new − old). */
void mb_walk_set_weights(const mb_walk *walk, mb_state *state, const double *ln_weight,
                         bool floats);

/* Thresholds: a move and its opposite share an entry. With r the top 30 bits of the random word,
 * the move up is accepted if r < entry, and the move down if r < (entry ^ DOWNWARD). The lower bits
 * are thus the limit of one direction, and the other is always accepted. */
#define MB_WALK_DOWNWARD 0x80000000U
#define MB_WALK_CERTAIN 0x40000000U

/* The entry of the moves between two bins. Their sum shows whether the distance is odd. */
static inline size_t mb_walk_entry(const mb_walk *walk, size_t lower, size_t upper)
{
    return (lower + upper) * (walk->model->reach / 2) + (upper - lower - 1) / 2;
}

static inline size_t mb_walk_parked(const mb_walk *walk)
{
    return (size_t)walk->model->parked + (walk->model->parked < 0 ? walk->bins : 0);
}

static inline size_t mb_walk_groups(const mb_walk *walk, uint64_t walkers)
{
    return walk->group_size ? mb_divide_up(walkers, walk->group_size) : 1;
}

/* The lattice of the state's walker with this index. */
static inline uint32_t *mb_walk_spins(const mb_walk *walk, const mb_state *state, size_t index)
{
    return (uint32_t *)mb_data(state, MB_WALK_SPINS) + index * walk->words;
}

static inline uint32_t mb_walk_site(const mb_walk *walk, const uint32_t *spins, size_t site)
{
    size_t bit = site * walk->site_bits;
    return spins[bit / 32] >> bit % 32 & ((1U << walk->site_bits) - 1);
}

static inline void mb_walk_set_site(const mb_walk *walk, uint32_t *spins, size_t site,
                                    uint32_t state)
{
    size_t bit = site * walk->site_bits;
    spins[bit / 32] ^= (mb_walk_site(walk, spins, site) ^ state) << bit % 32;
}

#endif
