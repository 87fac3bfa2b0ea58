/* The list of workloads that can be simulated. */
#ifndef MB_REGISTRY_SIMULATIONS_H
#define MB_REGISTRY_SIMULATIONS_H

#include "engine/simulate/simulation.h"

typedef struct {
    const mb_simulation *simulation;
    /* Add exact results to the simulation's, for comparison. May be NULL. */
    bool (*check)(const json_t *problem, mb_findings *findings, mb_error *error);
} mb_simulation_entry;

/* NULL for a workload that can only be tuned. */
const mb_simulation_entry *mb_simulation_for(const mb_workload *workload);

/* The settings of a config's `simulation` section, or NULL; for mb_config_read. */
const mb_setting *mb_simulation_keys(const mb_workload *workload);

#endif
