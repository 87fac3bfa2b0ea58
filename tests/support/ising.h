/* Problems and variants of muca-ising2d, written as JSON with single quotes: "{'L': 8}". */
#ifndef MB_SUPPORT_ISING_H
#define MB_SUPPORT_ISING_H

#include "engine/workload/instance.h"
#include "kernels/muca-ising2d/model.h"

/* Completed by the defaults. */
json_t *mb_test_problem(const char *settings);
json_t *mb_test_knobs(const char *knobs);

/* The typed form of mb_test_problem. */
mb_problem *mb_test_ising(const char *settings);

/* Walkers of either multicanonical model, with all sites in state 0, under these weights. */
mb_state *mb_test_ground_state(const mb_problem *problem, const double *ln_weight);

/* The first starting variant that the device accepts. */
json_t *mb_test_start(const json_t *problem, const mb_device *device);

/* An instance that holds `state`. */
mb_instance *mb_test_walkers(mb_queue *queue, const json_t *problem, const json_t *knobs,
                             const mb_state *state);

#endif
