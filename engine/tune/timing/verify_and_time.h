/* Verifying and timing built variants, in this process. A timer remembers the programs that it has
 * verified, so that they can be visited (loaded, warmed up and timed) again and again. Requests and
 * answers are the worker's. */
#ifndef MB_TIMING_VERIFY_AND_TIME_H
#define MB_TIMING_VERIFY_AND_TIME_H

#include "engine/verify/status.h"
#include "engine/workload/workload.h"

/* One race should have at most so many problems, with states of at most this size between them. */
enum { MB_RACE_PROBLEMS = 4 };
#define MB_RACE_BYTES ((uint64_t)200 << 20)

typedef struct mb_timer mb_timer;

/* `queue` is borrowed. `announce` hears of each stage of the work, and may be NULL. */
mb_timer *mb_timer_new(mb_queue *queue, void (*announce)(const char *stage, void *context),
                       void *context);
void mb_timer_free(mb_timer *timer);

/* What a request is about. */
typedef struct {
    const mb_workload *workload;
    const json_t *request;
} mb_timer_target;

/* Verify a program, which it takes. Unless the request is a visit, the variant is then the one that
 * mb_timer_sample launches. */
mb_status mb_timer_prepare(mb_timer *timer, const mb_timer_target *target, mb_program *program,
                           json_t *answer, mb_error *reason);
mb_status mb_timer_sample(mb_timer *timer, json_t *answer, mb_error *reason);

/* Whether a variant is verified and has its full launch length, and so can be visited. */
bool mb_timer_knows(mb_timer *timer, const mb_timer_target *target);
mb_status mb_timer_visit(mb_timer *timer, const mb_timer_target *target, json_t *answer,
                         mb_error *reason);

/* Load such a variant, and launch it without a break for the request's `windows` of the energy
 * counter. If the counter fails, the variant does not: the answer then has `no_energy`. */
mb_status mb_timer_measure_energy(mb_timer *timer, const mb_timer_target *target, json_t *answer,
                                  mb_error *reason);

/* Give the answer the least length of a window, `window_s`, or else `no_energy`. */
void mb_timer_describe_sensors(mb_timer *timer, json_t *answer);

/* Let go of the prepared variant's walkers or, with `all`, of every variant's. */
void mb_timer_release(mb_timer *timer, bool all);

#endif
