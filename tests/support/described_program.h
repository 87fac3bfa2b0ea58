/* Holds the description that `best` exports against what the workload's host code really does. */
#ifndef MB_SUPPORT_DESCRIBED_PROGRAM_H
#define MB_SUPPORT_DESCRIBED_PROGRAM_H

#include "engine/workload/workload.h"

/* Load a typical state, make steps from a later one on, and save. Every operation on the queue must
 * be the described one, with the values that the arguments' formulas give. On a queue that is not
 * dry, the kernels must also be as the driver reports them, and integer results the reference's.
 * Returns false if the variant cannot be planned. */
bool mb_check_description(mb_queue *queue, const mb_workload *workload, const json_t *problem,
                          const json_t *knobs);

/* A small problem with these settings, which are given as JSON: a new reference. */
json_t *mb_small_problem(const mb_workload *workload, int L, const char *settings);

/* The baseline and the starts for a type of device, such as "cpu": a new reference. */
json_t *mb_known_variants(const mb_workload *workload, const char *type);

#endif
