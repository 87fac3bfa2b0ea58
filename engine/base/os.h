/* The functions that differ between operating systems. */
#ifndef MB_BASE_OS_H
#define MB_BASE_OS_H

#include <glib.h>
#include <stdint.h>

/* A path that executes this program again. */
const char *mb_own_program(void);

/* Set the name that `ps` and `top` show for this process, where that is possible. */
void mb_name_process(const char *name);

/* Give the threads that start from now on at least the usual 8 MiB of stack, where that is
 * possible. CPU runtimes keep a kernel's private arrays there, and glibc gives only 2 MiB under
 * `ulimit -s unlimited`. */
void mb_raise_thread_stack_size(void);

/* A GPU in the topology of KFD, which is AMD's compute driver in Linux. */
typedef struct {
    unsigned domain, location; /* PCI; the location is bus << 8 | device << 3 | function */
    uint64_t unique_id;        /* 0 if it has none */
} mb_kfd_gpu;

/* An array of the mb_kfd_gpu that this process may open, in the order in which ROCm counts them.
 * A cgroup or a container may keep it from some. */
GArray *mb_kfd_gpus(void);

#endif
