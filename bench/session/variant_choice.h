/* The variant that a simulation runs on. */
#ifndef MB_SESSION_VARIANT_CHOICE_H
#define MB_SESSION_VARIANT_CHOICE_H

#include "bench/session/tuning.h"
#include "engine/parallel/rank_service.h"

/* The best known variant, verified for this problem: the stored winner of this problem, or else of
 * the nearest. If none passes, it tunes with the budget, the search and the workers of `search`,
 * and stores the winner. If that is deferred, would take much of the time, or is stopped or
 * suspended, it takes a starting variant. A space of one point is only verified.
 *
 * The result is a new object. Like a candidate's record, it has `knobs` and `variant` and, if the
 * variant was timed for this very problem, `ns` and its interval. `untuned` is true for a starting
 * variant, and `borrowed` for a stored one that was not timed so. */
json_t *mb_choose_variant(const mb_variant_request *request, mb_tuning search,
                          const mb_listener *listener, mb_error *error);

#endif
