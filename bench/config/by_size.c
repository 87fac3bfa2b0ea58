#include "bench/config/by_size.h"

#include "bench/config/schema.h"
#include "bench/config/settings.h"
#include "engine/base/text.h"

static const char *const sections[] = {"problem", "simulation", NULL};

static const mb_node *shared(const mb_config *config, const char *section)
{
    return mb_node_get(config->document->root, section);
}

/* The index of the first entry for this size, or −1. */
static int entry_of(const mb_node *sizes, int64_t L)
{
    for (size_t i = 0; i < mb_node_size(sizes); i++) {
        int64_t size = 0;
        if (mb_parse_integer(mb_node_key(sizes, i)->text, &size, NULL) && size == L)
            return (int)i;
    }
    return -1;
}

mb_node *mb_by_size_tree(const mb_config *config, const json_t *problem)
{
    const mb_node *sizes = shared(config, "by_size");
    const int index = entry_of(sizes, mb_int(problem, "L"));
    mb_yaml view = *config->document;
    for (const char *const *section = sections; index >= 0 && *section; section++) {
        const mb_node *own = mb_node_get(mb_node_item(sizes, (size_t)index), *section);
        if (own)
            mb_yaml_set(&view, *section,
                        (mb_node *)mb_yaml_overlay(&view, shared(config, *section), own), NULL);
    }
    return view.root;
}

static const json_t *listed_values(const mb_config *config, const char *name)
{
    return json_object_get(json_object_get(config->values, "problem"), name);
}

/* A size that the command line has left out is no mistake in the file. */
static bool check_size(const mb_config *config, size_t index, mb_error *error)
{
    const mb_node *sizes = shared(config, "by_size"), *key = mb_node_key(sizes, index);
    int64_t L = 0;
    if (!mb_parse_integer(key->text, &L, NULL))
        return mb_node_refuse(key, error,
                              "by_size" MB_CAUSE "'%.80s' is not a lattice size" MB_REMEDY
                              "Write lines like '32: {simulation: {...}}', one for each size",
                              key->text);
    if (entry_of(sizes, L) != (int)index)
        return mb_node_refuse(key, error,
                              "by_size" MB_CAUSE "the size %lld comes twice" MB_REMEDY "Remove one",
                              (long long)L);
    const json_t *listed = listed_values(config, "L");
    for (size_t i = 0; i < json_array_size(listed); i++)
        if (json_integer_value(json_array_get(listed, i)) == L)
            return true;
    return mb_node_get(shared(config, "problem"), "L")->line == 0 ||
           mb_node_refuse(key, error,
                          "by_size" MB_CAUSE "problem.L does not have the size %lld" MB_REMEDY
                          "Add it there, or remove it here",
                          (long long)L);
}

static bool check_values(const mb_setting *setting, const mb_node *section, mb_error *error)
{
    for (; setting->name; setting++) {
        const mb_node *node = mb_node_get(section, setting->name);
        json_auto_t *value = node ? mb_setting_read(setting, node, error) : NULL;
        if (node && !value)
            return false;
    }
    return true;
}

static bool refuse_shared(const mb_node *entry, const char *section, const char *name,
                          mb_error *error)
{
    const mb_node *key = mb_node_find_key(mb_node_get(entry, section), name);
    return !key || mb_node_refuse(key, error,
                                  "%s" MB_CAUSE "it cannot be set for one size" MB_REMEDY
                                  "Set it under the top-level '%s:'",
                                  name, section);
}

static bool check_entry(const mb_config *config, const mb_node *key, const mb_node *entry,
                        mb_error *error)
{
    const mb_setting *problem = config->workload->settings;
    const mb_setting *simulation = mb_simulation_keys(config->workload);
    g_autofree const char **problem_keys = mb_setting_names(problem);
    g_autofree const char **simulation_keys = mb_setting_names(simulation);
    const mb_schema known = {
        (const char **)sections,
        {[MB_PROBLEM_KEYS] = problem_keys, [MB_SIMULATION_KEYS] = simulation_keys}};
    if (entry->kind != MB_NODE_MAP && entry->kind != MB_NODE_EMPTY)
        return mb_node_refuse(key, error,
                              "by_size" MB_CAUSE "expected settings for this size" MB_REMEDY
                              "Put them under 'problem:' or 'simulation:', with no dash in front");
    return mb_schema_check(&known, entry, error) && refuse_shared(entry, "problem", "L", error) &&
           refuse_shared(entry, "simulation", "walltime", error) &&
           check_values(problem, mb_node_get(entry, "problem"), error) &&
           check_values(simulation, mb_node_get(entry, "simulation"), error);
}

static bool apply(const mb_config *config, json_t *problem, mb_error *error)
{
    const mb_node *section = mb_node_get(mb_by_size_tree(config, problem), "problem");
    for (const mb_setting *setting = config->workload->settings; setting->name; setting++) {
        const mb_node *node = mb_node_get(section, setting->name);
        if (node == mb_node_get(shared(config, "problem"), setting->name))
            continue;
        if (json_array_size(listed_values(config, setting->name)) > 1)
            return mb_node_refuse(node, error,
                                  "%s" MB_CAUSE "every size runs all the values that problem.%s "
                                  "lists" MB_REMEDY "Remove this, or give one value there",
                                  setting->name, setting->name);
        json_object_set_new(problem, setting->name, mb_setting_read(setting, node, NULL));
    }
    return true;
}

bool mb_by_size_read(mb_config *config, mb_error *error)
{
    const mb_node *sizes = shared(config, "by_size");
    const mb_node *key = mb_node_find_key(config->document->root, "by_size");
    if (!sizes || sizes->kind == MB_NODE_EMPTY)
        return true;
    if (!config->workload->simulation || !mb_node_get(shared(config, "problem"), "L"))
        return mb_node_refuse(key, error,
                              "by_size" MB_CAUSE "it is only for a workload that can be "
                              "simulated" MB_REMEDY "Remove it");
    if (sizes->kind != MB_NODE_MAP)
        return mb_node_refuse(key, error,
                              "by_size" MB_CAUSE "expected lattice sizes as keys" MB_REMEDY
                              "Write lines like '32: {simulation: {...}}', with no dash in front");
    for (size_t i = 0; i < mb_node_size(sizes); i++)
        if (!check_size(config, i, error) ||
            !check_entry(config, mb_node_key(sizes, i), mb_node_item(sizes, i), error))
            return false;
    for (size_t i = 0; i < json_array_size(config->problems); i++)
        if (!apply(config, json_array_get(config->problems, i), error))
            return false;
    return true;
}
