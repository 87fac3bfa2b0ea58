/* Wang-Landau sampling in overlapping energy windows: the schedule of ln f, the merging of the
 * walkers' tables, and the analysis. kernels/wang-landau/README.md describes the method. A model's
 * mb_simulation forwards to these functions. */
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

/* A state's fields, by name. */
typedef struct {
    size_t L, words; /* of a lattice */
    mb_windows windows;
    mb_wl_rule *rule;
    uint32_t *spins;
    uint32_t *place;    /* of each walker; it must match the spins */
    uint32_t *ln_g;     /* [walker][place], modulo 2³² */
    uint64_t *deposits; /* what all tables together have gained */
} mb_wl_view;

/* What the method needs to know of a model. */
typedef struct {
    mb_transition transition;
    double ln_states_per_site;
    mb_windows (*windows)(const json_t *problem);
    mb_spectrum (*spectrum)(const json_t *problem); /* the caller releases its `open` */
    mb_state *(*state_new)(const json_t *problem, mb_error *error);
    mb_wl_view (*view)(const json_t *problem, const mb_state *state);

    /* Put each of the first `count` walkers at a random energy of its window. */
    void (*spread)(const json_t *problem, mb_state *state, uint64_t count);
} mb_wl_model;

/* The number of teams, which is runs times windows, and the walkers that `auto` gives them. */
uint64_t mb_wl_teams(const mb_wl_model *model, const json_t *problem, const json_t *settings);
uint64_t mb_wl_usual_walkers(uint64_t teams);

/* The members of mb_simulation of the same names. The model is borrowed. */
extern const mb_setting mb_wl_settings[];
extern const char *const mb_wl_changeable_settings[];
json_t *mb_wl_problem(const mb_wl_model *model, const json_t *given, const json_t *settings,
                      mb_error *error);
void *mb_wl_new(const mb_wl_model *model, const json_t *problem, const json_t *settings,
                mb_checkpoint *checkpoint, mb_error *error);
bool mb_wl_resume(void *method, const mb_checkpoint *checkpoint, mb_segment *under_way,
                  mb_error *error);
mb_segment mb_wl_next(void *method);
char *mb_wl_describe(const void *method, uint64_t left, double *fraction);
void mb_wl_analyse(const void *method, mb_findings *findings);
void mb_wl_free(void *method);

/* Add the table `accuracy`: the RMS error of each estimate on the way and, if mb_exact_compare has
 * added the exact ln g, its RMS deviation from that. */
void mb_wang_landau_accuracy(mb_findings *findings);

#endif
