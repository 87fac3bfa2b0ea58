/* A preloaded library that imitates a node of a compute cluster.
 *
 * CLUSTER_LOCKS    gpfs: flock excludes nobody, as between two nodes. localflock: nor does fcntl.
 *                  noflock: both fail.
 * CLUSTER_BARRIER  a file. A process's first lock waits for CLUSTER_JOBS processes in all.
 * CLUSTER_NODE     the host's name.
 * CLUSTER_MPI      mvapich2: only MPI_THREAD_SINGLE, unless MV2_ENABLE_AFFINITY is 0.
 *                  efa: once MPI has started, fork() aborts, as with libfabric's EFA provider. */
#define _GNU_SOURCE /* for RTLD_NEXT */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { THREAD_SINGLE = 0, BARRIER_POLLS = 30000, POLL_MICROSECONDS = 10000 };

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided);

static bool is_set(const char *variable, const char *value)
{
    const char *text = getenv(variable);
    return text && strcmp(text, value) == 0;
}

static void await_other_jobs(void)
{
    const char *path = getenv("CLUSTER_BARRIER");
    const char *jobs = getenv("CLUSTER_JOBS");
    int file = path && jobs ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0666) : -1;
    if (file < 0)
        return;
    if (write(file, ".", 1) == 1)
        for (int i = 0; i < BARRIER_POLLS && lseek(file, 0, SEEK_END) < strtol(jobs, NULL, 10); i++)
            usleep(POLL_MICROSECONDS);
    close(file);
}

static void meet_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, await_other_jobs);
}

static int useless_lock(void)
{
    if (!is_set("CLUSTER_LOCKS", "noflock"))
        return 0;
    errno = ENOSYS;
    return -1;
}

int flock(int fd, int operation)
{
    int (*real)(int, int) = dlsym(RTLD_NEXT, "flock");
    meet_once();
    return getenv("CLUSTER_LOCKS") ? useless_lock() : real(fd, operation);
}

int fcntl(int fd, int cmd, ...)
{
    int (*real)(int, int, ...) = dlsym(RTLD_NEXT, "fcntl");
    va_list arguments;
    va_start(arguments, cmd);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    if (cmd != F_SETLK)
        return real(fd, cmd, argument);
    meet_once();
    bool coherent = !getenv("CLUSTER_LOCKS") || is_set("CLUSTER_LOCKS", "gpfs");
    return coherent ? real(fd, cmd, argument) : useless_lock();
}

int gethostname(char *name, size_t len)
{
    int (*real)(char *, size_t) = dlsym(RTLD_NEXT, "gethostname");
    const char *node = getenv("CLUSTER_NODE");
    return node ? -(snprintf(name, len, "%s", node) < 0) : real(name, len);
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    int (*real)(int *, char ***, int, int *) = dlsym(RTLD_NEXT, "MPI_Init_thread");
    const bool bound = is_set("CLUSTER_MPI", "mvapich2") && !is_set("MV2_ENABLE_AFFINITY", "0");
    const int status = real(argc, argv, bound ? THREAD_SINGLE : required, provided);
    if (bound)
        *provided = THREAD_SINGLE;
    if (is_set("CLUSTER_MPI", "efa"))
        pthread_atfork(abort, NULL, NULL);
    return status;
}
