/* The density of states from walkers at fixed temperatures of both signs, which count the moves
 * that single flips would make. docs/ladder.md describes the method. A model's mb_simulation
 * supplies `fix` and `create`, with the help of mb_ladder_fix and mb_ladder_new. */
#ifndef MB_LADDER_LADDER_H
#define MB_LADDER_LADDER_H

#include "engine/simulate/simulation.h"
#include "physics/density_of_states/density.h"

typedef struct {
    double target_error;                 /* NaN for `none` */
    uint64_t thermalisation, production; /* each may be MB_AUTOMATIC */
    mb_beta_range betas;
} mb_ladder_values;

extern const mb_setting mb_ladder_settings[];
extern const mb_method mb_ladder_method;

/* What a run takes, roughly. It sets the default walkers, and the lengths that are tried first. */
typedef struct {
    uint64_t sites, step_flips; /* of one walker */
    double relaxation;          /* the steps in which the slowest rung forgets its start by 1/e */
    double unit_flips;          /* of all walkers, times the square of the RMS error of ln g */
    uint64_t filling_walkers;   /* that fill a large GPU */
} mb_ladder_scales;

typedef struct {
    const mb_problem *problem;
    mb_state *state;
    uint64_t group_size; /* the problem's */
    mb_ladder_scales scales;
    mb_spectrum spectrum; /* `open` marks the reachable bins, and comes from g_malloc */
    double ln_states;     /* ln of the number of all states */
    mb_transition transition;

    /* A bin that walkers seldom visit, counted from either end, and the share of them that is to
     * wait for it. Both may be 0. */
    double rare_bin, rare_share;

    /* On rung r, a move up by one bin has the Boltzmann factor r / (levels − r). */
    uint32_t levels;
    uint32_t *rungs;       /* of each walker: an MB_SUMMARY field of the state */
    const uint64_t *tally; /* [group][bin][move] */

    /* Put each walker in the ground state of its rung's sign. */
    void (*order_lattices)(const mb_problem *problem, mb_state *state);
    /* The tallied moments of the order parameter, [group][bin][moment]. Release with g_free. */
    double *(*moments)(const mb_problem *problem, const mb_state *state);
} mb_ladder_model;

/* Set `walkers` and `group_size`, which is a member of the problem's `values`. */
bool mb_ladder_fix(mb_problem *problem, const uint64_t *group_size, mb_ladder_scales scales,
                   const mb_ladder_values *settings, mb_error *error);

/* What `walkers: auto` gives. The target may be NaN. */
uint64_t mb_ladder_walkers(mb_ladder_scales scales, double target_error);

/* Takes over the model's `open`, also on failure. Its state must be that of `checkpoint`. */
void *mb_ladder_new(const mb_ladder_model *model, const mb_ladder_values *settings,
                    mb_checkpoint *checkpoint, mb_error *error);

#endif
