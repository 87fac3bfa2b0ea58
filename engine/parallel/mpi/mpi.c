/* The communicator over MPI, with heartbeats that detect a lost rank.
 *
 * No call here blocks within MPI, whose waits spin and have no deadline. So the heartbeat thread
 * can take turns with the main one, and MPI_THREAD_SERIALIZED is enough. */
#include "engine/parallel/mpi_communicator.h"

#include "engine/base/clock.h"
#include "engine/base/ticker.h"

#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { MESSAGE, HEARTBEAT }; /* tags */
enum { PIECE_BYTES = 4 << 20, FIRST_DEADLINE = 60 };

static struct {
    mb_communicator communicator;
    mb_notice_sink alarm;
    atomic_bool open;
    GRecMutex lock; /* held during every call of MPI */

    mb_ticker *ticker;
    MPI_Request outgoing, incoming; /* the heartbeats to the next rank and from the one before */
    int outgoing_final, incoming_final; /* their contents: 1 in a rank's final heartbeat */
    bool leaving, received_final;
    int silent_ticks;
    double deadline;
    atomic_bool finished; /* the final heartbeats have been sent and received */
} job;

char *mb_mpi_name(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length = 0;
    MPI_Get_library_version(text, &length);
    return g_strdelimit(g_strndup(text, strcspn(text, ",\n")), "\t", ' ');
}

static void check(int status, int peer)
{
    if (status == MPI_SUCCESS)
        return;
    char cause[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(status, cause, &length);
    mb_notify(job.alarm, "rank %d is lost: %.*s", peer, (int)strcspn(cause, "\n"), cause);
}

static bool is_done(MPI_Request *request, int peer)
{
    int done = 0;
    g_rec_mutex_lock(&job.lock);
    check(MPI_Test(request, &done, MPI_STATUS_IGNORE), peer);
    g_rec_mutex_unlock(&job.lock);
    return done;
}

/* Pause between polls. The longer the wait has been, the less a little more matters. */
static void back_off(double began)
{
    double waited = mb_now() - began;
    if (waited < 0.002)
        sched_yield();
    else
        g_usleep(waited < 1 ? 100 : 5000);
}

static void transfer(int peer, const char *from, char *to, size_t size)
{
    for (size_t done = 0; done < size; done += PIECE_BYTES) {
        int count = (int)MIN(size - done, PIECE_BYTES);
        MPI_Request request = MPI_REQUEST_NULL;
        g_rec_mutex_lock(&job.lock);
        check(to ? MPI_Irecv(to + done, count, MPI_BYTE, peer, MESSAGE, MPI_COMM_WORLD, &request)
                 : MPI_Isend(from + done, count, MPI_BYTE, peer, MESSAGE, MPI_COMM_WORLD, &request),
              peer);
        g_rec_mutex_unlock(&job.lock);
        for (double began = mb_now(); !is_done(&request, peer);)
            back_off(began);
    }
}

static void send_bytes(G_GNUC_UNUSED mb_communicator *communicator, int peer, const void *bytes,
                       size_t size)
{
    transfer(peer, bytes, NULL, size);
}

static void receive_bytes(G_GNUC_UNUSED mb_communicator *communicator, int peer, void *bytes,
                          size_t size)
{
    transfer(peer, NULL, bytes, size);
}

static int neighbour(int side)
{
    return (job.communicator.rank + job.communicator.size + side) % job.communicator.size;
}

static void expect_heartbeat(void)
{
    check(MPI_Irecv(&job.incoming_final, 1, MPI_INT, neighbour(-1), HEARTBEAT, MPI_COMM_WORLD,
                    &job.incoming),
          neighbour(-1));
}

/* Receive the heartbeats that have arrived, and send one if the previous one has left. */
static void exchange_heartbeats(void)
{
    g_rec_mutex_lock(&job.lock);
    while (!job.received_final && is_done(&job.incoming, neighbour(-1))) {
        job.silent_ticks = 0;
        job.received_final = job.incoming_final;
        if (!job.received_final)
            expect_heartbeat();
    }
    bool sent = is_done(&job.outgoing, neighbour(1));
    job.finished = sent && job.outgoing_final && job.received_final;
    if (sent && !job.outgoing_final) {
        job.outgoing_final = job.leaving;
        check(MPI_Isend(&job.outgoing_final, 1, MPI_INT, neighbour(1), HEARTBEAT, MPI_COMM_WORLD,
                        &job.outgoing),
              neighbour(1));
    }
    g_rec_mutex_unlock(&job.lock);
}

static void tick(G_GNUC_UNUSED void *context)
{
    g_rec_mutex_lock(&job.lock);
    exchange_heartbeats();
    if (++job.silent_ticks > mb_ticks(job.deadline))
        mb_notify(job.alarm,
                  "rank %d has been silent for %g s. If it is only slow, raise run_deadline",
                  neighbour(-1), job.deadline);
    g_rec_mutex_unlock(&job.lock);
}

static void set_deadline(double seconds)
{
    g_rec_mutex_lock(&job.lock);
    job.deadline = seconds;
    job.silent_ticks = 0;
    g_rec_mutex_unlock(&job.lock);
}

mb_communicator *mb_mpi_open(mb_notice_sink alarm, mb_error *error)
{
    /* While MVAPICH binds each rank to a core, as it does by default, it allows only one thread. */
    g_setenv("MV2_ENABLE_AFFINITY", "0", TRUE);
    g_setenv("MVP_ENABLE_AFFINITY", "0", TRUE);
    int provided = MPI_THREAD_SINGLE;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided) != MPI_SUCCESS ||
        provided < MPI_THREAD_SERIALIZED) {
        mb_fail(error, "MPI did not start with MPI_THREAD_SERIALIZED" MB_REMEDY
                       "Use a library that has it");
        return NULL;
    }
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    job.communicator = (mb_communicator){
        .send = send_bytes, .receive = receive_bytes, .set_deadline = set_deadline};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.communicator.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.communicator.size);
    job.alarm = alarm;
    job.deadline = FIRST_DEADLINE;
    job.outgoing = MPI_REQUEST_NULL;
    job.open = true;
    expect_heartbeat();
    job.ticker = mb_ticker_start(tick, NULL);
    return &job.communicator;
}

void mb_mpi_close(void)
{
    g_rec_mutex_lock(&job.lock);
    job.leaving = true;
    g_rec_mutex_unlock(&job.lock);
    for (double began = mb_now(); !job.finished; back_off(began))
        exchange_heartbeats();
    mb_ticker_stop(job.ticker);
    job.open = false;
    MPI_Finalize();
}

void mb_mpi_abort(void)
{
    if (!job.open)
        return;
    g_rec_mutex_lock(&job.lock);
    MPI_Abort(MPI_COMM_WORLD, MB_FAILED);
}
