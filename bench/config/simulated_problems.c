/* Turns a config's problems into those that its simulation would run. */
#include "bench/config/by_size.h"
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

static json_t *as_simulated(const mb_config *config, const json_t *given, mb_error *error)
{
    const mb_node *root = mb_by_size_tree(config, given);
    json_auto_t *settings = mb_section_read(mb_simulation_keys(config->workload),
                                            mb_node_get(root, "simulation"), false, root, error);
    json_t *problem =
        settings ? mb_simulated_problem(config->workload, given, settings, error) : NULL;
    if (settings && !problem)
        mb_config_locate_for(config, given, error);
    return problem;
}

bool mb_config_as_simulated(mb_config *config, mb_error *error)
{
    const mb_node *root = config->document->root;
    const bool simulated = mb_node_get(root, "simulation") || mb_node_get(root, "by_size");
    if (!simulated || !mb_simulation_keys(config->workload) || config->methods)
        return true;
    json_auto_t *problems = json_array();
    for (size_t i = 0; i < json_array_size(config->problems); i++) {
        json_auto_t *problem = as_simulated(config, json_array_get(config->problems, i), error);
        if (!problem)
            return false;
        if (!holds(problems, problem))
            json_array_append(problems, problem);
    }
    json_array_clear(config->problems);
    json_array_extend(config->problems, problems);
    return true;
}
