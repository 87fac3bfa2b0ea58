#include "tests/support/home.h"

#include <ftw.h>
#include <glib.h>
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
