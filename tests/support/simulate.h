/* Simulations in the test's own process, on a starting variant, with nothing tuned. */
#ifndef MB_SUPPORT_SIMULATE_H
#define MB_SUPPORT_SIMULATE_H

#include "engine/simulate/run.h"

/* A run from two objects in JSON, such as "{'L': 8}", in which single quotes stand for double ones.
 * What they leave out has its default. */
mb_run *mb_test_run_of(const mb_workload *workload, const char *problem, const char *settings);

/* The same for muca-ising2d. */
mb_run *mb_test_run(const char *problem, const char *settings);

/* The first starting variant that suits the device and the run: a new reference. */
json_t *mb_test_starting_knobs(const mb_run *run);

/* An instance of that variant. Programs are built once and kept. */
mb_instance *mb_test_instance(const mb_run *run);

/* Run to the end, and compare a density of states with the exact one. */
mb_findings *mb_test_finish(mb_run *run);

/* The findings of a whole run, made as by mb_test_run_of. */
mb_findings *mb_test_simulate(const mb_workload *workload, const char *problem,
                              const char *settings);

/* The status of a row of the table `thermo`. */
const char *mb_test_status(const mb_findings *findings, size_t row);

/* The value in the named column of a table's row. An error is the next. */
const double *mb_test_cell(const mb_findings *findings, const char *table, size_t row,
                           const char *column);

/* The value in the table `thermo`. */
double mb_test_thermo(const mb_findings *findings, size_t row, const char *column);

/* Fail unless that value is within four errors of `expected`, whose own `uncertainty` counts too,
 * and its error is small enough for this to mean something. */
void mb_test_within_errors(const mb_findings *findings, size_t row, const char *column,
                           double expected, double uncertainty, double largest_error);

/* The mean over the rows of ((value − exact) / error)², where `table` is "dos" or "thermo", and the
 * error is in the column after the value's. */
double mb_test_chi_square(const mb_findings *findings, const char *table, const char *column);

/* Fail unless a flat-histogram run has failed, and gives this status in place of all its results.
 */
void mb_test_withheld(const mb_findings *findings, const char *status);

#endif
