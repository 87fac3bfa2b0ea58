/* Everything that is made from the journals of tuning runs: tables, figures and a page. */
#ifndef MB_PAGES_TUNING_REPORT_H
#define MB_PAGES_TUNING_REPORT_H

#include "bench/report/data/suite.h"

/* From the journal in `folder`, write measurements.csv, best.csv, tables/, figures/ and the reports
 * beside it, and print the winners to standard output. An interrupted run is reported as far as it
 * got. Missing figures are a notice on standard error, not a failure. */
bool mb_report_run(const char *folder, mb_error *error);

/* The same for any results, into `folder`. Unless that holds their run, it gets a copy of them in
 * merged.json. `columns` is as for mb_figures_new, and `scoring` may be NULL. */
bool mb_report(const mb_results *results, const char *folder, int columns,
               const mb_score_options *scoring, mb_error *error);

#endif
