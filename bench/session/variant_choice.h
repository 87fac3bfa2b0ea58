/* The variant that a simulation runs on. */
#ifndef MB_SESSION_VARIANT_CHOICE_H
#define MB_SESSION_VARIANT_CHOICE_H

#include "bench/config/config.h"
#include "bench/config/options.h"
#include "engine/parallel/rank_service.h"

enum { MB_BRIEF_BUDGET = 12 }; /* seconds of tuning */

/* The knobs of the best known variant, verified for this problem: the stored winner of this
 * problem, or else of the nearest. If none passes, it tunes briefly in a worker and stores
 * the winner. If that is deferred, would take much of the time, or is stopped or suspended, it
 * takes a starting variant and sets `untuned`. A space of one point is only verified. Says on
 * stderr what it does. A new reference. */
json_t *mb_choose_variant(const mb_variant_request *request, bool *untuned, mb_error *error);

/* The command that tunes the config at `path` with these arguments. Release with g_free. */
char *mb_tuning_command(const char *path, const mb_arguments *arguments);

#endif
