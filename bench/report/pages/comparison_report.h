/* The comparison of two runs, as `compare` and `retime` print it, and their gate. */
#ifndef MB_PAGES_COMPARISON_REPORT_H
#define MB_PAGES_COMPARISON_REPORT_H

#include "bench/report/data/results.h"

typedef struct {
    const mb_results *results;
    const GPtrArray *jobs; /* those of them that count; not empty */
} mb_compared_run;

/* Both are fractions, or NaN: then there is no gate, and the noise is estimated. */
typedef struct {
    double limit, noise;
} mb_thresholds;

/* From the texts of --fail-slower and --noise, which may be NULL. */
bool mb_thresholds_read(const char *limit, const char *noise, mb_thresholds *thresholds,
                        mb_error *error);

/* Print the comparison, write its tables into the folder `out` unless that is NULL, and apply the
 * gate. */
bool mb_compare_runs(const mb_compared_run *a, const mb_compared_run *b, mb_thresholds thresholds,
                     const char *out, mb_error *error);

#endif
