#include "bench/registry/workloads.h"

#include "kernels/dos-ising/workload.h"
#include "kernels/floors/floors.h"
#include "kernels/heisenberg2d/workload.h"
#include "kernels/ising/workload.h"
#include "kernels/muca-ising2d/workload.h"
#include "kernels/muca-potts2d/workload.h"
#include "kernels/potts2d/workload.h"
#include "kernels/spinglass/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "kernels/wang-landau/workload.h"
#include "kernels/xy-hmc/workload.h"

#include <string.h>

const mb_workload *const mb_workloads[] = {
    &mb_muca_ising2d, &mb_ising2d,      &mb_ising3d,      &mb_potts2d,         &mb_heisenberg2d,
    &mb_spinglass,    &mb_muca_potts2d, &mb_wang_landau,  &mb_xy_hmc,          &mb_swendsen_wang,
    &mb_dos_ising2d,  &mb_dos_ising3d,  &mb_floor_random, &mb_floor_bandwidth, NULL,
};

const mb_workload *mb_workload_named(const char *name)
{
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        if (strcmp((*workload)->name, name) == 0)
            return *workload;
    return NULL;
}
