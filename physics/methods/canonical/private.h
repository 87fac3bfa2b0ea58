/* What the canonical method's files share. */
#ifndef MB_CANONICAL_PRIVATE_H
#define MB_CANONICAL_PRIVATE_H

#include "physics/methods/canonical/canonical.h"
#include "physics/statistics/binning.h"

enum {
    MB_TIMED_MOMENTS = 2,
    MB_SERIES = 2 * MB_TIMED_MOMENTS, /* each at the measurements, and then at single steps */
    MB_MANY_CHAINS = 16,              /* from here on, their spread alone gives the errors */
    MB_FIRST_MEASUREMENTS = 1024,     /* of an automatic production; powers of two fill the bins */
    MB_MAX_BLOCKS = 64,
    MB_MAX_OBSERVABLES = MB_MAX_MOMENTS + 1,
};

#define MB_OTHER_LADDER                                                                     \
  "simulation.betas" MB_CAUSE "a ladder can change only if it gains temperatures" MB_REMEDY \
  "Restore it, add the new ones to it, or start afresh in another folder"

/* Checkpoints store the values of these three enums. The model's own reasons to withhold a row are
 * numbered from MB_VERDICTS on. */
typedef enum {
    MB_UNJUDGED,
    MB_CHECKS_PASSED,
    MB_FROZEN,
    MB_NOT_THERMALISED,
    MB_UNRESOLVED,
    MB_SHORT_BLOCKS,
    MB_STARTS_DIFFER,
    MB_DRIFTING,
    MB_CHAINS_DIFFER,
    MB_ONE_PHASE,
    MB_PHASE_MISSED,
    MB_TRAPPED,
    MB_VERDICTS,
} mb_row_status;

/* Which chains give a row: all together, or those that stayed in one phase or in either. They are
 * bits. */
typedef enum { MB_ALL_CHAINS, MB_ORDERED_PHASE, MB_DISORDERED_PHASE, MB_BOTH_PHASES } mb_phases;

typedef enum { MB_IDLE, MB_SETTLING, MB_ADAPTING, MB_PILOT, MB_PRODUCTION } mb_activity;

/* An autocorrelation time, in steps. */
typedef struct {
    double value, error; /* NaN unless it was measured finely enough */
    double assumed_tau;  /* for the checks: `value`, or else what a coarser series allows */
    uint64_t resolved;   /* if not, `assumed_tau` is a lower bound */
} mb_time;

/* One temperature. Its measurements lie in blocks, which are merged in pairs when all are full. */
typedef struct {
    double beta;
    uint64_t thermalised; /* steps before the first measurement */
    uint64_t taken;       /* measurements of each chain */
    uint64_t used, block_length, lengths[MB_MAX_BLOCKS];
    uint64_t verdict, phases;
    uint64_t fluctuated; /* some chain's energy changed */
    mb_time times[MB_TIMED_MOMENTS];
} mb_row;

/* A *stage* is one temperature, or the whole ladder. A *pilot* is a series of measurements within
 * the thermalisation, made if production is too short to show whether the thermalisation was long
 * enough. */
typedef struct {
    uint64_t stage;   /* whose lattices the state holds */
    uint64_t elapsed; /* steps since they came to it */
    uint64_t activity;
    uint64_t done, length; /* of the activity: steps, or measurements in the rows */
    uint64_t spacing;      /* steps between two reads of the summary */
    uint64_t planned;      /* the steps of the segment under way */
    uint64_t coarse, fine; /* the lengths of the series: at `spacing`, and at single steps */
    uint64_t pilot_passed; /* boolean */
    uint64_t closed;       /* how often a stage has ended */
} mb_canonical_progress;

/* The two entries of mb_binning_add. */
typedef struct {
    double pending, squares;
} mb_bin;

/* One measurement of one chain, as series.npy has it. */
typedef struct {
    float energy, order;
} mb_series_point;

/* A row's series has the first of every `stride` among its last `offered` measurements. Those are
 * all of them, unless some were taken without a series. */
typedef struct {
    uint64_t offered, stride;
} mb_thinning;

typedef struct {
    mb_canonical_model model;
    const mb_canonical_values *settings;
    double *betas;
    bool *helpers;
    size_t temperatures, stages, at_once, observables;
    uint64_t interval, cap;
    uint64_t thermalisation, measurements; /* or MB_AUTOMATIC */
    size_t parts;                          /* in time, of each chain; it has twice as many blocks */

    mb_canonical_progress *progress;
    GArray *rows; /* of mb_row: by temperature, and then the results of earlier, shorter ladders */
    GArray *sums; /* by temperature, chain, block and moment */
    GArray *bins; /* of mb_bin, by level, rung, chain and series */

    GArray *thinning;     /* of mb_thinning, by row */
    GPtrArray *series;    /* by row, an array of mb_series_point by measurement and chain */
    uint64_t series_room; /* the measurements that each row may keep */
} mb_canonical;

static inline mb_row *mb_row_at(const mb_canonical *self, size_t temperature)
{
    return &g_array_index(self->rows, mb_row, temperature);
}

static inline size_t mb_row_sums(const mb_canonical *self)
{
    return self->model.chains * 2 * self->parts * self->model.moments;
}

static inline double *mb_block_sums(const mb_canonical *self, size_t temperature, size_t chain,
                                    size_t block)
{
    size_t cell = (temperature * self->model.chains + chain) * 2 * self->parts + block;
    return &g_array_index(self->sums, double, cell * self->model.moments);
}

static inline bool mb_by_chain(const mb_canonical *self)
{
    return self->model.chains >= (self->model.disordered ? 2 : MB_MANY_CHAINS);
}

/* samples.c. The first four are about the stage under way. */
void mb_samples_discard(const mb_canonical *self);
void mb_samples_begin_series(const mb_canonical *self);
void mb_samples_take(const mb_canonical *self, bool coarse, bool fine);
void mb_samples_read_times(const mb_canonical *self, size_t rung);

/* Take in the times from a series at `spacing`, and from one at single steps. */
void mb_row_note_time(mb_row *row, size_t moment, mb_tau coarse, uint64_t spacing, mb_tau fine);

/* The larger `assumed_tau` of the row's two timed moments. */
double mb_row_assumed_tau(const mb_row *row);

/* A chain's means over one of `parts` parts in time. Returns the number of its measurements. */
double mb_part_means(const mb_canonical *self, size_t temperature, size_t chain, size_t part,
                     size_t parts, double *means);

/* series.c. Divide the size limit among the rows that there now are, and thin them to fit. */
void mb_series_share_room(mb_canonical *self);
void mb_series_discard(const mb_canonical *self, size_t temperature);

/* Count a measurement. Returns a point to fill for each chain, or NULL if it is not kept. */
mb_series_point *mb_series_next(const mb_canonical *self, size_t temperature);

/* Take the series of the checkpoint's `stored` rows, which have moved to `places`, unless that is
 * NULL. Returns false if they do not fit the rows. */
bool mb_series_restore(mb_canonical *self, const mb_checkpoint *checkpoint, const size_t *places,
                       size_t stored);

/* Append the series of an earlier ladder's row. */
void mb_series_inherit(const mb_canonical *self, const mb_canonical *earlier, size_t temperature);

/* first_order.c. How the chains start at one temperature. */
typedef enum { MB_START_ORDERED, MB_START_RANDOM, MB_START_UNLIKE } mb_start_kind;
mb_start_kind mb_start_at(const mb_canonical *self, double beta);

/* Whether the user has asked for one branch of a first-order transition. */
bool mb_follows_branch(const mb_canonical *self);

/* The phase in which a chain stayed, or MB_ALL_CHAINS. */
mb_phases mb_phase_of(const mb_canonical *self, size_t temperature, size_t chain);

/* Whether a chain is among those that stayed in these phases. */
bool mb_chain_counts(const mb_canonical *self, size_t temperature, size_t chain, mb_phases phases);

/* The phases that give a row, or MB_ALL_CHAINS if too many chains passed between them. */
mb_phases mb_separate_phases(const mb_canonical *self, size_t temperature);

/* Whether all chains stayed in one phase, while the other has more weight than the errors allow
 * for. */
bool mb_misses_phase(const mb_canonical *self, size_t temperature);

/* The equilibrium means from those of the two phases. `perturbation` picks the best estimate (0),
 * or one of the MB_PERTURBATIONS ways in which they may be off. */
enum { MB_PERTURBATIONS = 2 };
void mb_mix_phases(const mb_canonical *self, double beta, const double *ordered,
                   const double *disordered, int perturbation, double *means);

/* How far visits to the rarer phase, which the run may have missed, would move the means. */
void mb_rare_phase(const mb_canonical *self, size_t temperature, const double *means,
                   double *shift);

/* estimate.c */
typedef struct {
    double values[MB_MAX_OBSERVABLES], errors[MB_MAX_OBSERVABLES];
    double slack[MB_TIMED_MOMENTS]; /* how far missed excitations would move these means */
    double expected;                /* excitations, if the lattices were otherwise frozen */
    double seen;                    /* as many as would give the energy's variance */
    double error_factor;            /* the model's, which `errors` include */
    bool in_domains;                /* a cold magnet lacks more order than its energy explains */
} mb_row_averages;

mb_row_averages mb_row_estimate(const mb_canonical *self, size_t temperature);

/* Append the row's jackknife samples: beta, sample, factor, and the observables. */
void mb_row_add_samples(const mb_canonical *self, size_t temperature, double error_factor,
                        mb_result_table *table);

/* diagnostics.c. Set the verdict of a row that has its phases and times. Its measurements are
 * `spacing` steps apart, and `thermalised` steps count as its thermalisation. */
void mb_row_judge(const mb_canonical *self, size_t temperature, uint64_t spacing,
                  uint64_t thermalised);

/* Whether the errors come from blocks in time, and `count` values over `steps` cannot fill them. */
bool mb_blocks_too_short(const mb_canonical *self, const mb_row *row, uint64_t count, double steps);

/* NULL for a row that has passed its checks, or has not been checked. */
const mb_withholding *mb_row_withholding(const mb_canonical *self, const mb_row *row);

/* schedule.c. Whether a stage needs more steps. */
bool mb_stage_needs_steps(const mb_canonical *self, size_t stage);

/* Whether a row's measurements will still change. */
bool mb_row_under_way(const mb_canonical *self, size_t temperature);

/* findings.c. The rows that thermo.csv has, in its order: an array of size_t. */
GArray *mb_published_rows(const mb_canonical *self);

/* Whether one of the run's own temperatures has values, or a final reason to have none. */
bool mb_row_has_result(const mb_canonical *self, size_t temperature);

/* The note on a row that these phases give; NULL for MB_ALL_CHAINS. */
const char *mb_phases_status(mb_phases phases);

/* migrate.c. Fill the arrays from those of format 1. */
bool mb_canonical_migrate(mb_canonical *self, const mb_checkpoint *checkpoint, mb_error *error);

#endif
