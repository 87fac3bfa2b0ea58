/* Messages between the processes of one job, which are numbered by rank. Rank 0 leads. */
#ifndef MB_PARALLEL_COMMUNICATOR_H
#define MB_PARALLEL_COMMUNICATOR_H

#include "engine/base/json.h"

typedef struct mb_communicator mb_communicator;

/* Messages arrive in order, and both ends know their size. A call returns when its buffer is done
 * with. It never fails: a link that breaks raises an alarm. */
struct mb_communicator {
    int rank, size;
    void (*send)(mb_communicator *communicator, int peer, const void *bytes, size_t size);
    void (*receive)(mb_communicator *communicator, int peer, void *bytes, size_t size);
};

/* `message` is an object or an array. */
void mb_communicator_send_json(mb_communicator *communicator, int peer, const json_t *message);
json_t *mb_communicator_receive_json(mb_communicator *communicator, int peer);

#endif
