/* The summary, the figures and the page of a simulation, as its method describes them. */
#ifndef MB_PAGES_SIMULATION_REPORT_H
#define MB_PAGES_SIMULATION_REPORT_H

#include "bench/report/data/stored_run.h"
#include "engine/simulate/simulation.h"

/* Print the run's physical results, and then its lengths, checks and times. */
void mb_simulation_print(const mb_method_report *method, const json_t *record,
                         const mb_findings *findings);

/* How a run's results were found, or NULL if it did not get that far. Release with g_free. */
char *mb_simulation_method(const mb_stored_run *run);

/* How its reweighted curves are found. */
const char *mb_reweighting_method(const mb_stored_run *run);

/* From the files in `folder` alone, write the reweighted curves, tables/, figures/ and the page
 * into `out`. `columns` is as for mb_figures_new, and `until` as for mb_figures_limit. */
bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error);

#endif
