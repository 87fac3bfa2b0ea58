/* The variant that a simulation runs on. */
#ifndef MB_WINNER_H
#define MB_WINNER_H

#include "engine/workload.h"

/* The knobs of the best known variant for a problem with a fixed number of walkers: the store's,
 * if they lie within `space` (a config's `space`, or mb_variants_read). Otherwise it tunes for 10
 * to 15 s in a worker and stores the winner; a space of one point is only verified. Either way
 * the variant has been verified for this problem. `values` has the deadlines, as a config's do.
 * Says on stderr what it does. A new reference. */
json_t *mb_winner_knobs(const mb_workload *workload, const json_t *space, const json_t *problem,
                        const mb_device *device, const json_t *values, mb_error *error);

#endif
