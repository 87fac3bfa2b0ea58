/* The analysis and the page of several simulations of one model. */
#ifndef MB_PAGES_STUDY_REPORT_H
#define MB_PAGES_STUDY_REPORT_H

#include "engine/base/error.h"

typedef struct {
    int columns;      /* as for mb_figures_new */
    double until;     /* as for mb_figures_limit */
    bool tables_only; /* write the CSV files, but no figures and no page */
} mb_study_report_options;

/* From the files in the simulation folders alone, write the analysis into `out`, and print its
 * fits. `folders` ends with NULL, and each may be LABEL=DIR. */
bool mb_study_report(const char *const *folders, const char *out, mb_study_report_options options,
                     mb_error *error);

#endif
