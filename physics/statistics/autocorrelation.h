/* Measures the autocorrelation time of a problem's Markov chain, for the trade-off of a setting or
 * the time to an independent sample. */
#ifndef MB_STATISTICS_AUTOCORRELATION_H
#define MB_STATISTICS_AUTOCORRELATION_H

#include "engine/workload/workload.h"

/* A walker's observable, from MB_SUMMARY. */
typedef double mb_observable(const json_t *problem, const mb_state *state, size_t walker);

#define MB_AUTOCORRELATION_TRADEOFF "autocorrelation time in sweeps"

/* The body of an mb_tradeoff's `measure`: the observable's integrated autocorrelation time, in
 * sweeps (a step holds the problem's `hits`, if it has that setting), from a run of pilot_run.h. */
bool mb_autocorrelation(mb_observable *observable, const mb_workload *workload, mb_queue *queue,
                        const json_t *problem, const json_t *knobs, double seconds, double *value,
                        double *uncertainty, mb_error *error);

/* The body of an mb_solution_timer for MB_INDEPENDENT_SAMPLE: the work of 2τ measurements of the
 * energy, which are `measure_every` steps apart. */
bool mb_independent_sample(mb_observable *energy, const mb_solution_task *task,
                           mb_solution *solution, mb_error *error);

#endif
