/* The devices of one process, working at once on consecutive ranges of a state's walkers. */
#ifndef MB_TEAM_H
#define MB_TEAM_H

#include "engine/run/instance.h"
#include "engine/run/share.h"

/* A load, some steps and a save, in this order; each may be 0. See engine/run/instance.h. */
typedef struct {
    unsigned load;
    uint64_t steps;
    unsigned save;
} mb_order;

/* What an order cost one device. */
typedef struct {
    double kernel_s, launch_s; /* mb_timing's seconds, and the same work on the host's clock */
    double host_clock_s;       /* the part of `kernel_s` for which the events were not credible */
    uint64_t pace;             /* mb_instance_pace afterwards */
} mb_effort;

/* Called on another thread when something will never answer. It must end the process. */
typedef void mb_alarm(const char *text);

typedef struct {
    mb_alarm *alarm;                       /* NULL for no deadlines */
    double compile_deadline, run_deadline; /* seconds. Builds and transfers may take their sum */
} mb_patience;

typedef struct mb_team mb_team;

/* A team of no devices, for the problem with all its walkers. */
mb_team *mb_team_new(const mb_workload *workload, const json_t *problem, mb_patience patience);

/* A team of one borrowed instance, which holds all the walkers. */
mb_team *mb_team_of(mb_instance *instance);

void mb_team_free(mb_team *team);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_team, mb_team_free)

/* Add a borrowed device, with a variant that has been verified for `verified` walkers. If another
 * count needs another program, the team verifies that one. Calls no driver. */
void mb_team_add(mb_team *team, const mb_device *device, const json_t *knobs, uint64_t verified);

size_t mb_team_size(const mb_team *team);

/* What a device can take; the speed is left 0. */
mb_taker mb_team_taker(const mb_team *team, size_t index);

/* Give each device its number of the state's walkers. The state is borrowed until the next deal,
 * and the next order must load all of it. It may be NULL if every share is 0. */
bool mb_team_deal(mb_team *team, mb_state *state, const uint64_t *shares, mb_error *error);

/* Carry out an order on every device that has walkers, and fill in an effort for each device. */
bool mb_team_work(mb_team *team, mb_order order, mb_effort *efforts, mb_error *error);

#endif
