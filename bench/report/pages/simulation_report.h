/* The figures and the page of a simulation. */
#ifndef MB_PAGES_SIMULATION_REPORT_H
#define MB_PAGES_SIMULATION_REPORT_H

#include "engine/base/error.h"

/* From the files in `folder` alone, write tables/, figures/ and report.html into `out`. `columns`
 * is as for mb_figures_new, and `until` as for mb_figures_limit. */
bool mb_simulation_report(const char *folder, const char *out, int columns, double until,
                          mb_error *error);

#endif
