/* Results in the formats of other tools. Each has one entry per variant, at the walker count at
 * which variants were ranked. Launches differ in length, so times are in milliseconds per million
 * units of work, which is the same number as nanoseconds per unit. */
#ifndef MB_EXPORT_OTHER_TUNERS_H
#define MB_EXPORT_OTHER_TUNERS_H

#include "bench/report/data/results.h"

/* The T4 results format, 1.0.0. Of several jobs, each configuration also says which it is from. */
void mb_export_t4(const GPtrArray *jobs, GString *out);

/* The first job's space as `replay` reads it: a column per knob, then time_ms. */
void mb_export_space(const GPtrArray *jobs, GString *out);

#endif
