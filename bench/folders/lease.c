/* The files of a lease are numbered from 1, and the last is the holder's. To take over is to create
 * the next, so that of several who find the holder dead, only one succeeds. */
#include "bench/folders/lease.h"

#include "engine/base/clock.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/ticker.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

/* In seconds. A holder is dead after TIMEOUT without a heartbeat. If its file is also older than
 * any difference between two nodes' clocks, BRIEF_TIMEOUT is enough. */
enum { HEARTBEAT = 2, TIMEOUT = 30, BRIEF_TIMEOUT = 5, CLOCK_SKEW = 300 };
enum { LARGEST_FILE = 4096, POLL_MICROSECONDS = 200000 };

struct mb_lease {
    char *folder, *name;
    unsigned number;
    json_t *holder; /* host, pid, beats */
    double last_beat;
    mb_ticker *ticker;
};

static mb_lease_listener *on_waiting, *on_lost;
static GSList *held; /* by this process */
static GMutex holding;

void mb_lease_listen(mb_lease_listener *waiting, mb_lease_listener *lost)
{
    on_waiting = waiting;
    on_lost = lost;
}

static char *path_of(const mb_lease *lease, unsigned number)
{
    return g_strdup_printf("%s/" MB_LEASE_PREFIX "%s-%u", lease->folder, lease->name, number);
}

static bool exists(const mb_lease *lease, unsigned number)
{
    g_autofree char *path = path_of(lease, number);
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

/* NULL if the file is gone or cannot be read. */
static char *read_holder(const mb_lease *lease, unsigned number)
{
    g_autofree char *path = path_of(lease, number);
    return mb_read_regular_file(path, LARGEST_FILE, NULL, NULL);
}

/* The file is opened anew each time, since NFS shows a change to other nodes once it is closed. The
 * text never gets shorter. A full disk loses the heartbeat, but not the file. */
static bool write_holder(mb_lease *lease, int flags)
{
    g_autofree char *path = path_of(lease, lease->number);
    g_autofree char *text = mb_json_text(lease->holder);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | flags, 0666);
    if (descriptor < 0)
        return false;
    (void)mb_write_all(descriptor, text, strlen(text));
    close(descriptor);
    return true;
}

static bool is_held(const mb_lease *lease)
{
    g_autofree char *text = read_holder(lease, lease->number);
    json_auto_t *found = text ? json_loads(text, 0, NULL) : NULL;
    bool replaced = found && (mb_int(found, "pid") != mb_int(lease->holder, "pid") ||
                              !mb_is(found, "host", mb_text(lease->holder, "host")));
    return exists(lease, lease->number) && !replaced && !exists(lease, lease->number + 1);
}

static void beat(void *context)
{
    mb_lease *lease = context;
    const double now = mb_now();
    if (now - lease->last_beat < HEARTBEAT)
        return;
    if (now - lease->last_beat >= BRIEF_TIMEOUT && !is_held(lease)) {
        g_autofree char *text = g_strdup_printf(
            "another run has taken over %s while this one was suspended, so this one ends",
            lease->folder);
        if (on_lost)
            on_lost(text);
        return;
    }
    lease->last_beat = now;
    json_object_set_new(lease->holder, "beats", json_integer(mb_int(lease->holder, "beats") + 1));
    (void)write_holder(lease, 0);
}

/* A process id is poor evidence: a zombie keeps it, and in a container it may even be our own. */
static bool died_on_this_host(const mb_lease *lease, const char *text, mb_takeover takeover)
{
    json_auto_t *holder = text ? json_loads(text, 0, NULL) : NULL;
    const int64_t pid = mb_int(holder, "pid");
    if (!mb_is(holder, "host", mb_text(lease->holder, "host")) || pid <= 0 || pid > G_MAXINT)
        return false;
    return takeover == MB_TAKEOVER_UNDER_LOCK || pid == getpid() ||
           (kill((pid_t)pid, 0) != 0 && errno == ESRCH);
}

static int timeout_of(const mb_lease *lease, unsigned number)
{
    g_autofree char *path = path_of(lease, number);
    GStatBuf status;
    bool old = g_lstat(path, &status) == 0 && difftime(time(NULL), status.st_mtime) > CLOCK_SKEW;
    return old ? BRIEF_TIMEOUT : TIMEOUT;
}

static void announce_wait(const mb_lease *lease, int timeout)
{
    g_autofree char *text = g_strdup_printf(
        "a run that had %s has fallen silent. This one takes over if that lasts for %d s",
        lease->folder, timeout);
    if (on_waiting)
        on_waiting(text);
}

/* Watches the file until it changes, or for the timeout. */
static bool is_dead(const mb_lease *lease, unsigned number, mb_takeover takeover)
{
    g_autofree char *first = read_holder(lease, number);
    if (died_on_this_host(lease, first, takeover))
        return true;
    const int timeout = timeout_of(lease, number);
    const int polls_per_second = G_USEC_PER_SEC / POLL_MICROSECONDS;
    for (int polls = 0; polls < timeout * polls_per_second; polls++) {
        if (polls == 2 * HEARTBEAT * polls_per_second)
            announce_wait(lease, timeout);
        g_usleep(POLL_MICROSECONDS);
        g_autofree char *text = read_holder(lease, number);
        if (g_strcmp0(text, first) != 0 || !exists(lease, number))
            return false;
    }
    return true;
}

/* Returns an errno. */
static int create_file(mb_lease *lease, mb_takeover takeover)
{
    unsigned last = 0;
    while (exists(lease, last + 1))
        last++;
    if (last > 0 && (takeover == MB_NO_TAKEOVER || !is_dead(lease, last, takeover)))
        return EBUSY;
    lease->number = last + 1;
    if (write_holder(lease, O_CREAT | O_EXCL))
        return 0;
    return errno == EEXIST ? EBUSY : errno;
}

static void lease_free(mb_lease *lease)
{
    g_free(lease->folder);
    g_free(lease->name);
    json_decref(lease->holder);
    g_free(lease);
}

mb_lease *mb_lease_acquire(const char *folder, const char *name, mb_takeover takeover)
{
    mb_lease *lease = g_new0(mb_lease, 1);
    lease->folder = g_strdup(folder);
    lease->name = g_strdup(name);
    lease->holder = json_pack("{so sI si}", "host", mb_json_string(g_get_host_name()), "pid",
                              (json_int_t)getpid(), "beats", 0);
    const int cause = create_file(lease, takeover);
    if (cause) {
        lease_free(lease);
        errno = cause;
        return NULL;
    }
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&holding);
    held = g_slist_prepend(held, lease);
    lease->last_beat = mb_now();
    lease->ticker = mb_ticker_start(beat, lease);
    return lease;
}

void mb_lease_release(mb_lease *lease)
{
    if (!lease)
        return;
    mb_ticker_stop(lease->ticker);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&holding);
    held = g_slist_remove(held, lease);
    for (unsigned number = is_held(lease) ? lease->number : 0; number > 0; number--) {
        g_autofree char *path = path_of(lease, number);
        (void)g_unlink(path);
    }
    lease_free(lease);
}

/* The files stay, since other threads may still be writing in their folders. */
void mb_leases_expire(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&holding);
    for (const GSList *each = held; each; each = each->next) {
        const mb_lease *lease = each->data;
        g_autofree char *path = path_of(lease, lease->number);
        (void)utime(path, &(struct utimbuf){0});
    }
}
