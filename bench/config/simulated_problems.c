/* Turns a config's problems into those that its simulation would run. */
#include "bench/config/config.h"
#include "bench/config/settings.h"
#include "engine/simulate/simulation.h"

const mb_setting *mb_simulation_keys(const mb_workload *workload)
{
    return workload->simulation ? workload->simulation->settings : NULL;
}

static bool holds(const json_t *list, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), value))
            return true;
    return false;
}

bool mb_config_as_simulated(mb_config *config, mb_error *error)
{
    const mb_node *section = mb_node_get(config->document->root, "simulation");
    const mb_setting *keys = mb_simulation_keys(config->workload);
    if (!section || !keys || config->methods)
        return true;
    json_auto_t *settings = mb_section_read(keys, section, false, section, error);
    if (!settings)
        return false;
    json_auto_t *problems = json_array();
    for (size_t i = 0; i < json_array_size(config->problems); i++) {
        json_auto_t *problem = mb_simulated_problem(
            config->workload, json_array_get(config->problems, i), settings, error);
        if (!problem)
            return mb_config_locate(config, error);
        if (!holds(problems, problem))
            json_array_append(problems, problem);
    }
    json_array_clear(config->problems);
    json_array_extend(config->problems, problems);
    return true;
}
