/* The machine as hwloc sees it. */
#ifndef MB_TOPOLOGY_H
#define MB_TOPOLOGY_H

#include "engine/device/device.h"

/* {name, os, cpu, packages, numa_nodes, cores, threads, l1_bytes, l2_bytes, l3_bytes,
 * memory_bytes}. `threads` counts those that this process may use. */
json_t *mb_host_json(void);

/* Pin the calling thread to the cores nearest a GPU. Does nothing for a CPU device, whose threads
 * would inherit the binding. Returns whether it pinned. */
bool mb_pin_near(const mb_device *device);

#endif
