/* Further workers that only compile, several at a time, so that the worker that measures finds its
 * programs in the caches. */
#ifndef MB_BUILDERS_H
#define MB_BUILDERS_H

#include "engine/tune/client.h"

typedef struct mb_builders mb_builders;

/* `setup` and `device` are borrowed. */
mb_builders *mb_builders_new(const mb_worker_setup *setup, const mb_device *device);
void mb_builders_free(mb_builders *builders);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_builders, mb_builders_free)

/* How many builds go on at once; 0 on a machine with one core. */
unsigned mb_builders_count(const mb_builders *builders);

/* Queue a build, unless it was queued before. `patience` is as for mb_client_call. */
void mb_builders_order(mb_builders *builders, const mb_workload *workload, const json_t *problem,
                       const json_t *knobs, double patience);

/* Wait for a variant's build. Returns the builder's answer, once; or NULL if there is none. */
json_t *mb_builders_collect(mb_builders *builders, const mb_workload *workload,
                            const json_t *problem, const json_t *knobs);

/* Wait until nothing is being built. */
void mb_builders_rest(mb_builders *builders);

#endif
