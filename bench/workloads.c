#include "bench/workloads.h"

#include <string.h>

const mb_workload *const mb_workloads[] = {
    NULL,
};

const mb_workload *mb_workload_named(const char *name)
{
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        if (strcmp((*workload)->name, name) == 0)
            return *workload;
    return NULL;
}
