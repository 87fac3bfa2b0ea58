/* No call here blocks within MPI, whose waits spin and have no deadline. So the thread that listens
 * for silence can take turns with the other, and needs only MPI_THREAD_SERIALIZED. */
#include "engine/parallel/mpi_communicator.h"

#include "engine/base/clock.h"
#include "engine/base/ticker.h"

#include <mpi.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

enum { MESSAGE, PULSE }; /* tags */
enum { PIECE_BYTES = 4 << 20, FIRST_PATIENCE = 60 };

static struct {
    mb_communicator communicator;
    mb_alarm *alarm;
    atomic_bool open;
    GRecMutex turn; /* held during every call of MPI */

    mb_ticker *ticker;
    MPI_Request beat, echo; /* the pulse to the next rank, and that from the one before */
    int last_beat, last_echo;
    bool leaving, heard_last;
    int silent_ticks;
    double patience;
    atomic_bool parted; /* both last pulses have passed */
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
    g_autofree char *text =
        g_strdup_printf("rank %d is lost: %.*s", peer, (int)strcspn(cause, "\n"), cause);
    job.alarm(text);
}

static bool is_done(MPI_Request *request, int peer)
{
    int done = 0;
    g_rec_mutex_lock(&job.turn);
    check(MPI_Test(request, &done, MPI_STATUS_IGNORE), peer);
    g_rec_mutex_unlock(&job.turn);
    return done;
}

/* The longer it has taken, the less a little more matters. */
static void rest(double began)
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
        g_rec_mutex_lock(&job.turn);
        check(to ? MPI_Irecv(to + done, count, MPI_BYTE, peer, MESSAGE, MPI_COMM_WORLD, &request)
                 : MPI_Isend(from + done, count, MPI_BYTE, peer, MESSAGE, MPI_COMM_WORLD, &request),
              peer);
        g_rec_mutex_unlock(&job.turn);
        for (double began = mb_now(); !is_done(&request, peer);)
            rest(began);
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

static void expect_pulse(void)
{
    check(MPI_Irecv(&job.last_echo, 1, MPI_INT, neighbour(-1), PULSE, MPI_COMM_WORLD, &job.echo),
          neighbour(-1));
}

/* Take the pulses that have come, and send one if the last has gone. */
static void exchange_pulses(void)
{
    g_rec_mutex_lock(&job.turn);
    while (!job.heard_last && is_done(&job.echo, neighbour(-1))) {
        job.silent_ticks = 0;
        job.heard_last = job.last_echo;
        if (!job.heard_last)
            expect_pulse();
    }
    bool gone = is_done(&job.beat, neighbour(1));
    job.parted = gone && job.last_beat && job.heard_last;
    if (gone && !job.last_beat) {
        job.last_beat = job.leaving;
        check(MPI_Isend(&job.last_beat, 1, MPI_INT, neighbour(1), PULSE, MPI_COMM_WORLD, &job.beat),
              neighbour(1));
    }
    g_rec_mutex_unlock(&job.turn);
}

static void tick(G_GNUC_UNUSED void *context)
{
    g_rec_mutex_lock(&job.turn);
    exchange_pulses();
    if (++job.silent_ticks > mb_ticks(job.patience)) {
        g_autofree char *text =
            g_strdup_printf("rank %d has been silent for %g s. If it is only slow, raise "
                            "run_deadline",
                            neighbour(-1), job.patience);
        job.alarm(text);
    }
    g_rec_mutex_unlock(&job.turn);
}

mb_communicator *mb_mpi_open(mb_alarm *alarm, mb_error *error)
{
    /* While MVAPICH binds each rank to a core, as it does by default, it allows only one thread. */
    g_setenv("MV2_ENABLE_AFFINITY", "0", TRUE);
    g_setenv("MVP_ENABLE_AFFINITY", "0", TRUE);
    int provided = MPI_THREAD_SINGLE;
    if (MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided) != MPI_SUCCESS ||
        provided < MPI_THREAD_SERIALIZED) {
        mb_fail(error, "MPI did not start with MPI_THREAD_SERIALIZED. Use a library that has it");
        return NULL;
    }
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    job.communicator = (mb_communicator){.send = send_bytes, .receive = receive_bytes};
    MPI_Comm_rank(MPI_COMM_WORLD, &job.communicator.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.communicator.size);
    job.alarm = alarm;
    job.patience = FIRST_PATIENCE;
    job.beat = MPI_REQUEST_NULL;
    job.open = true;
    expect_pulse();
    job.ticker = mb_ticker_start(tick, NULL);
    return &job.communicator;
}

void mb_mpi_set_deadline(double seconds)
{
    g_rec_mutex_lock(&job.turn);
    job.patience = seconds;
    job.silent_ticks = 0;
    g_rec_mutex_unlock(&job.turn);
}

void mb_mpi_close(void)
{
    g_rec_mutex_lock(&job.turn);
    job.leaving = true;
    g_rec_mutex_unlock(&job.turn);
    for (double began = mb_now(); !job.parted; rest(began))
        exchange_pulses();
    mb_ticker_stop(job.ticker);
    job.open = false;
    MPI_Finalize();
}

void mb_mpi_abort(void)
{
    if (!job.open)
        return;
    g_rec_mutex_lock(&job.turn);
    MPI_Abort(MPI_COMM_WORLD, MB_FAILED);
}
