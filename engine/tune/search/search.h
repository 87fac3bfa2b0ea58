/* Search strategies. They propose points and are told the times; they never touch a device. */
#ifndef MB_SEARCH_SEARCH_H
#define MB_SEARCH_SEARCH_H

#include "engine/tune/space/space.h"

typedef enum { MB_SEARCH_LEARNING, MB_SEARCH_RANDOM, MB_SEARCH_EXHAUSTIVE } mb_strategy;

/* The strategy named "learning", "random" or "exhaustive". */
bool mb_strategy_named(const char *name, mb_strategy *strategy, mb_error *error);

typedef struct mb_search mb_search;

mb_search *mb_search_new(const mb_space *space, mb_strategy strategy, uint32_t seed);
void mb_search_free(mb_search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_search, mb_search_free)

/* Say that the points told before the first proposal include good ones, such as starting variants
 * or winners at other L. The search then tries their neighbours before it explores. */
void mb_search_trust_start(mb_search *search);

/* The times that `count` points had in a related problem, on any scale; NAN for one that failed.
 * They guide the search as far as they prove to hold here, and the points may still be proposed.
 * Call it once for each related problem, before the first proposal. The first 16 count. */
void mb_search_add_prior(mb_search *search, const size_t *points, const double *times,
                         size_t count);

/* Never propose this point, and learn nothing from that: the device cannot run it. */
void mb_search_exclude(mb_search *search, size_t point);

/* The next point, or −1 when none is left. No point is proposed twice, or after it was told or
 * excluded. Several may be outstanding, for compiling ahead. */
int64_t mb_search_next(mb_search *search);

/* The time of any point, proposed or not; NAN if it failed. */
void mb_search_tell(mb_search *search, size_t point, double time);

#endif
