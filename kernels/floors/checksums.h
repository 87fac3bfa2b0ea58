/* What the floors share: a checksum per walker, and the count of steps done. */
#ifndef MB_FLOORS_CHECKSUMS_H
#define MB_FLOORS_CHECKSUMS_H

#include "engine/workload/workload.h"

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_buffer *sums;
    mb_buffer *loop_counts; /* the steps that each work-group has done */
    mb_buffer *buffer;      /* the bandwidth floor's */
    uint64_t first, step;
} mb_checksums;

/* The launch sizes from the knobs lanes, depth and work_group. */
void mb_checksums_plan(const json_t *problem, const json_t *knobs, const char *kernel,
                       mb_plan *plan);

/* Records that the reference has done these steps. */
void mb_checksums_advance(mb_state *state, uint64_t steps);

/* The members of mb_workload of the same names. */
bool mb_checksums_check(const json_t *problem, const mb_device *device, mb_error *error);
mb_state *mb_checksums_typical(const json_t *problem, mb_error *error);
bool mb_checksums_audit(const json_t *problem, const mb_state *state, uint64_t steps,
                        mb_error *error);
void *mb_checksums_create(mb_queue *queue, mb_program *program, const json_t *problem,
                          const json_t *knobs, const mb_plan *plan, mb_error *error);
bool mb_checksums_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error);
bool mb_checksums_save(void *walkers, mb_state *state, unsigned roles, mb_error *error);
void mb_checksums_destroy(void *walkers);

#define MB_CHECKSUMS_MEMBERS                                                                 \
  .check = mb_checksums_check, .typical = mb_checksums_typical, .audit = mb_checksums_audit, \
  .create = mb_checksums_create, .save = mb_checksums_save, .destroy = mb_checksums_destroy

#endif
