#include "bench/config/config.h"

#include "bench/config/by_size.h"
#include "bench/config/find.h"
#include "bench/config/kernel.h"
#include "bench/config/methods.h"
#include "bench/config/schema.h"
#include "bench/config/settings.h"
#include "bench/config/variants.h"
#include "bench/registry/workloads.h"
#include "engine/base/text.h"
#include "engine/custom_kernel/custom.h"
#include "engine/tune/space/space.h"

#include <string.h>

void mb_config_free(mb_config *config)
{
    if (!config)
        return;
    g_free(config->path);
    g_free(config->text);
    g_free(config->name);
    g_strfreev(config->sets);
    json_decref(config->values);
    json_decref(config->problems);
    json_decref(config->space);
    if (config->parts)
        g_ptr_array_unref(config->parts);
    g_free(config->methods);
    mb_custom_free(config->custom);
    mb_yaml_free(config->document);
    g_free(config);
}

/* The key at a path, or the innermost one on the way to it, or the root. */
static const mb_node *place_of(const mb_config *config, const char *path)
{
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    const mb_node *map = config->document->root, *place = map;
    for (char **key = keys; *key && mb_node_get(map, *key); key++) {
        place = mb_node_find_key(map, *key);
        map = mb_node_get(map, *key);
    }
    return place;
}

bool mb_config_locate(const mb_config *config, mb_error *error)
{
    g_autofree char *path = g_strconcat("problem.", error->key, NULL);
    const bool top_level = mb_node_get(config->document->root, error->key);
    error->fault = MB_BAD_INPUT;
    return mb_node_locate(
        place_of(config, top_level || strchr(error->key, '.') ? error->key : path), error);
}

bool mb_config_locate_for(const mb_config *config, const json_t *problem, mb_error *error)
{
    mb_yaml sized = {.root = mb_by_size_tree(config, problem)};
    return mb_config_locate(&(mb_config){.document = &sized}, error);
}

static bool apply_arguments(mb_yaml *document, const mb_arguments *arguments, mb_error *error)
{
    for (char **set = arguments->sets; set && *set; set++)
        if (!mb_yaml_assign(document, "--set", *set, error))
            return false;
    if (!arguments->device)
        return true;
    g_autofree char *text = g_utf8_make_valid(arguments->device, -1);
    mb_node *selector = mb_yaml_node(document, MB_NODE_TEXT, "--device", 0, text);
    selector->quoted = true; /* a device's name may hold commas */
    return mb_yaml_set(document, "devices", selector, error);
}

static const mb_workload *find_workload(const mb_node *root, const mb_schema *known,
                                        mb_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++)
        g_ptr_array_add(names, (char *)(*workload)->name);
    g_ptr_array_add(names, NULL);
    g_autofree char *words = g_strjoinv(" ", (char **)names->pdata);
    const mb_setting table[] = {{"workload", MB_CHOICE, .words = words}, {0}};

    for (size_t i = 0; !mb_node_get(root, "workload") && i < mb_node_size(root); i++) {
        const char *nearest = mb_nearest_word(mb_node_key(root, i)->text, known->top);
        if (g_strcmp0(nearest, "workload") == 0 || g_strcmp0(nearest, "methods") == 0 ||
            g_strcmp0(nearest, "suite") == 0 || g_strcmp0(nearest, "kernel") == 0) {
            mb_schema_refuse(known, mb_node_key(root, i), "key", known->top, error);
            return NULL;
        }
    }
    json_auto_t *values = mb_section_read(table, root, false, root, error);
    return values ? mb_workload_named(mb_text(values, "workload")) : NULL;
}

/* The first setting varies slowest. */
static bool combine_problems(mb_config *config, mb_error *error)
{
    config->problems = json_pack("[{}]");
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(config->values, "problem"), name, values) {
        size_t count = json_array_size(values), total = count * json_array_size(config->problems);
        if (total > MB_CONFIG_MAX_PROBLEMS)
            return mb_node_refuse(place_of(config, "problem"), error,
                                  "the lists combine into more than the limit of %d problems. "
                                  "Shorten them",
                                  MB_CONFIG_MAX_PROBLEMS);
        json_auto_t *shorter = config->problems;
        config->problems = json_array();
        for (size_t i = 0; i < total; i++) {
            json_t *problem = json_copy(json_array_get(shorter, i / count));
            json_object_set(problem, name, json_array_get(values, i % count));
            json_array_append_new(config->problems, problem);
        }
    }
    return true;
}

static bool check_problems(const mb_config *config, const mb_device *device, mb_error *error)
{
    for (size_t i = 0; i < json_array_size(config->problems); i++) {
        const json_t *problem = json_array_get(config->problems, i);
        mb_error cause = {0};
        if (mb_workload_check(config->workload, problem, device, &cause))
            continue;
        mb_config_locate_for(config, problem, &cause);
        const json_t *sizes = json_object_get(json_object_get(config->values, "problem"), "L");
        if (json_array_size(sizes) > 1 && !g_str_equal(cause.key, "L"))
            mb_error_prefix(&cause, "L=%lld: ", (long long)mb_int(problem, "L"));
        return mb_error_copy(error, &cause);
    }
    return true;
}

static bool leaves_variants(const mb_config *config, size_t problem, const char *device_type,
                            GHashTable *spaces, mb_error *error)
{
    bool narrowed = json_object_get(config->space, "only") != NULL;
    if (!narrowed && !config->custom)
        return true;
    json_auto_t *facts = json_copy(json_array_get(config->problems, problem));
    json_object_set_new(facts, "device", json_string(device_type));
    g_autoptr(mb_space) space = mb_space_cached(spaces, config->space, facts, error);
    if (space)
        return true;
    g_autofree char *shown = mb_json_text(json_array_get(config->problems, problem));
    mb_error_prefix(error, "on a %s, for the problem %s: ", device_type, shown);
    mb_error_blame(error, "knobs");
    return mb_node_locate(place_of(config, narrowed ? "knobs" : "kernel.knobs"), error);
}

bool mb_config_fits(const mb_config *config, const mb_device *device, mb_error *error)
{
    for (guint i = 0; config->parts && i < config->parts->len; i++)
        if (!mb_config_fits(config->parts->pdata[i], device, error))
            return false;
    if (!check_problems(config, device, error))
        return false;
    g_autoptr(GHashTable) spaces = mb_space_cache_new();
    for (size_t i = 0; i < json_array_size(config->problems); i++)
        if (!leaves_variants(config, i, mb_device_type_name(device->type), spaces, error))
            return false;
    return true;
}

/* Any text can be a device's name, so a typo would fall through to the next selector. */
static bool check_selectors(const mb_config *config, mb_error *error)
{
    static const char *const kinds[] = {"amd-gpu",   "nvidia-gpu", "intel-gpu",
                                        "apple-gpu", "amd-cpu",    "nvidia-cpu",
                                        "intel-cpu", "apple-cpu",  NULL};
    const json_t *selectors = json_object_get(config->values, "devices");
    for (size_t i = 0; i + 1 < json_array_size(selectors); i++) {
        const char *selector = json_string_value(json_array_get(selectors, i));
        const char *nearest = mb_nearest_word(selector, kinds);
        if (nearest && !mb_same_word(selector, nearest) && strpbrk(selector, "-_") &&
            !strchr(selector, ','))
            return mb_node_refuse(place_of(config, "devices"), error,
                                  "devices: unknown selector '%s'. Did you mean '%s'?", selector,
                                  nearest);
    }
    return true;
}

static bool read_values(mb_config *config, const mb_setting *simulation, mb_error *error)
{
    const mb_node *root = config->document->root;
    json_t *values = config->values = mb_section_read(mb_config_keys, root, false, root, error);
    if (!values || json_object_set_new(values, "workload", json_string(config->workload->name)) ||
        json_object_set_new(values, "problem",
                            mb_section_read(config->workload->settings,
                                            mb_node_get(root, "problem"), true,
                                            place_of(config, "problem"), error)) ||
        json_object_set_new(
            values, "knobs",
            mb_variants_narrowing(config->space, mb_node_get(root, "knobs"), error)))
        return false;
    if (json_object_size(json_object_get(values, "knobs")) > 0)
        json_object_set(config->space, "only", json_object_get(values, "knobs"));
    return !simulation ||
           !json_object_set_new(values, "simulation",
                                mb_section_read(simulation, mb_node_get(root, "simulation"), false,
                                                place_of(config, "simulation"), error));
}

static bool choose_workload(mb_config *config, mb_schema *known, mb_error *error)
{
    const mb_node *root = config->document->root;
    if (mb_node_get(root, "kernel")) {
        known->sections[MB_KERNEL_KEYS] = mb_kernel_key_names();
        return mb_schema_check(known, root, error) && mb_kernel_read(config, error);
    }
    config->workload = find_workload(root, known, error);
    config->space = config->workload ? mb_variants_read(config->workload, error) : NULL;
    return config->space != NULL;
}

static bool interpret_workload(mb_config *config, mb_simulation_settings *simulation_of,
                               mb_error *error)
{
    g_auto(mb_schema) known = {.top = mb_top_level_names()};
    mb_yaml *document = config->document;
    if (!choose_workload(config, &known, error))
        return false;
    const mb_setting *simulation = simulation_of ? simulation_of(config->workload) : NULL;
    known.sections[MB_PROBLEM_KEYS] = mb_setting_names(config->workload->settings);
    known.sections[MB_KNOB_KEYS] = mb_key_names(json_object_get(config->space, "knobs"));
    known.sections[MB_SIMULATION_KEYS] = simulation_of ? mb_setting_names(simulation) : NULL;
    /* The device is not known yet; mb_config_fits checks the knobs against it. */
    g_autoptr(GHashTable) spaces = mb_space_cache_new();
    return mb_schema_check(&known, document->root, error) &&
           read_values(config, simulation, error) && check_selectors(config, error) &&
           combine_problems(config, error) && mb_by_size_read(config, error) &&
           check_problems(config, NULL, error) &&
           (leaves_variants(config, 0, "gpu", spaces, NULL) ||
            leaves_variants(config, 0, "cpu", spaces, error)) &&
           (!config->custom || mb_custom_seal(config->custom, config->problems, error) ||
            mb_config_locate(config, error));
}

/* Give a config of one problem the settings for its size. */
static bool take_size(mb_config *config, mb_error *error)
{
    const mb_node *root = config->document->root =
        mb_by_size_tree(config, json_array_get(config->problems, 0));
    return !json_object_get(config->values, "simulation") ||
           !json_object_set_new(config->values, "simulation",
                                mb_section_read(mb_simulation_keys(config->workload),
                                                mb_node_get(root, "simulation"), false, root,
                                                error));
}

mb_config *mb_config_of_problem(const mb_config *whole, size_t index, mb_error *error)
{
    json_t *problem = json_array_get(whole->problems, index), *lists = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (problem, name, value)
        json_object_set_new(lists, name, json_pack("[O]", value));
    g_autoptr(mb_config) config = g_new(mb_config, 1);
    *config = (mb_config){g_strdup(whole->path),
                          g_strdup(whole->text),
                          g_strdup(whole->name),
                          g_strdupv(whole->sets),
                          whole->workload,
                          .values = mb_json_with(whole->values, "problem", lists),
                          .problems = json_pack("[O]", problem),
                          .space = json_incref(whole->space),
                          .document = mb_yaml_new()};
    config->document->root = whole->document->root;
    return take_size(config, error) ? g_steal_pointer(&config) : NULL;
}

static bool interpret(mb_config *config, const mb_arguments *arguments,
                      mb_simulation_settings *simulation_of, mb_error *error)
{
    g_autofree const char **names = mb_top_level_names();
    mb_yaml *document = config->document;
    if (document->root->kind != MB_NODE_MAP)
        return mb_section_check(document->root, "key", names, error);
    if (arguments && !apply_arguments(document, arguments, error))
        return false;
    config->sets = g_strdupv(arguments ? arguments->sets : NULL);
    const mb_node *methods = mb_methods_key(document->root);
    if (methods && simulation_of)
        return mb_node_refuse(methods, error,
                              "%s: a simulation takes one workload" MB_REMEDY
                              "Time these with 'muca-bench tune'",
                              methods->text);
    if (methods)
        return mb_methods_read(config, error);
    if (!interpret_workload(config, simulation_of, error))
        return false;
    if (mb_node_get(document->root, "suite_version"))
        return mb_node_refuse(place_of(config, "suite_version"), error,
                              "suite_version: it is only for a `suite`" MB_REMEDY "Remove it");
    for (const char *const *key = (const char *[]){"rank_by", "target_error", NULL}; *key; key++)
        if (mb_node_get(document->root, *key))
            return mb_node_refuse(place_of(config, *key), error,
                                  "%s: here it is only for ranking `methods`" MB_REMEDY
                                  "Remove it%s",
                                  *key, simulation_of ? ", or indent it under 'simulation:'" : "");
    return json_array_size(config->problems) > 1 || !mb_node_get(document->root, "by_size") ||
           take_size(config, error);
}

mb_config *mb_config_of_tree(const char *name, mb_node *root, mb_simulation_settings *simulation,
                             mb_error *error)
{
    g_autoptr(mb_config) config = g_new0(mb_config, 1);
    config->name = g_strdup(name);
    config->document = mb_yaml_new();
    config->document->root = root;
    return interpret_workload(config, simulation, error) ? g_steal_pointer(&config) : NULL;
}

static mb_config *config_named(const char *path)
{
    mb_config *config = g_new0(mb_config, 1);
    config->path = g_strdup(path);
    config->name = mb_config_stem(path);
    config->document = mb_yaml_new();
    return config;
}

mb_config *mb_config_parse(const char *path, const char *bytes, size_t size,
                           const mb_arguments *arguments, mb_simulation_settings *simulation,
                           mb_error *error)
{
    g_autoptr(mb_config) config = config_named(path);
    config->text = mb_decode_text(bytes, size, error);
    if (!config->text) {
        mb_error_prefix(error, "%s: ", path);
        return NULL;
    }
    config->document->root = mb_yaml_load(config->document, path, config->text, error);
    return config->document->root && interpret(config, arguments, simulation, error)
               ? g_steal_pointer(&config)
               : NULL;
}

static mb_config *from_arguments(const mb_arguments *arguments, mb_simulation_settings *simulation,
                                 mb_error *error)
{
    g_autoptr(mb_config) config = config_named("verify");
    config->text = g_strdup("");
    config->document->root = mb_yaml_node(config->document, MB_NODE_MAP, "--set", 0, NULL);
    return interpret(config, arguments, simulation, error) ? g_steal_pointer(&config) : NULL;
}

mb_config *mb_config_read(const char *path, const mb_arguments *arguments,
                          mb_simulation_settings *simulation, mb_error *error)
{
    if (!path)
        return from_arguments(arguments, simulation, error);
    size_t size = 0;
    g_autofree char *bytes = mb_config_bytes(path, &size, error);
    return bytes ? mb_config_parse(path, bytes, size, arguments, simulation, error) : NULL;
}
