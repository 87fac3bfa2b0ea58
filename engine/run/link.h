/* Messages between the processes of one job, which are numbered by rank. Rank 0 leads. */
#ifndef MB_LINK_H
#define MB_LINK_H

#include "engine/base/json.h"

typedef struct mb_link mb_link;

/* Messages arrive in order, and both ends know their size. A call returns when its buffer is done
 * with. It never fails: a link that breaks raises an alarm. */
struct mb_link {
    int rank, size;
    void (*send)(mb_link *link, int peer, const void *bytes, size_t size);
    void (*receive)(mb_link *link, int peer, void *bytes, size_t size);
};

/* `message` is an object or an array. */
void mb_link_send_json(mb_link *link, int peer, const json_t *message);
json_t *mb_link_receive_json(mb_link *link, int peer);

#endif
