#include "engine/base/os.h"

#ifdef __APPLE__
#  include <mach-o/dyld.h>

const char *mb_own_program(void)
{
    static char path[4096];
    uint32_t size = sizeof path;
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
const char *mb_own_program(void)
{
    return "/proc/self/exe";
}

void mb_name_process(const char *name)
{
    (void)prctl(PR_SET_NAME, name);
}

#endif
