/* A team in another process: the leader's end, and the follower's. */
#ifndef MB_REMOTE_H
#define MB_REMOTE_H

#include "engine/run/link.h"
#include "engine/run/team.h"

#include <stdatomic.h>

/* Work for rank 0 until it lets go. Failures go to it, and so does `*stop` once that is not 0. */
void mb_remote_serve(mb_team *team, mb_link *link, const atomic_int *stop);

typedef struct {
    mb_link *link;
    int rank;
    size_t size;          /* of its team */
    mb_state *view;       /* of its walkers; NULL if it has none */
    int stop;             /* as last heard */
    uint64_t suspensions; /* of its process, likewise */
} mb_remote;

/* Meet a rank that has called mb_remote_serve, and let it go. */
void mb_remote_meet(const mb_remote *remote, mb_taker *takers);
void mb_remote_release(mb_remote *remote);

/* mb_team_deal and mb_team_work come in parts, so that all ranks can work at once. A deal, or an
 * order followed by its load, is answered by mb_remote_await; for a deal, with an empty order. */
void mb_remote_deal(const mb_remote *remote, const uint64_t *shares);
void mb_remote_order(const mb_remote *remote, mb_order order);
void mb_remote_load(const mb_remote *remote, mb_order order);
bool mb_remote_await(mb_remote *remote, mb_order order, mb_effort *efforts, mb_error *error);

#endif
