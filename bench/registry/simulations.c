#include "bench/registry/simulations.h"

#include "bench/registry/exact_ising_cache.h"
#include "kernels/heisenberg2d/workload.h"
#include "kernels/ising/workload.h"
#include "kernels/muca-ising2d/workload.h"
#include "kernels/muca-potts2d/workload.h"
#include "kernels/potts2d/workload.h"
#include "kernels/spinglass/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "kernels/wang-landau/workload.h"
#include "kernels/xy-hmc/workload.h"
#include "physics/exact/exact.h"
#include "physics/methods/wang-landau/wang_landau.h"

static bool add_kaufman(const json_t *problem, mb_findings *findings, G_GNUC_UNUSED mb_error *error)
{
    mb_exact_compare((size_t)mb_int(problem, "L"), NULL, findings);
    return true;
}

static bool add_accuracy(const json_t *problem, mb_findings *findings, mb_error *error)
{
    if (!mb_exact_check(problem, findings, error))
        return false;
    mb_wang_landau_accuracy(findings);
    return true;
}

static bool add_kaufman_to_ising(const json_t *problem, mb_findings *findings, mb_error *error)
{
    return !mb_is(problem, "q", "ising") || add_kaufman(problem, findings, error);
}

static const mb_simulation_entry entries[] = {
    {&mb_muca_ising2d_simulation, mb_exact_check},
    {&mb_wang_landau_simulation, add_accuracy},
    {&mb_ising2d_simulation, add_kaufman},
    {&mb_ising3d_simulation, NULL},
    {&mb_potts2d_simulation, NULL},
    {&mb_heisenberg2d_simulation, NULL},
    {&mb_spinglass_simulation, NULL},
    {&mb_swendsen_wang_simulation, add_kaufman_to_ising},
    {&mb_muca_potts2d_simulation, mb_muca_potts_compare},
    {&mb_xy_hmc_simulation, NULL},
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
