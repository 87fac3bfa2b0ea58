/* The signals are blocked in every thread, and one waits for them. A handler would not last: the
 * LLVM within an OpenCL driver installs its own when it first compiles, and swallows SIGUSR1. MPI
 * libraries install theirs too. */
#include "bench/terminal/stop_signals.h"

#include "bench/folders/lease.h"
#include "engine/base/clock.h"
#include "engine/base/stop_signal_set.h"
#include "engine/parallel/mpi_communicator.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { ABORT_SECONDS = 5 };

/* Launchers and `timeout` may deliver one signal twice, in less than these seconds. */
static const double ECHO_SECONDS = 0.5;

atomic_int mb_stop_signal;

static bool nohup;
static GMutex mutex;
static char *abort_text; /* NULL while signals are only caught */

/* Without the drivers' exit handlers, which would wait for the device too. */
void mb_abort_all_ranks(const char *message)
{
    fprintf(stderr, "muca-bench: %s\n", message);
    alarm(ABORT_SECONDS);
    mb_leases_expire();
    mb_mpi_abort();
    _exit(MB_FAILED);
}

void mb_note_nohup(void)
{
    struct sigaction action;
    nohup |= sigaction(SIGHUP, NULL, &action) == 0 && action.sa_handler == SIG_IGN;
}

static void abort_if_due(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    if (!mb_stop_signal || !abort_text)
        return;
    g_autofree char *message =
        g_strconcat("stopped by ", mb_stop_signal_name(mb_stop_signal), abort_text, NULL);
    mb_abort_all_ranks(message);
}

static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    (void)signal(number, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(number);
}

static void *await_signals(G_GNUC_UNUSED void *data)
{
    const sigset_t signals = mb_stop_signals();
    double first = 0;
    for (;;) {
        int number = 0;
        if (sigwait(&signals, &number) != 0 || (number == SIGHUP && nohup))
            continue;
        if (mb_stop_signal && number == SIGINT && mb_now() - first > ECHO_SECONDS)
            die_of(number);
        if (mb_stop_signal)
            continue;
        (void)signal(SIGPIPE, SIG_IGN); /* the same signal may have ended a `tee` */
        first = mb_now();
        mb_stop_signal = number;
        abort_if_due();
    }
    return NULL;
}

static void *start_waiting(G_GNUC_UNUSED void *data)
{
    const sigset_t signals = mb_stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return g_thread_new("signals", await_signals, NULL);
}

static void set_abort_text(const char *text)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, start_waiting, NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&mutex);
    g_free(abort_text);
    abort_text = g_strdup(text);
}

void mb_catch_stop_signals(void)
{
    set_abort_text(NULL);
}

void mb_abort_on_stop_signals(const char *rest)
{
    set_abort_text(rest);
    abort_if_due();
}
