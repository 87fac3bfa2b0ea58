/* A library to preload that makes PoCL pose as other devices, enforce their limits, and misbehave
 * as real drivers do. docs/testing.md lists its variables. It covers the calls that engine/device
 * makes, from one thread, on the device of the latest context. */
#ifndef SHIM_H
#define SHIM_H

#include <CL/cl.h>
#include <glib.h>
#include <stdbool.h>

/* The function of the real OpenCL library that ours hides. */
#define REAL(function) ((__typeof__(&(function)))shim_next(#function))
void *shim_next(const char *name);

typedef struct {
    const char *key;
    const char *platform, *driver, *vendor; /* no driver: a platform without devices */
    const char *name, *board;               /* no name: PoCL's own device, unchanged */
    const char *extensions;
    const char *language; /* NULL: OpenCL C 1.2 */
    cl_uint vendor_id, units, domain, bus;
    cl_bool unified, cpu;
    size_t group, required_group; /* without and with reqd_work_group_size */
    cl_ulong local, constant, global, allocation, cache;
    size_t image;      /* 0: none */
    const char *habit; /* a fault that it always has */
} shim_profile;

enum { SHIM_MAX_DEVICES = 16 };

/* The profiles of SHIM_DEVICES, and how many. */
cl_uint shim_profiles(const shim_profile **found);

/* Whether ROCm drives it; and the cards that ROCm's OpenCL lists under the masks, and how many. */
bool shim_is_rocm(const shim_profile *profile);
cl_uint shim_rocm_devices(const shim_profile **found);

/* The device of the latest context, and the one that does the work. */
const shim_profile *shim_current(void);
cl_device_id shim_real_device(void);

/* Answer a clGet…Info query. */
cl_int shim_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);

/* Append a line to the file SHIM_LOG. */
void shim_log(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Log that the caller overstepped a limit that it could have known, and return `status`. */
cl_int shim_violation(cl_int status, const char *limit);

/* Whether this fault is switched on for a program with these options; NULL stands for any. */
bool shim_fault(const char *name, const char *options);

/* The file that tells later processes that the devices are gone. Release with g_free. */
char *shim_unplugged_mark(void);

/* The number in an environment variable, or `fallback`. */
double shim_number(const char *variable, double fallback);

typedef struct shim_program {
    cl_program handle;
    struct shim_program *older;
    char *source, *options;
    const char *log; /* of a failure that we made up */
    bool from_binary;
    cl_ulong most_steps; /* that it has been asked for */
} shim_program;

shim_program *shim_program_of(cl_kernel kernel);
size_t shim_largest_group(cl_kernel kernel);

/* Tell NVML how much the latest launch was slowed, and whether it draws much power. */
void shim_nvml_note_launch(double slowdown, bool hungry);

G_GNUC_NORETURN void shim_hang(void);
G_GNUC_NORETURN void shim_crash(void);

#endif
