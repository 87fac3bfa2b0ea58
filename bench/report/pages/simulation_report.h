/* The summary, the figures and the page of a simulation, as its method describes them. */
#ifndef MB_PAGES_SIMULATION_REPORT_H
#define MB_PAGES_SIMULATION_REPORT_H

#include "engine/simulate/simulation.h"

/* Print the record's main numbers and, if the method asks, the observables at each temperature. */
void mb_simulation_print(const mb_method_report *method, const json_t *record,
                         const mb_findings *findings);

/* From the files in `folder` alone, write tables/, figures/ and report.html into `out`. `columns`
 * is as for mb_figures_new, and `until` as for mb_figures_limit. */
bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error);

#endif
