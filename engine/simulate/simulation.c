#include "engine/simulate/simulation.h"

void *mb_simulation_values(const mb_simulation *simulation, const json_t *settings)
{
    void *values = g_malloc0(simulation->settings_size);
    mb_settings_fill(simulation->settings, settings, values);
    mb_settings_fill(simulation->method->internal_settings, settings, values);
    return values;
}

json_t *mb_simulated_problem(const mb_workload *workload, const json_t *given,
                             const json_t *settings, mb_error *error)
{
    g_autoptr(mb_problem) problem = mb_problem_new(workload, given);
    g_autofree void *values = mb_simulation_values(workload->simulation, settings);
    return workload->simulation->fix(problem, values, error) ? json_deep_copy(problem->json) : NULL;
}
