/* Wang-Landau sampling in overlapping energy windows: the schedule of ln f, the merging of the
 * walkers' tables, and the analysis. kernels/wang-landau/README.md describes the method. */
#ifndef MB_WANG_LANDAU_WANG_LANDAU_H
#define MB_WANG_LANDAU_WANG_LANDAU_H

#include "engine/simulate/simulation.h"
#include "physics/density_of_states/density.h"
#include "physics/methods/wang-landau/logarithm.h"

/* The finest unit of ln g. */
#define MB_WL_UNIT (G_LN2 / (1 << MB_LOG_BITS))

/* `count` windows of `width` bins each cover all `bins`. Walker w has window w mod `count`. */
typedef struct {
    size_t bins, width, count;
} mb_windows;

/* Windows of at most `width` bins, of which neighbours share at least the fraction `overlap`. */
mb_windows mb_windows_cover(size_t bins, size_t width, double overlap);

/* A window's first bin. Its bins are its *places*, counted from there. */
size_t mb_window_start(mb_windows windows, size_t window);

/* What all walkers share. Tables and `increment`, which is ln f, are in units of 2^shift times
 * MB_WL_UNIT. */
typedef struct {
    uint32_t seed, increment, shift;
} mb_wl_rule;

/* What the method sees of a problem and its state. */
typedef struct {
    size_t L;
    mb_windows windows;
    mb_wl_rule *rule;
    uint32_t *ln_g; /* [walker][place], modulo 2³² */
} mb_wl_view;

/* What the method needs to know of a model. */
typedef struct {
    mb_transition transition;
    double ln_states_per_site;
    mb_windows (*windows)(const mb_problem *problem);
    mb_spectrum (*spectrum)(const mb_problem *problem); /* the caller releases its `open` */
    mb_wl_view (*view)(const mb_problem *problem, const mb_state *state);

    /* Seed a blank state, and put each of its first `count` walkers at a random energy of its
     * window. */
    void (*start)(const mb_problem *problem, mb_state *state, uint64_t count);
} mb_wl_model;

/* The method's settings. A real that is `auto` or `none` is NaN. */
typedef struct {
    enum { MB_INVERSE_TIME, MB_HALVING } schedule;
    double flatness, final_ln_f, target_error;
    size_t runs;
    uint64_t max_steps; /* 0 for `auto` */
    mb_beta_range betas;
} mb_wl_values;

/* The number of teams, which is runs times windows, and the walkers that `auto` gives them. */
uint64_t mb_wl_teams(const mb_problem *problem, const mb_wl_values *settings);
uint64_t mb_wl_usual_walkers(uint64_t teams);

/* The members of an mb_simulation, whose `model` is an mb_wl_model. */
#define MB_WL_MEMBERS                                                                         \
  .method = &mb_wl_method, .settings = mb_wl_settings, .settings_size = sizeof(mb_wl_values), \
  .fix = mb_wl_fix, .create = mb_wl_new
extern const mb_method mb_wl_method;
extern const mb_setting mb_wl_settings[];
bool mb_wl_fix(mb_problem *problem, const void *values, mb_error *error);
void *mb_wl_new(const mb_problem *problem, const void *values, mb_checkpoint *checkpoint,
                mb_error *error);

/* Add the table `accuracy`: the RMS error of each estimate on the way and, if mb_exact_compare has
 * added the exact ln g, its RMS deviation from that. */
void mb_wang_landau_accuracy(mb_findings *findings);

#endif
