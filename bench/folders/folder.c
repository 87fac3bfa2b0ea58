#include "bench/folders/folder.h"

#include "engine/simulate/checkpoint.h"
#include "engine/tune/records/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* The folders that this process has locked. */
static GSList *locked;
static GMutex locking;

static bool has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_files(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (strcmp(name, MB_LOCK_FILE) != 0 && !g_str_has_prefix(name, MB_LEASE_PREFIX))
            return true;
    return false;
}

static bool has_checkpoint(const char *path)
{
    g_autofree char *last = g_build_filename(path, MB_CHECKPOINT_FILE, NULL);
    return g_file_test(last, G_FILE_TEST_IS_REGULAR) || has(path, MB_PREVIOUS_CHECKPOINT_FILE);
}

bool mb_simulation_folder(const char *folder)
{
    return has(folder, MB_SIMULATION_FILE);
}

const char *mb_folder_run(const char *path)
{
    static const char *const records[] = {MB_JOURNAL_FILE, MB_SIMULATION_FILE, MB_STUDY_FILE,
                                          MB_SCALING_FILE};
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        if (has(path, records[i]))
            return records[i];
    if (has_checkpoint(path))
        return MB_SIMULATION_FILE;
    bool cudamuca = has(path, MB_CUDAMUCA_HISTORY) &&
                    (has(path, MB_CUDAMUCA_STATS) || has(path, MB_CUDAMUCA_CHECKPOINTS));
    return cudamuca ? MB_CUDAMUCA_STATS : NULL;
}

/* Either checkpoint is enough to resume from. */
static bool can_resume(const char *path, const char *marker)
{
    if (!marker)
        return false;
    return g_str_equal(marker, MB_CHECKPOINT_FILE)
               ? has_checkpoint(path)
               : has(path, marker) || g_strcmp0(mb_folder_run(path), marker) == 0;
}

/* An fcntl lock does not exclude its own process, which loses it by closing any descriptor of the
 * file. So such a file must be known without being opened. */
static bool is_locked_here(const char *file)
{
    struct stat status;
    if (stat(file, &status) != 0)
        return false;
    for (const GSList *each = locked; each; each = each->next) {
        const struct stat *held = &((const mb_folder *)each->data)->lock_status;
        if (held->st_dev == status.st_dev && held->st_ino == status.st_ino)
            return true;
    }
    return false;
}

/* Returns an errno, which is EBUSY if another has the lock. GPFS keeps fcntl's locks between nodes,
 * but not flock's. Where there are no locks at all, the lease must do. */
static int lock_file(mb_folder *folder, bool *granted)
{
    g_autofree char *file = g_build_filename(folder->path, MB_LOCK_FILE, NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&locking);
    if (is_locked_here(file))
        return EBUSY;
    folder->lock = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0 || fstat(folder->lock, &folder->lock_status) != 0)
        return errno;
    locked = g_slist_prepend(locked, folder);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    *granted = fcntl(folder->lock, F_SETLK, &whole) == 0;
    return !*granted && (errno == EAGAIN || errno == EACCES) ? EBUSY : 0;
}

/* Returns an errno, as lock_file does. A lock that is granted may hold on this node only. */
static int lock_and_lease(mb_folder *folder, bool take_over)
{
    if (g_mkdir_with_parents(folder->path, 0777) != 0 || access(folder->path, W_OK) != 0)
        return errno;
    bool granted = false;
    const int cause = lock_file(folder, &granted);
    if (cause)
        return cause;
    const mb_takeover how = granted ? MB_TAKEOVER_UNDER_LOCK : MB_TAKEOVER;
    folder->lease = mb_lease_acquire(folder->path, "run", take_over ? how : MB_NO_TAKEOVER);
    return folder->lease ? 0 : errno;
}

/* NULL with `busy` set if another run has the folder. */
static mb_folder *lock(const char *path, bool take_over, bool *busy, mb_error *error)
{
    g_autoptr(mb_folder) folder = g_new(mb_folder, 1);
    *folder = (mb_folder){.path = g_strdup(path), .lock = -1};
    const int cause = lock_and_lease(folder, take_over);
    /* A run of cudamuca removes the folder of its checkpoints as it ends. */
    *busy = cause == EBUSY || (cause == ENOENT && folder->lock >= 0);
    if (!cause)
        return g_steal_pointer(&folder);
    if (!*busy)
        mb_refuse(error, "cannot write in the folder %s: %s" MB_REMEDY "Choose another%s", path,
                  g_strerror(cause), mb_phrase->folder_option);
    return NULL;
}

static char *numbered(const char *name, guint64 number)
{
    return number == 1 ? g_strdup_printf("results/%s", name)
                       : g_strdup_printf("results/%s-%" G_GUINT64_FORMAT, name, number);
}

/* A copy of a run may have lost its journal, and a tuning run may read a file of the user's. */
static const char *result_in(const char *path, const char *marker)
{
    static const char *const names[] = {"report.html", "best.csv", "measurements.csv",
                                        "floor-measurements.csv"};
    size_t count = g_strcmp0(marker, MB_JOURNAL_FILE) == 0 ? G_N_ELEMENTS(names) : 2;
    for (size_t i = 0; i < count; i++)
        if (has(path, names[i]))
            return names[i];
    return NULL;
}

static mb_folder *try_named(const char *path, const char *marker, bool resume, bool *busy,
                            mb_error *error)
{
    g_autoptr(mb_folder) folder = lock(path, true, busy, error);
    if (!folder)
        return NULL;
    bool marked = can_resume(path, marker);
    folder->resumed = resume && marked;
    if (folder->resumed)
        return g_steal_pointer(&folder);
    const char *result = result_in(path, marker);
    if (marked || mb_folder_run(path))
        mb_refuse(error, "%s holds an earlier run" MB_REMEDY "Choose another folder%s%s", path,
                  mb_phrase->folder_option, marked ? mb_phrase->or_resume : "");
    else if (result)
        mb_refuse(error,
                  "%s holds an earlier run's %s, or a file of that name" MB_REMEDY
                  "Rename it, or choose another folder%s",
                  path, result, mb_phrase->folder_option);
    else
        return g_steal_pointer(&folder);
    return NULL;
}

mb_folder *mb_folder_try(const char *path, const char *marker, bool *busy, mb_error *error)
{
    return try_named(path, marker, true, busy, error);
}

bool mb_folder_refuse_busy(const char *path, mb_error *error)
{
    return mb_refuse(error,
                     "another run is using %s" MB_REMEDY "Wait for it, or choose another folder%s",
                     path, mb_phrase->folder_option);
}

static mb_folder *claim_named(const char *path, const char *marker, bool resume, mb_error *error)
{
    bool busy = false;
    mb_folder *folder = try_named(path, marker, resume, &busy, error);
    if (busy)
        mb_folder_refuse_busy(path, error);
    return folder;
}

static mb_folder *claim_fresh(const char *name, guint64 first, mb_error *error)
{
    for (guint64 number = first;; number++) {
        g_autofree char *path = numbered(name, number);
        if (has_files(path))
            continue;
        bool busy = false;
        g_autoptr(mb_folder) folder = lock(path, false, &busy, error);
        if (folder ? !has_files(path) : !busy)
            return g_steal_pointer(&folder);
    }
}

/* The folder ising-64 may be the first run of the config ising-64, and no run of the config ising.
 */
static bool is_of_config(const char *path, const char *marker, const char *folder_name)
{
    g_autofree char *file = g_build_filename(path, marker, NULL);
    json_auto_t *first = g_file_test(file, G_FILE_TEST_IS_REGULAR)
                             ? json_load_file(file, JSON_DISABLE_EOF_CHECK, NULL)
                             : NULL;
    return mb_is(first, "config_name", folder_name);
}

/* The main file of the run in a folder, if it counts among the runs of this kind; or NULL. A config
 * may be a single simulation at one time, and a study at another. */
static const char *kindred_run(const char *path, const char *marker)
{
    const char *other = g_strcmp0(marker, MB_SIMULATION_FILE) == 0 ? MB_STUDY_FILE
                        : g_strcmp0(marker, MB_STUDY_FILE) == 0    ? MB_SIMULATION_FILE
                                                                   : NULL;
    return can_resume(path, marker) ? marker : can_resume(path, other) ? other : NULL;
}

/* The highest number of a folder that holds such a run, or 0. Any before it may have been deleted.
 */
static guint64 last_run(const char *name, const char *marker)
{
    g_autofree char *first = numbered(name, 1);
    g_autofree char *prefix = g_strconcat(name, "-", NULL);
    guint64 last = kindred_run(first, marker) != NULL;
    g_autoptr(GDir) listing = g_dir_open("results", 0, NULL);
    for (const char *entry = NULL; listing && (entry = g_dir_read_name(listing));) {
        guint64 number = 0;
        if (!g_str_has_prefix(entry, prefix) ||
            !g_ascii_string_to_unsigned(entry + strlen(prefix), 10, 2, G_MAXINT32, &number, NULL) ||
            number < last)
            continue;
        g_autofree char *path = numbered(name, number);
        const char *found = kindred_run(path, marker);
        if (found && !is_of_config(path, found, entry))
            last = number;
    }
    return last;
}

char *mb_folder_to_resume(const char *out, const char *name, const char *marker)
{
    if (out)
        return g_strdup(out);
    guint64 last = last_run(name, marker);
    return last ? numbered(name, last) : NULL;
}

mb_folder *mb_folder_claim(const char *out, const char *name, const char *marker, bool resume,
                           mb_error *error)
{
    if (out)
        return claim_named(out, marker, resume, error);
    guint64 last = last_run(name, marker);
    g_autofree char *path = resume && last ? numbered(name, last) : NULL;
    return path ? claim_named(path, marker, resume, error) : claim_fresh(name, last + 1, error);
}

void mb_folder_release(mb_folder *folder)
{
    if (!folder)
        return;
    mb_lease_release(folder->lease);
    g_mutex_lock(&locking);
    locked = g_slist_remove(locked, folder);
    if (folder->lock >= 0)
        close(folder->lock);
    g_mutex_unlock(&locking);
    g_free(folder->path);
    g_free(folder);
}
