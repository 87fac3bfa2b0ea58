/* What muca-ising2d and muca-potts2d share on the host: walkers on an L × L torus that all try to
 * change the same site, under one table of weights. A model describes itself in an mb_walk_model.
 *
 * Problem settings:
 *   L, walkers, seed
 *   rounds      of Philox4x32: 10 or 7
 *   measure     histogram: the bin after each step.
 *               transitions: the bin before each step, and the move proposed, accepted or not
 *   group_size  walkers per tally, counted from the state's first; 0 is one tally for all
 *   acceptance  threshold, exp or native_exp; a model without this setting has thresholds */
#ifndef MB_MUCA_WALK_H
#define MB_MUCA_WALK_H

#include "engine/workload/workload.h"
#include "physics/random/random.h"

/* The settings that every model has, after those of its lattice. */
/* clang-format off */
#define MB_WALK_SETTINGS                                                                       \
    {"walkers", MB_INTEGER, "auto", 1, 1 << 26, .words = "auto", .help = "number of walkers"}, \
    MB_STREAM_SETTINGS,                                                                        \
    {"measure", MB_CHOICE, "histogram", .words = "histogram transitions", .compiled = true,    \
     .help = "count each step's bin, or its bin and the move proposed"},                       \
    {"group_size", MB_INTEGER, "0", 0, 1 << 26, .compiled = true,                              \
     .help = "walkers per separate tally; 0 for one tally"}
/* clang-format on */

/* The walker's word for step s is word s mod 4 of Philox with key {walker, 0xdecafbad} and counter
 * {⌊s/4⌋ mod 2³², seed, epoch, 0xBADC0DED + ⌊s/2³⁴⌋}. The site's word has key {0xC001CAFE, …}. */
typedef struct {
    uint32_t seed, epoch;
    uint32_t float_sites; /* 1: the site is ⌊u·N⌋ in float, as in cudamuca. 0: ⌊word·N / 2³²⌋ */
} mb_walk_stream;

typedef struct mb_walk_model mb_walk_model;

/* A problem's sizes, and a state's fields by name. */
typedef struct {
    const mb_walk_model *model;
    size_t L, sites, bins;
    unsigned states, site_bits; /* a site has 1, 2, 4 or 8 bits */
    bool thresholds;            /* in the table, rather than floats */
    size_t entries;             /* of the table */
    size_t words;               /* per lattice */
    size_t groups, columns;     /* of the tally */

    mb_walk_stream *stream;
    uint32_t *table; /* made by mb_walk_set_weights */
    uint32_t *spins; /* site y·L + x is that field of a lattice's words, from the lowest bits up */
    uint32_t *bin;   /* of each walker; it must match the spins */
    uint64_t *tally; /* [group][bin][column] */
} mb_walk_view;

typedef struct {
    uint32_t state; /* that the site would take */
    int move;       /* in bins */
    uint32_t word;  /* the random word that decides */
} mb_proposal;

struct mb_walk_model {
    const char *states_setting; /* the number of states of a site; NULL for two */
    size_t bins_per_site;       /* there are N times as many bins, and one more */
    size_t reach;               /* the largest move, in bins; even */

    /* Padding lanes, which fill up the last work-group, are parked in this unreachable bin, counted
     * from the end if negative, with all sites in state 0. They can only propose the largest move,
     * which the table forbids. */
    int parked;

    bool (*reachable)(const mb_walk_view *shape, size_t bin);
    uint32_t (*bin_of)(const mb_walk_view *shape, const uint32_t *spins);
    mb_proposal (*propose)(const mb_walk_view *shape, const uint32_t *spins, size_t site,
                           uint32_t word);
};

/* state.c */

/* The sizes of a view, without its pointers. */
mb_walk_view mb_walk_shape(const mb_walk_model *model, const json_t *problem, uint64_t walkers);
mb_walk_view mb_walk_view_of(const mb_walk_model *model, const json_t *problem,
                             const mb_state *state);

/* Walkers 0 … walkers − 1 with all sites in state 0, equal weights, the problem's seed, epoch 0 and
 * step 0. */
mb_state *mb_walk_state_new(const mb_walk_model *model, const json_t *problem, mb_error *error);
mb_state *mb_walk_blank(const mb_walk_model *model, const json_t *problem,
                        mb_error *error); /* all zeros */

/* Give the walkers copies of `count` lattices, so that any run of walkers is spread over them. */
void mb_walk_copy_lattices(const mb_walk_view *view, uint64_t walkers, const uint32_t *lattices,
                           const uint32_t *bins, size_t count);

/* Set the weights from a value of ln W for each bin; those of unreachable bins are ignored. A bin
 * at −INFINITY is never entered from one that is not. With `floats`, the arithmetic is cudamuca's:
 * accept if (1 | word >> 8)·2⁻²⁴ < expf(new − old). */
void mb_walk_set_weights(const mb_walk_view *view, const double *ln_weight, bool floats);

/* Thresholds: a move and its opposite share an entry. With r the top 30 bits of the random word,
 * the move up is accepted if r < entry, and the move down if r < (entry ^ DOWNWARD). The lower bits
 * are thus the limit of one direction, and the other is always accepted. */
#define MB_WALK_DOWNWARD 0x80000000U
#define MB_WALK_CERTAIN 0x40000000U

/* The entry of the moves between two bins. Their sum shows whether the distance is odd. */
static inline size_t mb_walk_entry(const mb_walk_view *shape, size_t lower, size_t upper)
{
    return (lower + upper) * (shape->model->reach / 2) + (upper - lower - 1) / 2;
}

static inline size_t mb_walk_parked(const mb_walk_view *shape)
{
    return (size_t)shape->model->parked + (shape->model->parked < 0 ? shape->bins : 0);
}

static inline uint32_t mb_walk_site(const mb_walk_view *shape, const uint32_t *spins, size_t site)
{
    size_t bit = site * shape->site_bits;
    return spins[bit / 32] >> bit % 32 & ((1U << shape->site_bits) - 1);
}

static inline void mb_walk_set_site(const mb_walk_view *shape, uint32_t *spins, size_t site,
                                    uint32_t state)
{
    size_t bit = site * shape->site_bits;
    spins[bit / 32] ^= (mb_walk_site(shape, spins, site) ^ state) << bit % 32;
}

/* The members of mb_workload of the same names, some with the model as well. */

/* reference.c */
void mb_walk_reference(const mb_walk_model *model, const json_t *problem, mb_state *state,
                       uint64_t steps);
bool mb_walk_audit(const mb_walk_model *model, const json_t *problem, const mb_state *state,
                   uint64_t steps, mb_error *error);

/* plan.c */
bool mb_walk_check(const mb_walk_model *model, const json_t *problem, const mb_device *device,
                   mb_error *error);
bool mb_walk_plan(const mb_walk_model *model, const json_t *problem, const json_t *knobs,
                  const mb_device *device, mb_plan *plan, mb_error *reason);

/* host.c */
void *mb_walk_create(const mb_walk_model *model, mb_queue *queue, mb_program *program,
                     const json_t *problem, const json_t *knobs, const mb_plan *plan,
                     mb_error *error);
bool mb_walk_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_walk_launch(void *walkers, uint64_t steps, mb_error *error);
bool mb_walk_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_walk_destroy(void *walkers);

/* Defines the members that need the model, for MB_WALK_MEMBERS to list with the others. */
#define MB_WALK_MEMBERS_OF(model)                                                                  \
  static mb_state *blank(const json_t *problem, mb_error *error)                                   \
  {                                                                                                \
    return mb_walk_blank(&(model), problem, error);                                                \
  }                                                                                                \
  static void reference(const json_t *problem, mb_state *state, uint64_t steps)                    \
  {                                                                                                \
    mb_walk_reference(&(model), problem, state, steps);                                            \
  }                                                                                                \
  static bool audit(const json_t *problem, const mb_state *state, uint64_t steps, mb_error *error) \
  {                                                                                                \
    return mb_walk_audit(&(model), problem, state, steps, error);                                  \
  }                                                                                                \
  static bool plan(const json_t *problem, const json_t *knobs, const mb_device *device,            \
                   mb_plan *made, mb_error *reason)                                                \
  {                                                                                                \
    return mb_walk_plan(&(model), problem, knobs, device, made, reason);                           \
  }                                                                                                \
  static void *create(mb_queue *queue, mb_program *program, const json_t *problem,                 \
                      const json_t *knobs, const mb_plan *made, mb_error *error)                   \
  {                                                                                                \
    return mb_walk_create(&(model), queue, program, problem, knobs, made, error);                  \
  }

#define MB_WALK_MEMBERS                                                                   \
  .blank = blank, .reference = reference, .audit = audit, .plan = plan, .create = create, \
  .load = mb_walk_load, .launch = mb_walk_launch, .save = mb_walk_save, .destroy = mb_walk_destroy

#endif
