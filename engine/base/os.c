#include "engine/base/os.h"

#include <glib.h>

#ifdef __APPLE__
#  include <mach-o/dyld.h>

char *mb_own_program(void)
{
    uint32_t size = 0;
    _NSGetExecutablePath(NULL, &size);
    char *path = g_malloc(size);
    _NSGetExecutablePath(path, &size);
    return path;
}

void mb_name_process(const char *name)
{
    (void)name;
}

#else
#  include <sys/prctl.h>

/* The link leads to the running image even after `make` has replaced the file. */
char *mb_own_program(void)
{
    return g_strdup("/proc/self/exe");
}

void mb_name_process(const char *name)
{
    (void)prctl(PR_SET_NAME, name);
}

#endif
