#include "bench/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

/* It stays behind, and so also marks the folders of runs of another kind. */
#define LOCK_FILE ".muca-bench.lock"

static bool has(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool has_files(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));)
        if (strcmp(name, LOCK_FILE) != 0)
            return true;
    return false;
}

/* NULL with `busy` set if another run has the folder. */
static mb_folder *lock(const char *path, bool *busy, mb_error *error)
{
    g_autofree char *file = g_build_filename(path, LOCK_FILE, NULL);
    bool writable = g_mkdir_with_parents(path, 0777) == 0 && access(path, W_OK) == 0;
    int descriptor = writable ? open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    *busy = false;
    if (descriptor < 0) {
        mb_refuse(error, "cannot write in the folder %s: %s. Choose another with --out", path,
                  g_strerror(errno));
        return NULL;
    }
    /* Some cluster file systems have no locks; a run there goes ahead without one. */
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        *busy = true;
        mb_refuse(error,
                  "another run is using %s. Wait for it, or choose another folder with --out",
                  path);
        return NULL;
    }
    mb_folder *folder = g_new(mb_folder, 1);
    *folder = (mb_folder){.path = g_strdup(path), .lock = descriptor};
    return folder;
}

static char *numbered(const char *name, unsigned number)
{
    return number == 1 ? g_strdup_printf("results/%s", name)
                       : g_strdup_printf("results/%s-%u", name, number);
}

static mb_folder *claim_named(const char *path, const char *marker, bool resume, mb_error *error)
{
    /* A copy of a run may have lost its hidden file and its journal. */
    bool used = (has(path, LOCK_FILE) && has_files(path)) || has(path, "best.csv") ||
                has(path, "report.html");
    bool busy = false;
    g_autoptr(mb_folder) folder = lock(path, &busy, error);
    if (!folder)
        return NULL;
    bool marked = marker && has(path, marker);
    folder->resumed = resume && marked;
    if (!folder->resumed && (used || marked)) {
        mb_refuse(error, "%s holds an earlier run. Choose another folder with --out%s", path,
                  marked ? ", or go on with --resume" : "");
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static mb_folder *claim_fresh(const char *name, mb_error *error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *path = numbered(name, number);
        if (has_files(path))
            continue;
        bool busy = false;
        g_autoptr(mb_folder) folder = lock(path, &busy, error);
        if (folder ? !has_files(path) : !busy)
            return g_steal_pointer(&folder);
    }
}

static char *last_run(const char *name, const char *marker)
{
    char *last = NULL;
    for (unsigned number = 1;; number++) {
        g_autofree char *path = numbered(name, number);
        if (!g_file_test(path, G_FILE_TEST_EXISTS))
            return last;
        if (has(path, marker)) {
            g_free(last);
            last = g_steal_pointer(&path);
        }
    }
}

mb_folder *mb_folder_claim(const char *out, const char *name, const char *marker, bool resume,
                           mb_error *error)
{
    g_autofree char *last = resume && !out ? last_run(name, marker) : NULL;
    if (out || last)
        return claim_named(out ? out : last, marker, resume, error);
    return claim_fresh(name, error);
}

void mb_folder_release(mb_folder *folder)
{
    if (!folder)
        return;
    close(folder->lock);
    g_free(folder->path);
    g_free(folder);
}
