#include "bench/simulations.h"

#include "bench/exact_cache.h"
#include "kernels/heisenberg2d/heisenberg.h"
#include "kernels/muca-ising2d/simulation.h"
#include "kernels/spinglass/spinglass.h"

static const mb_simulation_entry entries[] = {
    {&mb_muca_ising2d_simulation, mb_exact_check},
    {&mb_heisenberg2d_simulation, NULL},
    {&mb_spinglass_simulation, NULL},
};

const mb_simulation_entry *mb_simulation_for(const mb_workload *workload)
{
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++)
        if (entries[i].simulation->workload == workload)
            return &entries[i];
    return NULL;
}

const mb_setting *mb_simulation_keys(const mb_workload *workload)
{
    const mb_simulation_entry *entry = mb_simulation_for(workload);
    return entry ? entry->simulation->settings : NULL;
}
