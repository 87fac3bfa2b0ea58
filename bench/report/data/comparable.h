/* Whether the times of two runs measure the same thing. */
#ifndef MB_DATA_COMPARABLE_H
#define MB_DATA_COMPARABLE_H

#include "bench/report/data/results.h"

/* What a candidate's `ns` is. */
typedef enum {
    MB_EVENT_SPAN, /* from the first launch's start to the last one's end */
    MB_EVENT_SUM,  /* the sum of the launches' own times, in journal format 1 */
    MB_WALL_CLOCK,
} mb_time_basis;

mb_time_basis mb_candidate_basis(const json_t *candidate);

/* The candidate's time, to be compared with the other's: its sum of events if that is all that the
 * other has. Either may be NULL. */
mb_estimate mb_time_against(const json_t *candidate, const json_t *other);

/* Whether both jobs' units have the same name and, in users' kernels, as many go to a launch. */
bool mb_same_unit(const mb_recorded_job *a, const mb_recorded_job *b);

/* "ns/flip", or "ns/site (updates: n)" for a user's kernel. Release with g_free. */
char *mb_unit_text(const mb_recorded_job *job);

#endif
