#define _GNU_SOURCE /* for RTLD_NEXT */
#include "tests/shim/shim.h"

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

void *shim_next(const char *name)
{
    return dlsym(RTLD_NEXT, name);
}

cl_int shim_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out)
{
    if (out && room < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    if (size_out)
        *size_out = size;
    return CL_SUCCESS;
}

void shim_log(const char *format, ...)
{
    const char *path = getenv("SHIM_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(log, format, arguments);
    va_end(arguments);
    fputc('\n', log);
    fclose(log);
}

cl_int shim_violation(cl_int status, const char *limit)
{
    shim_log("violation: %s", limit);
    return status;
}

bool shim_fault(const char *name, const char *options)
{
    if (shim_current() && g_strcmp0(shim_current()->habit, name) == 0)
        return true;
    g_auto(GStrv) faults = g_strsplit(getenv("SHIM_FAULTS") ? getenv("SHIM_FAULTS") : "", " ", -1);
    for (char **fault = faults; *fault; fault++) {
        g_auto(GStrv) parts = g_strsplit(*fault, ":", 2);
        if (g_strcmp0(parts[0], name) == 0 &&
            (!options || !parts[1] || g_regex_match_simple(parts[1], options, 0, 0)))
            return true;
    }
    return false;
}

char *shim_unplugged_mark(void)
{
    return g_strconcat(getenv("SHIM_LOG") ? getenv("SHIM_LOG") : "shim", ".unplugged", NULL);
}

double shim_number(const char *variable, double fallback)
{
    const char *text = getenv(variable);
    return text ? g_ascii_strtod(text, NULL) : fallback;
}

void shim_hang(void)
{
    for (;;)
        pause();
}

void shim_crash(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
    abort();
}
