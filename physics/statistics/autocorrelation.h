/* Measures the autocorrelation time of a problem's Markov chain, for the trade-off of a setting or
 * the time to an independent sample. */
#ifndef MB_STATISTICS_AUTOCORRELATION_H
#define MB_STATISTICS_AUTOCORRELATION_H

#include "physics/statistics/pilot_run.h"

/* A walker's observable, from MB_SUMMARY. */
typedef double mb_walker_observable(const mb_problem *problem, const mb_state *state,
                                    size_t walker);

/* A chain, and what is measured on it. */
typedef struct {
    mb_walker_observable *observable;
    uint64_t sweeps; /* in a step */
    mb_start *start; /* NULL for the typical state */
} mb_observed_chain;

#define MB_AUTOCORRELATION_TRADEOFF "autocorrelation time in sweeps"

/* The body of an mb_tradeoff's `measure`: the observable's integrated autocorrelation time, in
 * sweeps, from a run of pilot_run.h. */
bool mb_autocorrelation(mb_observed_chain chain, const mb_task *task, mb_tradeoff_value *found,
                        mb_error *error);

/* The body of an mb_solution_timer for MB_INDEPENDENT_SAMPLE: the work of 2τ measurements of the
 * energy, which are `interval` steps apart. */
bool mb_independent_sample(mb_observed_chain chain, uint64_t interval, const mb_task *task,
                           mb_solution *solution, mb_error *error);

#endif
