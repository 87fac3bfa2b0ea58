#include "tests/support/home.h"

#include "engine/base/files.h"

#include <ftw.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char *home;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static void remove_home(void)
{
    nftw(home, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void mb_test_private_home(void)
{
    home = g_dir_make_tmp("muca-bench-XXXXXX", NULL);
    if (!home || chdir(home) != 0 || atexit(remove_home) != 0)
        g_error("cannot make a temporary folder");
    g_setenv("XDG_CACHE_HOME", home, TRUE);
    g_setenv("XDG_DATA_HOME", home, TRUE);
}

void mb_test_empty_store(void)
{
    g_autofree char *folder = mb_data_folder("winners");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_unlink(path);
    }
}
