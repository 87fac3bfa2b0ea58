/* The ranks of an MPI job. Without a launcher there is only one. Rank 0, the leader, runs the
 * command. The others, the followers, read no config and write no result, and do as it asks. */
#ifndef MB_PARALLEL_RANKS_H
#define MB_PARALLEL_RANKS_H

#include "engine/parallel/communicator.h"
#include "engine/parallel/rank_service.h"

typedef struct {
    mb_communicator *communicator; /* NULL if the process is alone */
    mb_rank_service service;
    json_t *info;   /* for each rank: build, command, host, binding. NULL for a guest */
    double started; /* the mb_now time at which the command began */
} mb_ranks;

/* Join the launcher's job, if there is one, and then lead it or follow. Followers always succeed,
 * so that the job's exit status and its one error message are the leader's. */
typedef bool mb_leader(mb_ranks *ranks, const void *data, mb_error *error);
bool mb_ranks_run(const mb_rank_hooks *hooks, mb_leader *lead, const void *data, mb_error *error);

/* For a command that times devices by itself: refuse if a launcher has started several of it. */
bool mb_refuse_several_ranks(const char *command, mb_error *error);

#endif
