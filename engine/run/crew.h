/* Every device of a job: the leader's own team, then those of the other ranks. The crew holds one
 * state's walkers among them, in proportion to the speed that it measures as they work. */
#ifndef MB_CREW_H
#define MB_CREW_H

#include "engine/run/link.h"
#include "engine/run/team.h"

typedef struct mb_crew mb_crew;

/* Takes over `team`. `link` may be NULL; otherwise `sizes` has the number of devices of each rank,
 * and every other rank that has some must be in mb_remote_serve. Freeing the crew lets them go. */
mb_crew *mb_crew_new(mb_team *team, mb_link *link, const size_t *sizes);
void mb_crew_free(mb_crew *crew);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_crew, mb_crew_free)

size_t mb_crew_size(const mb_crew *crew);

/* The walkers that a device has now. */
uint64_t mb_crew_share(const mb_crew *crew, size_t index);

/* As mb_team_deal, by the speeds known. At first all count as equal. */
bool mb_crew_deal(mb_crew *crew, mb_state *state, mb_error *error);

/* Whether a new deal would pay. It weighs that from time to time, and is cheap otherwise. */
bool mb_crew_lopsided(mb_crew *crew);

/* The steps to put in an order. */
uint64_t mb_crew_pace(const mb_crew *crew);

/* The seconds of an order. */
typedef struct {
    double wall_s;
    double kernel_s, host_clock_s; /* those of the device which took longest */
} mb_order_time;

/* As mb_team_work. If a rank was suspended meanwhile, no clock tells what the order cost, and
 * `took` receives what so many steps have taken on average. */
bool mb_crew_work(mb_crew *crew, mb_order order, mb_order_time *took, mb_error *error);

/* Seconds on a clock that stands still while this process is suspended. */
double mb_crew_clock(const mb_crew *crew);

/* What another rank has had in its `stop`, or 0. */
int mb_crew_stop(const mb_crew *crew);

#endif
