/* Multicanonical simulation of any model with discrete energies: the weight iteration, production
 * and analysis. docs/multicanonical.md describes the method. A model's mb_simulation supplies
 * `problem` and `create`, with the help of the first two functions, and takes the others as they
 * are. */
#ifndef MB_MULTICANONICAL_MUCA_H
#define MB_MULTICANONICAL_MUCA_H

#include "engine/simulate/simulation.h"
#include "physics/density_of_states/density.h"

extern const mb_setting mb_muca_settings[];
extern const char *const mb_muca_changeable_settings[];

enum { MB_MUCA_WALKERS = 2048 }; /* for `walkers: auto` */

/* A setting that no config offers. If true, production is cudamuca's: a hundred blocks in time,
 * which join the iterations in the history, and are not analysed. */
#define MB_MUCA_BLOCKS "production_in_blocks"

typedef struct mb_muca_model mb_muca_model;

struct mb_muca_model {
    const json_t *problem;
    mb_state *state;
    const void *data;         /* the model's own */
    mb_spectrum spectrum;     /* `open` marks the reachable bins, and comes from g_malloc */
    double ln_states;         /* ln of the number of all states */
    double ln_ground_states;  /* ln g of bin 0; it normalises a window that holds this bin */
    double relaxation;        /* steps in which walkers forget their start, also in a window */
    bool relaxation_is_known; /* else it is a guess, and production must show τ */
    bool jagged;              /* ln g may jump from bin to bin, so a prior must not smooth it */
    mb_transition transition; /* optional */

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
};

/* The problem with `walkers`, `group_size` and `measure` as the method needs them. */
json_t *mb_muca_problem(const json_t *given, const json_t *settings, mb_error *error);

/* Takes over the model's `open`, also on failure. Its state must be that of `kept`. */
void *mb_muca_new(const mb_muca_model *model, const json_t *settings, mb_checkpoint *checkpoint,
                  mb_error *error);

bool mb_muca_start_from(void *method, const char *text, mb_error *error);
bool mb_muca_resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                    mb_error *error);
mb_segment mb_muca_next(void *method);
char *mb_muca_describe(const void *method, uint64_t left, double *fraction);
void mb_muca_analyse(const void *method, mb_findings *findings);
void mb_muca_free(void *method);

/* All members of an mb_simulation but `workload`, `problem` and `create`. */
#define MB_MUCA_MEMBERS                                                                      \
  .settings = mb_muca_settings, .changeable_settings = mb_muca_changeable_settings,          \
  .start_setting = "start_from", .start_from = mb_muca_start_from, .resume = mb_muca_resume, \
  .next = mb_muca_next, .describe = mb_muca_describe, .analyse = mb_muca_analyse,            \
  .destroy = mb_muca_free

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
