/* The list of workloads. */
#ifndef MB_REGISTRY_WORKLOADS_H
#define MB_REGISTRY_WORKLOADS_H

#include "engine/workload/workload.h"

extern const mb_workload *const mb_workloads[]; /* ends with NULL */

/* The workload of this name, or NULL. */
const mb_workload *mb_workload_named(const char *name);

#endif
