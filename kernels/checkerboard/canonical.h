/* The canonical simulation of the checkerboard family: at each temperature, thermalise, and then
 * measure at fixed intervals. It gives averages with jackknife errors, and autocorrelation times.
 *
 * A *chain* is what is measured apart: a walker, or a sample of the disorder. A *moment* is a
 * number that one measurement of one chain gives, such as e or m⁴. */
#ifndef MB_CANONICAL_H
#define MB_CANONICAL_H

#include "engine/run/simulation.h"

enum { MB_MAX_MOMENTS = 12, MB_MAX_TEMPERATURES = 1024 };

/* For the workload's table. The method reads MB_SUMMARY whenever the state's step is a multiple of
 * this, so a launch should measure at those steps too: then what is timed is what runs. */
#define MB_MEASURE_EVERY_SETTING                                                    \
  {                                                                                 \
    "measure_every", MB_INTEGER, "10", 1, 1e6, .help = "steps between measurements" \
  }

#define MB_CANONICAL_STEPS                                                            \
  {"thermalisation",                                                                  \
   MB_INTEGER,                                                                        \
   "1000",                                                                            \
   0,                                                                                 \
   1e12,                                                                              \
   .help = "steps before measuring, at each temperature"},                            \
  {                                                                                   \
    "measurements", MB_INTEGER, "1000", 2, 1e12, .help = "per walker and temperature" \
  }

/* For the table of a simulation with a ladder. */
#define MB_CANONICAL_LENGTHS                                                                   \
  MB_CANONICAL_STEPS,                                                                          \
      {"start", MB_CHOICE, "random", .words = "random ordered", .help = "the first lattices"}, \
      MB_RUN_SETTINGS

/* For the table of one without; and that table, if the model adds nothing. */
#define MB_CANONICAL_SETTINGS                                                                   \
  {"betas",                                                                                     \
   MB_REAL,                                                                                     \
   "",                                                                                          \
   0,                                                                                           \
   100,                                                                                         \
   .list = true,                                                                                \
   .help = "inverse temperatures, in the order in which they run; by default `problem.beta`"},  \
      MB_CANONICAL_STEPS,                                                                       \
      {"start", MB_CHOICE, "ordered", .words = "ordered random", .help = "the first lattices"}, \
      {"restart", MB_BOOLEAN, "true",                                                           \
       .help = "start anew at each temperature, rather than go on from the one before"},        \
      MB_RUN_SETTINGS
extern const mb_setting mb_canonical_settings[];

typedef struct mb_canonical_model mb_canonical_model;

struct mb_canonical_model {
    const json_t *problem;
    mb_state *state;       /* the checkpoint's */
    const void *data;      /* the model's own; borrowed */
    const char *algorithm; /* for the report's paragraph; NULL means "checkerboard sweeps" */
    unsigned dimensions;
    uint64_t sites;
    size_t chains;
    size_t related;  /* runs of this many chains share random numbers; 0 if none do */
    bool disordered; /* chains are different samples, so their spread is the error */

    /* With parallel tempering, the inverse temperatures that all run at once. Otherwise NULL, and
     * those of the settings run one after another. The method copies them. */
    const double *ladder;
    size_t rungs;
    /* By rung, whether it only serves the tempering, and so gets no row. Such rungs may lie
     * anywhere, also between two that were asked for. Borrowed; NULL if there are none. */
    const bool *helper_rungs;

    /* Moment 0 is the energy per site and moment 1 the order parameter, which must not be negative.
     * Their autocorrelation times are found. */
    size_t moments;
    const char *observables; /* at most MB_MAX_MOMENTS names, separated by commas */

    /* Make the lattices and their summary anew, as a function of the state's step. */
    void (*start)(const mb_canonical_model *model, bool ordered);

    /* Change the shared fields. Not called with a ladder. */
    void (*set_beta)(const mb_canonical_model *model, double beta);

    /* Change the shared fields while thermalising, which then takes `rounds` intervals between
     * measurements. It is called before the first of these, and after each with its MB_SUMMARY, so
     * `round` runs from 0 to `rounds`. May be NULL. */
    void (*adapt)(const mb_canonical_model *model, uint64_t round, uint64_t rounds);

    /* One chain's moments, from MB_SUMMARY. `rung` is 0 without a ladder. */
    void (*measure)(const mb_canonical_model *model, size_t chain, size_t rung, double *moments);

    /* The observables, from the means of the moments. */
    void (*derive)(const mb_canonical_model *model, double beta, const double *means,
                   double *observables);

    /* Add the model's own findings and warnings to the method's. The state's tallies cover the
     * measurements at the last temperature, without its thermalisation. May be NULL. */
    void (*conclude)(const mb_canonical_model *model, mb_findings *findings);
};

/* The moments e, |m|, e², m² and m⁴ of a magnet, and what they give. */
enum { MB_MAGNET_MOMENTS = 5 };
#define MB_MAGNET_OBSERVABLES "energy,specific_heat,abs_m,susceptibility,binder"
void mb_magnet_moments(double energy, double order, double *moments);
void mb_magnet_derive(const mb_canonical_model *model, double beta, const double *means,
                      double *observables);

/* A magnet with a chain for each walker. It still needs `start`, `set_beta` and `measure`. */
mb_canonical_model mb_magnet_model(const json_t *problem, mb_state *state, unsigned dimensions,
                                   uint64_t sites);

/* Members of mb_simulation. `problem` turns `walkers: auto` into a count that depends on the
 * lattice's `sites` alone. `new` copies the model. `analyse` writes the table `thermo`: beta,
 * temperature, each observable, and tau_energy and tau_order in steps, each with a <name>_error. */
json_t *mb_canonical_problem(const json_t *given, const json_t *settings, uint64_t sites,
                             mb_error *error);
void *mb_canonical_new(const mb_canonical_model *model, const json_t *settings, mb_checkpoint *kept,
                       mb_error *error);
mb_stretch mb_canonical_next(void *method);
char *mb_canonical_describe(const void *method, uint64_t left, double *fraction);
void mb_canonical_analyse(const void *method, mb_findings *findings);
void mb_canonical_free(void *method);

#define MB_CANONICAL_MEMBERS                                                                     \
  .next = mb_canonical_next, .describe = mb_canonical_describe, .analyse = mb_canonical_analyse, \
  .destroy = mb_canonical_free

/* The method's copy of the model. */
const mb_canonical_model *mb_canonical_model_of(const void *method);

#endif
