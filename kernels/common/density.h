/* Canonical results from an estimate of the density of states, with jackknife errors. */
#ifndef MB_DENSITY_H
#define MB_DENSITY_H

#include "engine/run/findings.h"
#include "kernels/common/jackknife.h"
#include "kernels/common/spectrum.h"

/* The temperatures of the table `thermo`, for a table of settings. */
/* clang-format off */
#define MB_DENSITY_SETTINGS                                                                       \
    {"beta_min", MB_REAL, "0.01", 0, 100, .help = "the first inverse temperature of thermo.csv"}, \
    {"beta_max", MB_REAL, "auto", 0, 100, "auto",                                                 \
     .help = "its last; auto is 1, or twice that of a Potts model's transition"},                 \
    {"beta_points", MB_INTEGER, "100", 1, 10000, .help = "its number of rows"}
/* clang-format on */

enum { MB_MOMENTS = 4 }; /* the number of samples, and the sums of |m|, m² and m⁴ */

/* What a model knows of its transition. All may be 0. */
typedef struct {
    double beta;             /* roughly; `beta_max: auto` is twice this, or else 1 */
    unsigned ordered_phases; /* that coexist with one disordered phase; 0 if none do */
} mb_transition;

typedef struct {
    const mb_spectrum *spectrum;
    bool cut_below, cut_above; /* the window leaves out reachable bins there */
    mb_transition transition;
    const json_t *settings;

    mb_groups groups;
    mb_estimator *ln_g; /* a value per bin, normalised unless the window is cut below */
    const void *data;
    const double *moments; /* of the order parameter, [group][bin][moment]; may be NULL */
} mb_density;

/* Refuse temperatures that make no sense. The error starts with the key and a colon. */
bool mb_density_check(const json_t *settings, mb_transition transition, mb_error *error);

/* Add the tables `thermo` and `distributions`, and what mb_add_coexistence adds. */
void mb_density_add_thermodynamics(const mb_density *density, mb_findings *findings);

/* Whether P(E) has died out where the window cuts it off. */
bool mb_density_fits_window(const mb_density *density, double beta);

/* Add P(E) at this β to the table `distributions`. */
void mb_density_add_distribution(const mb_density *density, double beta, mb_findings *findings);

#endif
