/* How far two runs of one model and size are apart. */
#ifndef MB_DATA_RUN_DIFFERENCES_H
#define MB_DATA_RUN_DIFFERENCES_H

#include "bench/report/data/stored_run.h"

typedef struct {
    const mb_stored_run *run;
    const char *observable; /* a column of its thermo.csv */
    double beta;
    mb_with_error found, reference;
    mb_with_error difference; /* found − reference, with their errors added in quadrature */
    double sigma;             /* its value over its error */
} mb_run_difference;

/* Each further run of an overlay against the first, as an array of mb_run_difference by run,
 * observable and rising β. They are compared at each β of either's thermo.csv where the other has a
 * row or a reweighted curve. What describes the sampling, such as τ, is not compared. */
GArray *mb_run_differences(const GPtrArray *overlay);

#endif
