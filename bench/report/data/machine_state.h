/* The machine's state and the energy in candidates' records, for reports. */
#ifndef MB_DATA_MACHINE_STATE_H
#define MB_DATA_MACHINE_STATE_H

#include "bench/report/data/results.h"

/* Add a line such as "clock: 1980 → 1410 MHz" for each quantity that two candidates both have, and
 * in which they differ materially. Either may be NULL. Release the lines with g_free. */
void mb_machine_differences(const json_t *a, const json_t *b, GPtrArray *lines);

/* Add a phrase such as "the clock was 1410 to 1980 MHz" for each quantity that was measured with
 * these jobs' winners. Release the phrases with g_free. */
void mb_machine_ranges(const GPtrArray *jobs, GPtrArray *phrases);

/* Its nJ per unit of work, or NaN. */
mb_estimate mb_candidate_energy(const json_t *candidate);

/* Whether its winner was chosen for the least energy, and not the least time. */
bool mb_recorded_job_minimises_energy(const mb_recorded_job *job);

#endif
