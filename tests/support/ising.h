/* Problems and variants of muca-ising2d, written as JSON with single quotes: "{'L': 8}". */
#ifndef MB_SUPPORT_ISING_H
#define MB_SUPPORT_ISING_H

#include "engine/workload/instance.h"
#include "kernels/muca-ising2d/model.h"

/* Completed by the defaults. */
json_t *mb_test_problem(const char *settings);
json_t *mb_test_knobs(const char *knobs);

/* The first starting variant that the device accepts. */
json_t *mb_test_start(const json_t *problem, const mb_device *device);

/* An instance that holds `state`. */
mb_instance *mb_test_walkers(mb_queue *queue, const json_t *problem, const json_t *knobs,
                             const mb_state *state);

#endif
