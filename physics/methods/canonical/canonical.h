/* The canonical method: at each temperature, thermalise, and then measure at fixed intervals, for
 * as long as it takes. It gives averages with jackknife errors and autocorrelation times, or says
 * why it cannot. docs/canonical.md has the rules.
 *
 * A *chain* is what is measured separately: a walker, or a sample of the disorder. A *moment* is a
 * number that one measurement of one chain gives, such as e or m⁴. */
#ifndef MB_CANONICAL_CANONICAL_H
#define MB_CANONICAL_CANONICAL_H

#include "engine/simulate/simulation.h"
#include "physics/exact/baxter.h"

enum { MB_MAX_MOMENTS = 16, MB_MAX_TEMPERATURES = 1024, MB_SERIES_MIB = 64 };

/* For the workload's table of settings. The method reads MB_SUMMARY whenever the state's step is a
 * multiple of this, so a launch should measure at those steps too: then what is timed is what runs.
 * For short periods it also reads after other steps. */
#define MB_MEASURE_EVERY_SETTING(type)                         \
  {                                                            \
    MB_SETTING(type, measure_every), MB_INTEGER, "10", 1, 1e6, \
        .help = "steps between measurements"                   \
  }

/* The method's settings. A simulation that has more puts this struct first in its own. */
typedef struct {
    mb_reals betas;
    uint64_t thermalisation, measurements, max_steps; /* each may be MB_AUTOMATIC */
    double series_mib;                                /* NaN stands for MB_SERIES_MIB */
    uint64_t series_every;
    enum { MB_BOTH_STARTS, MB_ORDERED_START, MB_RANDOM_START } start;
    bool restart;
    bool ordered_ladder; /* a ladder has this in place of those two */
} mb_canonical_values;

/* clang-format off */
#define MB_CANONICAL_STEPS                                                                         \
    {MB_SETTING(mb_canonical_values, thermalisation), MB_INTEGER, "auto", 0, 1e12,                 \
     MB_OR_AUTOMATIC, .changeable = true,                                                          \
     .help = "steps before measuring, at each temperature; `auto` is as many as it takes"},        \
    {MB_SETTING(mb_canonical_values, measurements), MB_INTEGER, "auto", 2, 1e12,                   \
     MB_OR_AUTOMATIC, .changeable = true,                                                          \
     .help = "measurements per walker and temperature; `auto` is 1024, or more if needed"},        \
    {MB_SETTING(mb_canonical_values, max_steps), MB_INTEGER, "auto", 1, 1e15,                      \
     MB_OR_AUTOMATIC, .changeable = true,                                                          \
     .help = "the cap on automatic lengths, in steps at each temperature"},                        \
    {MB_SETTING(mb_canonical_values, series_mib), MB_REAL, "auto", 0, 1024, "auto",                \
     .changeable = true,                                                                           \
     .help = "the most MiB in `series.npy`, which is thinned to fit; `auto` is 64, 0 is none"},    \
    {MB_SETTING(mb_canonical_values, series_every), MB_INTEGER, "auto", 1, 1e9, "auto",            \
     .as_word = 1, .changeable = true,                                                             \
     .help = "keep one in so many measurements in `series.npy`; `auto` is all that fit"}

/* The settings of a simulation with a ladder of temperatures, for parallel tempering. */
#define MB_CANONICAL_LENGTHS                                                                       \
    MB_CANONICAL_STEPS,                                                                            \
    {MB_SETTING_IN("start", mb_canonical_values, ordered_ladder), MB_CHOICE, "random",             \
     .words = "random ordered", .help = "the starting lattices"},                                  \
    MB_RUN_SETTINGS

/* The settings of one without a ladder. mb_canonical_settings has just these. */
#define MB_CANONICAL_SETTINGS                                                                      \
    {MB_SETTING(mb_canonical_values, betas), MB_REAL, "", 0, 100, .list = true,                    \
     .changeable = true,                                                                           \
     .help = "inverse temperatures, in the order in which they run; by default `problem.beta`"},   \
    MB_CANONICAL_STEPS,                                                                            \
    {MB_SETTING(mb_canonical_values, start), MB_CHOICE, "auto", .words = "auto ordered random",    \
     .help = "the starting lattices; `auto` uses both kinds, and compares them"},                  \
    {MB_SETTING(mb_canonical_values, restart), MB_BOOLEAN, "true",                                 \
     .help = "start anew at each temperature, rather than continue from the one before"},          \
    MB_RUN_SETTINGS
/* clang-format on */
extern const mb_setting mb_canonical_settings[];

/* A reason to withhold a row. */
typedef struct {
    const char *status; /* a few words, without commas */
    const char *remedy; /* a sentence without its full stop. May be NULL if a longer run helps */
    bool longer_helps;
} mb_withholding;

/* The lowest excitation of a frozen lattice. Every error allows for three that the run may have
 * missed. */
typedef struct {
    double change[MB_MAX_MOMENTS]; /* of each moment */
    double lifetime;               /* in steps */
    double weight;                 /* of all such states, over the ground state's; 0 if not known */
} mb_excitation;

typedef struct mb_canonical_model mb_canonical_model;

struct mb_canonical_model {
    const mb_problem *problem;
    mb_state *state;       /* the checkpoint's */
    const void *data;      /* the model's own; borrowed */
    const char *algorithm; /* for the report's paragraph; NULL means "checkerboard sweeps" */
    double beta;           /* the problem's, whose setting is `changeable`; unused with a ladder */
    uint64_t measure_every;
    unsigned dimensions;
    uint64_t sites;
    size_t chains;
    size_t related;        /* sets of this many chains share random numbers; 0 if none do */
    bool disordered;       /* chains are different samples, so their spread is the error */
    bool magnet;           /* its moments begin with those of mb_magnet_moments */
    const char *ok_status; /* of a row that has values; NULL means MB_ROW_OK */

    /* Above this β a random start may be trapped, so all chains start ordered. 0 if it never is. */
    double coldest_quench;

    /* A first-order transition, if its barrier shows on this lattice. Otherwise zeroed. */
    mb_potts_transition transition;

    /* With parallel tempering, the inverse temperatures that all run at once. Otherwise NULL, and
     * those of the settings run one after another. The method copies them. */
    const double *ladder;
    size_t rungs;
    /* By rung, whether it only serves the tempering, and so gets no row. Such rungs may lie
     * anywhere, also between two that were asked for. Copied; NULL if there are none. */
    const bool *helper_rungs;

    /* Moment 0 is the energy per site and moment 1 the order parameter, which must not be negative.
     * Their autocorrelation times are found. */
    size_t moments;
    const char *observables; /* at most MB_MAX_MOMENTS names, separated by commas */

    /* Make the lattices and their summary anew, as a function of the state's step. Without a
     * ladder, the model may be a copy whose state is a view of some of the walkers. */
    void (*start)(const mb_canonical_model *model, bool ordered);

    /* Change the shared fields. Not called with a ladder. */
    void (*set_beta)(const mb_canonical_model *model, double beta);

    /* Bring the shared fields of a format-1 checkpoint up to date. With a ladder, `beta` is its
     * first. May be NULL. */
    void (*migrate_shared)(const mb_canonical_model *model, double beta);

    /* Change the shared fields in the first part of a thermalisation, which is cut into `rounds`
     * segments. It is called before the first of these, and after each with its MB_SUMMARY, so
     * `round` runs from 0 to `rounds`. May be NULL. */
    void (*adapt)(const mb_canonical_model *model, uint64_t round, uint64_t rounds);

    /* One chain's moments, from MB_SUMMARY. `rung` is 0 without a ladder. */
    void (*measure)(const mb_canonical_model *model, size_t chain, size_t rung, double *moments);

    /* Called when all chains have been measured at a rung that has a row. `number` counts its
     * measurements from 0, and starts again when they are discarded. May be NULL. */
    void (*measured)(const mb_canonical_model *model, size_t rung, uint64_t number);

    /* The observables, from the means of the moments. */
    void (*derive)(const mb_canonical_model *model, double beta, const double *means,
                   double *observables);

    /* NULL for continuous spins. */
    void (*excitation)(const mb_canonical_model *model, double beta, const double *means,
                       mb_excitation *excitation);

    /* The model's own reasons to withhold a row, and the one that applies, or NULL. It is asked at
     * the end of each series of measurements, with the state's MB_SUMMARY and the series' tallies.
     * A reason that a longer run cannot remove comes before the method's own, and any other after
     * them. Checkpoints store the index. Both may be NULL. */
    const mb_withholding *reasons;
    size_t reason_count;
    const mb_withholding *(*reason_to_withhold)(const mb_canonical_model *model, double beta,
                                                const double *observables, const double *errors);

    /* By how much all errors of a row must grow to cover a bias of the model's. May be NULL. */
    double (*error_factor)(const mb_canonical_model *model, double beta, const double *observables,
                           const double *errors);

    /* Add the model's own findings to the method's. The state's tallies cover the last series of
     * measurements. May be NULL. */
    void (*conclude)(const mb_canonical_model *model, mb_findings *findings);
};

/* The moments e, |m|, e², m² and m⁴ of a magnet, and what they give. */
enum { MB_MAGNET_MOMENTS = 5 };
#define MB_MAGNET_OBSERVABLES "energy,specific_heat,abs_m,susceptibility,binder"
void mb_magnet_moments(double energy, double order, double *moments);
void mb_magnet_derive(const mb_canonical_model *model, double beta, const double *means,
                      double *observables);

/* A magnet with a chain for each walker. It still needs `beta`, `measure_every`, `start`,
 * `set_beta` and `measure`. */
mb_canonical_model mb_magnet_model(const mb_problem *problem, mb_state *state, unsigned dimensions,
                                   uint64_t sites);

/* Its `analyse` writes the table `thermo`: beta, temperature, each observable, tau_energy and
 * tau_order in steps and a magnet's susceptibility_hot, each with a <name>_error, and then the
 * lengths and the status. The table `jackknife` has the samples behind the errors. */
extern const mb_method mb_canonical_method;

/* Its members, for a simulation that adds to them. */
bool mb_canonical_resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                         mb_error *error);
mb_segment mb_canonical_next(void *method);
char *mb_canonical_describe(const void *method, uint64_t left, double *fraction);
size_t mb_canonical_rows_done(const void *method);
mb_stage mb_canonical_stage(const void *method);
void mb_canonical_analyse(const void *method, mb_findings *findings);
void mb_canonical_add_series(const void *method, mb_findings *findings);
void mb_canonical_free(void *method);
extern const mb_method_report mb_canonical_report;
#define MB_CANONICAL_MEMBERS                                                                   \
  .resume = mb_canonical_resume, .next = mb_canonical_next, .describe = mb_canonical_describe, \
  .rows_done = mb_canonical_rows_done, .analyse = mb_canonical_analyse,                        \
  .add_measurements = mb_canonical_add_series, .destroy = mb_canonical_free,                   \
  .report = &mb_canonical_report, .stage = mb_canonical_stage

/* For its `inherit`: takes the results of a shorter ladder. */
void mb_canonical_inherit(void *method, const void *earlier);

/* For a simulation's `fix`: turns `walkers: auto` into a count that depends on the lattice's
 * `sites` alone. */
bool mb_canonical_fix(mb_problem *problem, const mb_canonical_values *settings, uint64_t sites,
                      mb_error *error);

/* For its `create`. It copies the model. */
void *mb_canonical_new(const mb_canonical_model *model, const mb_canonical_values *settings,
                       mb_checkpoint *checkpoint, mb_error *error);

/* The method's copy of the model. */
const mb_canonical_model *mb_canonical_model_of(const void *method);

/* A row of `thermo` that has values. Those of earlier ladders have the indices from `rungs` on. */
typedef struct {
    size_t index;
    double beta;
    uint64_t measurements;
} mb_passed_row;

/* These take the method's copy of the model. The first gives an array of mb_passed_row, in the
 * order of `thermo`, and the second one chain's means of the moments in the row with such an index.
 * The third gives the parts in time into which the jackknife cuts each chain: a power of two. */
GArray *mb_canonical_passed_rows(const mb_canonical_model *model);
void mb_canonical_chain_means(const mb_canonical_model *model, size_t row, size_t chain,
                              double *means);
size_t mb_canonical_time_parts(const mb_canonical_model *model);

#endif
