/* Canonical results from an estimate of the density of states, with jackknife errors. */
#ifndef MB_DENSITY_OF_STATES_DENSITY_H
#define MB_DENSITY_OF_STATES_DENSITY_H

#include "engine/simulate/findings.h"
#include "physics/density_of_states/spectrum.h"
#include "physics/statistics/jackknife.h"

/* The temperatures of the table `thermo`. An end that is `auto` is NaN. */
typedef struct {
    double min, max;
    size_t points;
} mb_beta_range;

/* For the table of a method whose struct has the member `mb_beta_range betas`. */
/* clang-format off */
#define MB_DENSITY_SETTINGS(type)                                                                  \
    {MB_SETTING_IN("beta_min", type, betas.min), MB_REAL, "auto", 0, 100, "auto",                  \
     .changeable = true,                                                                           \
     .help = "the first inverse temperature of thermo.csv; auto is 0.01, or beta_max / 100 "       \
             "if that is less"},                                                                   \
    {MB_SETTING_IN("beta_max", type, betas.max), MB_REAL, "auto", 0, 100, "auto",                  \
     .changeable = true,                                                                           \
     .help = "the last such value; auto is 1, or twice that of a Potts transition"},               \
    {MB_SETTING_IN("beta_points", type, betas.points), MB_INTEGER, "100", 1, 10000,                \
     .changeable = true, .help = "the number of rows of thermo.csv"}
/* clang-format on */

enum { MB_MOMENTS = 4 }; /* the number of samples, and the sums of |m|, m² and m⁴ */

/* What a model knows of its transition. All may be 0. */
typedef struct {
    double last_beta;        /* for `beta_max: auto`; if 0, that follows from ln g */
    unsigned ordered_phases; /* that coexist with one disordered phase; 0 if none do */
    double beta;             /* roughly where they do */
    double barrier;          /* at most ln(P_max / P_min), between their peaks */
} mb_transition;

#define MB_ISING_TRANSITION ((mb_transition){.last_beta = 1})

typedef struct {
    const mb_spectrum *spectrum;
    bool cut_below, cut_above; /* the window leaves out reachable bins there */
    mb_transition transition;
    mb_beta_range betas;

    mb_groups groups;
    /* A value per bin, normalised unless the window is cut below. NULL if the run has none. */
    mb_estimator *ln_g;
    const void *data;
    const double *moments; /* of the order parameter, [group][bin][moment]; may be NULL */
} mb_density;

/* beta_range.c */

/* Refuse temperatures that make no sense. */
bool mb_density_check(mb_beta_range betas, mb_transition transition, mb_error *error);

/* ln g from all groups. Release with g_free. */
double *mb_density_ln_g(const mb_density *density);

/* Whether P(E) has died out where the window cuts it off. */
bool mb_density_fits_window(const mb_density *density, const double *ln_g, double beta);

/* The temperatures of the table `thermo`, as doubles. An automatic end of their range moves in
 * until P(E) fits the window. `ln_g` may be NULL. */
GArray *mb_density_betas(const mb_density *density, const double *ln_g);

/* errors.c */

/* The root mean square of the errors of ln g; NaN if that is not yet determined. */
double mb_density_error(const mb_density *density);

/* Add the table `dos` and its summary. The findings fail if the error is above the target, which
 * may be NaN. Returns false, with empty rows of `thermo`, if ln g is not determined. */
bool mb_density_add_ln_g(const mb_density *density, double target_error, mb_findings *findings);

/* Add a table `thermo` whose rows have only this status. */
void mb_density_add_nothing(const mb_density *density, const char *status, mb_findings *findings);

/* Refuse groups of walkers that cannot give errors, or cannot meet the target. */
bool mb_density_check_groups(mb_groups groups, double target_error, mb_error *error);

/* samples.c */

/* Add the array `jackknife` with its factors and, if there are `moments`, their table. */
void mb_density_add_samples(const mb_density *density, mb_findings *findings);
void mb_density_drop_samples(mb_findings *findings);

/* Note the spectrum, the window and the transition, so that the files suffice for an analysis. */
void mb_density_note_model(const mb_density *density, mb_findings *findings);

/* density.c */

/* Add the tables `thermo` and `distributions`, and what mb_add_coexistence and samples.c add. Cells
 * that the window or the samples of the order parameter cannot fill stay empty, and the findings
 * fail. Without ln g there is only `thermo`, for mb_density_withhold to give its status. */
void mb_density_add_thermodynamics(const mb_density *density, mb_findings *findings);

/* Whether some row of `thermo` has too few samples of the order parameter. */
bool mb_density_lacks_samples(const mb_density *density);

/* Empty ln g and all that follows from it, and give each row of `thermo` this status. */
void mb_density_withhold(mb_findings *findings, const char *status);

/* Add P(E) at this β to the table `distributions`. */
void mb_density_add_distribution(const mb_density *density, double beta, mb_findings *findings);

/* For errors from few `groups`, which the method calls `what`: refuse a target that they cannot
 * meet, and say by how much they are widened. */
bool mb_density_check_target(double target_error, size_t groups, const char *what, mb_error *error);
void mb_density_note_widening(size_t groups, const char *what, const char *remedy,
                              mb_findings *findings);

#endif
