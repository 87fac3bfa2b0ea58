#include "engine/device/cache_fallback.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *scratch; /* until the process ends */

/* Whether the folder can be written, or else made. */
static bool is_writable(const char *folder)
{
    if (g_file_test(folder, G_FILE_TEST_EXISTS))
        return g_file_test(folder, G_FILE_TEST_IS_DIR) && access(folder, W_OK | X_OK) == 0;
    g_autofree char *parent = g_path_get_dirname(folder);
    return !g_file_test(folder, G_FILE_TEST_IS_SYMLINK) && !g_str_equal(parent, folder) &&
           is_writable(parent);
}

/* g_get_user_cache_dir would remember its answer, although we may yet change it. */
static char *in_cache_home(const char *name)
{
    const char *base = g_getenv("XDG_CACHE_HOME");
    return base && *base ? g_build_filename(base, name, NULL)
                         : g_build_filename(g_get_home_dir(), ".cache", name, NULL);
}

static char *pocl_cache(void)
{
    const char *given = g_getenv("POCL_CACHE_DIR");
    if (given)
        return g_strdup(given);
    return g_getenv("XDG_CACHE_HOME") || g_getenv("HOME") ? in_cache_home("pocl/kcache")
                                                          : g_strdup("/tmp/pocl/kcache");
}

bool mb_check_pocl_cache(mb_error *error)
{
    g_autofree char *folder = pocl_cache();
    return is_writable(folder) || mb_fail(error,
                                          "PoCL needs a cache, and %s cannot be written" MB_REMEDY
                                          "Set POCL_CACHE_DIR to a folder that can",
                                          folder);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *facts,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *place)
{
    (void)remove(path);
    return 0;
}

static void remove_scratch(void)
{
    enum { OPEN_FOLDERS = 8 };
    (void)nftw(scratch, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void leave_session(G_GNUC_UNUSED void *data)
{
    (void)setsid();
}

/* Clean up after an exit that runs no handler. A shell removes the folder once this process and its
 * workers, which inherit the pipe, are all gone. */
static void start_cleaner(void)
{
    char *argv[] = {"/bin/sh", "-c", "trap '' HUP INT TERM USR1 USR2; read -r _; rm -rf -- \"$0\"",
                    scratch, NULL};
    int input = -1;
    if (g_spawn_async_with_pipes(NULL, argv, NULL,
                                 G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_STDERR_TO_DEV_NULL,
                                 leave_session, NULL, NULL, &input, NULL, NULL, NULL))
        (void)fcntl(input, F_SETFD, 0);
}

static void point_at_scratch(const char *variable)
{
    if (!scratch) {
        scratch = g_dir_make_tmp("muca-bench-cache-XXXXXX", NULL);
        if (!scratch)
            return;
        (void)atexit(remove_scratch);
        start_cleaner();
    }
    g_setenv(variable, scratch, TRUE);
}

/* Exact densities of states take long to compute, so those in the old cache stay in reach. */
static void link_exact_tables(const char *old_cache)
{
    g_autofree char *tables = g_build_filename(old_cache, "exact", NULL);
    g_autofree char *cache = in_cache_home("muca-bench");
    g_autofree char *link = g_build_filename(cache, "exact", NULL);
    if (g_file_test(tables, G_FILE_TEST_IS_DIR) && g_mkdir_with_parents(cache, 0700) == 0)
        (void)!symlink(tables, link);
}

void mb_replace_read_only_caches(void)
{
    g_autofree char *own = in_cache_home("muca-bench");
    if (!is_writable(own)) {
        point_at_scratch("XDG_CACHE_HOME");
        link_exact_tables(own);
    }
    if (!mb_check_pocl_cache(NULL))
        point_at_scratch("POCL_CACHE_DIR");
}
