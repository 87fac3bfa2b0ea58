/* The gate of --fail-slower. It passes only where run B shows that none of run A's winners is
 * missing, broken or slower. docs/retiming.md has its rules. */
#ifndef MB_DATA_GATE_H
#define MB_DATA_GATE_H

#include "bench/report/data/comparison.h"

/* From the mildest to the gravest. */
typedef enum { MB_PASSES, MB_CANNOT_TELL, MB_SLOWER, MB_MISSING, MB_BROKEN } mb_gate_outcome;

/* What became of one of A's winners. */
typedef struct {
    const mb_recorded_job *a, *b; /* `b` is NULL if B lacks the problem */
    mb_estimate typical, fastest; /* B's time over A's; NaN where it was not compared */
    mb_gate_outcome outcome;
    char *cause; /* with the remedy; NULL if the ratios say it all */
} mb_gate_finding;

/* An array of mb_gate_finding, for A's jobs that have a winner or are unfinished. `limit` is the
 * slow-down that is allowed, as a fraction. */
GArray *mb_gate_findings(const GPtrArray *a, const GArray *pairings, double limit);

const char *mb_gate_outcome_name(mb_gate_outcome outcome);

/* Whether all pass. If the gravest is MB_CANNOT_TELL, the fault is MB_UNDECIDED. */
bool mb_gate_passes(const GArray *findings, double limit, mb_error *error);

#endif
