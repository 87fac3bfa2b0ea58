/* Further workers that only compile, several at a time, so that the worker that measures finds its
 * programs in the caches. */
#ifndef MB_WORKER_BUILD_POOL_H
#define MB_WORKER_BUILD_POOL_H

#include "engine/tune/worker/client.h"

typedef struct mb_build_pool mb_build_pool;

/* `setup` and `device` are borrowed. */
mb_build_pool *mb_build_pool_new(const mb_worker_setup *setup, const mb_device *device);
void mb_build_pool_free(mb_build_pool *build_pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_build_pool, mb_build_pool_free)

/* How many builds go on at once; 0 on a machine with one core. */
unsigned mb_build_pool_size(const mb_build_pool *build_pool);

/* Queue a build, unless it was queued before. `deadline_s` is as for mb_client_call. */
void mb_build_pool_submit(mb_build_pool *build_pool, const mb_workload *workload,
                          const json_t *problem, const json_t *knobs, double deadline_s);

/* Wait for a variant's build. Returns its worker's answer, once; or NULL if there is none. */
json_t *mb_build_pool_collect(mb_build_pool *build_pool, const mb_workload *workload,
                              const json_t *problem, const json_t *knobs);

/* Wait until nothing is being built. */
void mb_build_pool_wait(mb_build_pool *build_pool);

#endif
