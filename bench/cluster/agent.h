/* What one rank does with its devices for the leader, which is its own agent too.
 *
 * Requests are JSON objects with an `op`, and the config's `values` for selectors and deadlines:
 *
 *   offer  sharers (ranks on the same cores)      → seats (an array of mb_seat in Base64), notice
 *   probe  tasks [{device}]                       → image_r [one for each task]
 *   vet    workload, problem, tasks [{device, space}], tuning_command, defer_tuning, and perhaps
 *          the seconds that it may take           → knobs [one for each task, verified], untuned
 *   serve  workload, problem, verified (walkers), tasks [{device, knobs}]; see mb_agent_team
 *
 * `device` is an index in `muca-bench devices`. The tasks of a request run at once. */
#ifndef MB_AGENT_H
#define MB_AGENT_H

#include "engine/device/device.h"
#include "engine/run/team.h"

#include <stdatomic.h>

typedef struct {
    int rank, ranks;
    mb_alarm *alarm;
    const atomic_int *stop; /* a signal has asked the job to stop */
    mb_devices devices;
} mb_agent;

/* The answer to `offer`, `probe` or `vet`. A failure is an answer with `fault` and `error`. */
json_t *mb_agent_answer(mb_agent *agent, const json_t *request);

/* The team that `serve` asks for. */
mb_team *mb_agent_team(const mb_agent *agent, const json_t *request);

#endif
