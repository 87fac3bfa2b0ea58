/* Multicanonical simulation of any model with discrete energies: the weight iteration, production
 * and analysis. docs/multicanonical.md describes the method. A model's mb_simulation supplies `fix`
 * and `create`, with the help of mb_muca_fix and mb_muca_new. */
#ifndef MB_MULTICANONICAL_MUCA_H
#define MB_MULTICANONICAL_MUCA_H

#include "engine/simulate/simulation.h"
#include "physics/density_of_states/density.h"

/* The method's settings. A real that is `none` is NaN. */
typedef struct {
    enum { MB_BY_TRANSITIONS, MB_AS_CUDAMUCA } method;
    double energy_min, energy_max, flatness, target_error;
    bool extrapolate, magnetisation, in_blocks;
    uint64_t max_iterations, magnetisation_interval; /* 0 for `auto` */
    uint64_t thermalisation, production;             /* each may be MB_AUTOMATIC */
    mb_beta_range betas;
} mb_muca_values;

extern const mb_setting mb_muca_settings[];
extern const mb_method mb_muca_method;

enum { MB_MUCA_WALKERS = 2048 }; /* for `walkers: auto` without a target error */

/* Whether the iteration ends once the weights will do for production, rather than when the
 * histogram is flat. */
bool mb_muca_iterates_briefly(const mb_muca_values *settings);

/* A setting that no config offers. If true, production is cudamuca's: a hundred blocks in time,
 * which join the iterations in the history, and are not analysed. */
#define MB_MUCA_BLOCKS "production_in_blocks"

typedef struct mb_muca_model mb_muca_model;

struct mb_muca_model {
    const mb_problem *problem;
    mb_state *state;
    uint64_t group_size;      /* the problem's */
    const void *data;         /* the model's own */
    mb_spectrum spectrum;     /* `open` marks the reachable bins, and comes from g_malloc */
    double ln_states;         /* ln of the number of all states */
    double ln_ground_states;  /* ln g of bin 0; it normalises a window that holds this bin */
    double relaxation;        /* steps in which walkers forget their start, also in a window */
    bool relaxation_is_known; /* else it is a guess, and production must show τ */
    bool jagged;              /* ln g may jump from bin to bin, so a prior must not smooth it */
    mb_transition transition; /* optional */

    /* Optional: the steps of thermalisation that few walkers need, if less than `relaxation`. */
    double least_thermalisation;
    /* Optional: how often a bin is to be visited, at least 1 and relative to the others. */
    double (*visits)(const mb_muca_model *model, size_t bin);

    const uint32_t *bin;   /* of each walker, in the state */
    const uint64_t *tally; /* [group][bin][move], or [group][bin] for `measure: histogram` */

    /* Construct each walker in an open bin drawn at random. */
    void (*spread)(const mb_muca_model *model);
    /* Set the thresholds. With `floats`, in cudamuca's arithmetic. */
    void (*set_weights)(const mb_muca_model *model, const double *ln_w, bool floats);
    /* The absolute order parameter per site, of `count` walkers from the index `first`. */
    void (*order)(const mb_muca_model *model, size_t first, size_t count, double *values);

    /* For `method: cudamuca`: its random start, and the stream of one of its launches. */
    void (*randomise)(const mb_muca_model *model);
    void (*restart_stream)(const mb_muca_model *model, uint32_t seed_offset, uint32_t epoch);

    /* Asked before each segment, and with `finished` before the analysis. A failure ends the run
     * without results. May be NULL. */
    bool (*is_sound)(const mb_muca_model *model, bool finished, mb_error *error);
};

/* What `walkers: auto` goes by. */
typedef struct {
    double variance; /* roughly that of ln g, from one walker in one relaxation time */
    size_t walker_bytes;
} mb_muca_cost;

/* Set `walkers`, `group_size` and `measure` as the method needs them. The last two are members of
 * the problem's `values`. */
bool mb_muca_fix(mb_problem *problem, const uint64_t *group_size, const void *measure,
                 mb_muca_cost cost, const mb_muca_values *settings, mb_error *error);

/* Takes over the model's `open`, also on failure. Its state must be that of `checkpoint`. */
void *mb_muca_new(const mb_muca_model *model, const mb_muca_values *settings,
                  mb_checkpoint *checkpoint, mb_error *error);

/* The members of an mb_simulation that are the method's. */
#define MB_MUCA_MEMBERS \
  .method = &mb_muca_method, .settings = mb_muca_settings, .settings_size = sizeof(mb_muca_values)

/* One finished iteration, or block of production. */
typedef struct {
    uint64_t thermalisation, steps; /* per walker */
    const double *ln_w;
    const uint64_t *histogram;
} mb_muca_record;

const mb_spectrum *mb_muca_spectrum(const void *method);
size_t mb_muca_iterations(const void *method);
size_t mb_muca_records(const void *method); /* the iterations, then the blocks */
mb_muca_record mb_muca_record_at(const void *method, size_t index);
bool mb_muca_converged(const void *method);

/* Rebuild a run of `method: cudamuca` from its records, before its first segment: all iterations in
 * order, then any blocks. The walkers start anew. Each returns whether the record can be this
 * run's. */
bool mb_muca_restore_iteration(void *method, const double *ln_w, const uint64_t *histogram);
bool mb_muca_restore_block(void *method, const double *ln_w, const uint64_t *histogram);

#endif
