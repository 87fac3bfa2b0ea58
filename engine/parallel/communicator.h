/* Messages between the processes of one job, which are numbered by rank. Rank 0 is the leader. */
#ifndef MB_PARALLEL_COMMUNICATOR_H
#define MB_PARALLEL_COMMUNICATOR_H

#include "engine/base/json.h"

typedef struct mb_communicator mb_communicator;

/* Messages arrive in order, and both ends know their size. A call returns when its buffer may be
 * used again. It never fails: a broken connection raises an alarm, which ends the process. */
struct mb_communicator {
    int rank, size;
    void (*send)(mb_communicator *communicator, int peer, const void *bytes, size_t size);
    void (*receive)(mb_communicator *communicator, int peer, void *bytes, size_t size);
    void (*set_deadline)(double seconds); /* how long a rank may be silent */
};

/* `message` is an object or an array. */
void mb_communicator_send_json(mb_communicator *communicator, int peer, const json_t *message);
json_t *mb_communicator_receive_json(mb_communicator *communicator, int peer);

#endif
