#include "bench/workloads.h"

#include "kernels/floors/floors.h"
#include "kernels/heisenberg2d/heisenberg.h"
#include "kernels/ising/ising.h"
#include "kernels/muca-ising2d/workload.h"
#include "kernels/muca-potts2d/workload.h"
#include "kernels/potts2d/potts.h"
#include "kernels/spinglass/spinglass.h"
#include "kernels/swendsen-wang/swendsen_wang.h"
#include "kernels/wang-landau/wang_landau.h"
#include "kernels/xy-hmc/xy.h"

#include <string.h>

const mb_workload *const mb_workloads[] = {
    &mb_muca_ising2d,
    &mb_ising2d,
    &mb_ising3d,
    &mb_potts2d,
    &mb_heisenberg2d,
    &mb_spinglass,
    &mb_muca_potts2d,
    &mb_wang_landau,
    &mb_xy_hmc,
    &mb_swendsen_wang,
    &mb_floor_random,
    &mb_floor_bandwidth,
    NULL,
};

const mb_workload *mb_workload_named(const char *name)
{
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        if (strcmp((*workload)->name, name) == 0)
            return *workload;
    return NULL;
}
