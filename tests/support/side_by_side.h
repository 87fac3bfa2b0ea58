/* Racing two variants on the test device, in this process, as the tuner races its finalists. */
#ifndef MB_SIDE_BY_SIDE_H
#define MB_SIDE_BY_SIDE_H

#include "engine/run/instance.h"
#include "engine/tune/measure.h"

typedef struct {
    mb_queue *queue;
    mb_program *programs[2];
    mb_instance *instances[2];
    uint64_t steps[2], units; /* per launch, and of work per step */
    double handicap;          /* the second does this fraction more work than it is credited with */
} mb_pair;

/* Build and verify both; fails the test if either is wrong. */
void mb_pair_init(mb_pair *pair, const mb_workload *workload, const json_t *problem,
                  const json_t *first, const json_t *second);
void mb_pair_clear(mb_pair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_pair, mb_pair_clear)

void mb_pair_race(mb_pair *pair, double seconds, uint32_t seed, mb_series series[2]);

/* A number from the environment, for trying a benchmark at a smaller size. */
double mb_test_setting(const char *variable, double fallback);

#endif
