/* The ranking of methods by their time to solution. */
#ifndef MB_TABLES_TIME_TO_SOLUTION_H
#define MB_TABLES_TIME_TO_SOLUTION_H

#include "bench/report/data/results.h"
#include "bench/report/tables/table.h"

/* What a job's method was asked for: "independent sample". Release with g_free. */
char *mb_recorded_job_goal(const mb_recorded_job *job);

/* In seconds; NaN if it was not measured. The interval joins those of the work and the speed. */
mb_estimate mb_recorded_job_solution(const mb_recorded_job *job);

/* Whether that is the wall-clock time of whole simulations, rather than work at the winner's speed.
 */
bool mb_recorded_job_solution_is_wall_clock(const mb_recorded_job *job);

/* Add a sentence for each goal, device and size, which says what method won and by how much. */
void mb_solutions_verdict(const mb_results *results, GPtrArray *paragraphs);

/* The methods of each goal, device and size, the fastest first. No rows if the run ranks none. */
mb_table *mb_solutions_table(const mb_results *results);

/* One job for each goal, which stands for those that have the same. */
GPtrArray *mb_goals(const mb_results *results);

bool mb_same_goal(const mb_recorded_job *a, const mb_recorded_job *b);

#endif
