/* The machine as hwloc sees it. It is explored once, on first use. */
#ifndef MB_DEVICE_TOPOLOGY_H
#define MB_DEVICE_TOPOLOGY_H

#include "engine/device/device.h"

/* Call this before hwloc or MPI starts. Some of hwloc's plugins load the system's C++ library.
 * After that, a driver that needs a newer one of its own, as Intel's from conda does, cannot be
 * loaded. */
void mb_disable_hwloc_plugins(void);

/* {name, os, cpu, packages, numa_nodes, cores, threads, l1_bytes, l2_bytes, l3_bytes,
 * memory_bytes}. `threads` counts those that this process may use. */
json_t *mb_host_json(void);

/* Pin the calling thread to the cores nearest a GPU. Does nothing for a CPU device, whose threads
 * would inherit the binding. Returns whether it pinned. */
bool mb_pin_near(const mb_device *device);

/* 0 if a card is attached to cores that this process may use, or its place is unknown. Otherwise
 * the levels of the machine between them. */
int mb_numa_distance(const mb_device *device);

/* The processors that this process may use, such as "0-3,8". Release with g_free. */
char *mb_binding(void);

/* Give PoCL, which ignores the binding, this process's part of the processors that `sharers`
 * processes may use, unless the user has set a count. It changes the environment, before OpenCL
 * starts. */
void mb_limit_cpu_threads(unsigned sharers);

/* Fill in a device's NUMA node and, for a CPU, its caches. */
void mb_topology_describe(mb_device *device);

/* A graphics card or compute accelerator on the PCI bus, whether or not it has a driver. */
typedef struct {
    const char *vendor; /* as in mb_device */
    char pci[32];
    char name[128]; /* from the PCI database, or "PCI device vvvv:dddd" */
} mb_pci_gpu;

/* An array of mb_pci_gpu for the known vendors; empty where the bus cannot be seen. */
GArray *mb_pci_gpus(void);

/* Whether work on one device of a machine may slow the other. Only two discrete cards that are
 * known to differ do not: the CPU compiles for every device, and an integrated GPU shares its
 * memory. */
bool mb_share_hardware(const mb_device *a, const mb_device *b);

#endif
