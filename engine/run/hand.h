/* One device of a team, with its range of walkers. */
#ifndef MB_HAND_H
#define MB_HAND_H

#include "engine/run/team.h"

#include <stdatomic.h>

typedef struct {
    const mb_workload *workload;
    const json_t *problem; /* with all its walkers */
    const mb_patience *patience;
    const mb_device *device; /* NULL if the instance is borrowed */
    json_t *knobs;
    uint64_t verified; /* walkers */

    mb_queue *queue;
    mb_program *program;
    mb_plan built; /* the plan of `program` */
    mb_instance *instance;
    bool launched;

    /* Set by the team. `state` is `view`, or the whole, or NULL if the hand has no walkers. */
    mb_state *state, *view;
    mb_order order;

    mb_effort effort;
    mb_error error;
    atomic_int ticks_left; /* for the driver's answer; 0 while none is awaited */
} mb_hand;

void mb_hand_clear(mb_hand *hand);
mb_taker mb_hand_taker(const mb_hand *hand);

/* Make an instance for the state, or carry out the order. A failure is left in `error`. */
void mb_hand_prepare(mb_hand *hand);
void mb_hand_work(mb_hand *hand);

/* From a ticker: raise the alarm if the driver's time is up. */
void mb_hand_watch(mb_hand *hand);

#endif
