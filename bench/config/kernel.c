#include "bench/config/kernel.h"

#include "bench/config/settings.h"
#include "bench/config/variants.h"
#include "engine/base/files.h"
#include "engine/base/text.h"
#include "engine/custom_kernel/custom.h"
#include "engine/tune/space/space.h"
#include "engine/workload/knob_macros.h"

#include <string.h>

const mb_setting mb_kernel_keys[] = {
    {"file", MB_PATH, NULL, .help = "The OpenCL source. Paths start at the config's folder"},
    {"name", MB_PATH, NULL, .help = "The `kernel` function to tune"},
    {"global", MB_PATH, NULL, .list = true,
     .help = "Formulas for the work-items in 1 to 3 dimensions, rounded up to whole work-groups"},
    {"local", MB_PATH, "", .list = true,
     .help = "Formulas for the work-group's sizes. If left out, the driver chooses"},
    {"updates", MB_PATH, NULL, .help = "A formula for the units of work in one launch"},
    {"unit", MB_PATH, "update", .help = "The name of a unit of work, as in ns/update"},
    {"options", MB_PATH, "", .help = "Build options that start with `-cl-`, and `-w` or `-Werror`"},
    {0},
};

const mb_setting mb_reference_keys[] = {
    {"name", MB_PATH, NULL,
     .help = "A `kernel` function in the same source, with the same arguments"},
    {"global", MB_PATH, "", .list = true,
     .help = "If left out, the tuned kernel's `global` and `local` are used"},
    {"local", MB_PATH, "", .list = true,
     .help = "If `global` is given and this is left out, the driver chooses"},
    {0},
};

const char **mb_kernel_key_names(void)
{
    static const char *const sections[] = {MB_SPACE_KEYS, "defines", "arguments", "reference",
                                           NULL};
    const char **names = mb_setting_names(mb_kernel_keys);
    size_t count = g_strv_length((char **)names);
    names = g_renew(const char *, names, count + G_N_ELEMENTS(sections));
    memcpy(names + count, sections, sizeof sections);
    return names;
}

static bool is_map_or_empty(const mb_node *section, const char *example, mb_error *error)
{
    return !section || section->kind == MB_NODE_MAP || section->kind == MB_NODE_EMPTY ||
           mb_node_refuse(section, error,
                          "expected keys" MB_REMEDY "Write lines like '%s', with a space after "
                          "the colon and no dash in front",
                          example);
}

/* A decimal point makes a real, as in C, and so does an exponent below zero. */
static bool has_real(const mb_node *node)
{
    for (size_t i = 0; i < mb_node_size(node); i++)
        if (has_real(mb_node_item(node, i)))
            return true;
    return g_regex_match_simple("(?<!\\.)\\.(?!\\.)|[0-9]e-|^-?0,[0-9]+$", node->text,
                                G_REGEX_CASELESS, 0);
}

static bool declare_setting(json_t *settings, const mb_node *key, const mb_node *values,
                            mb_error *error)
{
    static const char *const known[] = {"walkers", "seed", NULL};
    int index = mb_word_index(key->text, known);
    if (!mb_check_identifier(key, "a problem key", error))
        return false;
    if (strcmp(key->text, "device") == 0)
        return mb_node_refuse(key, error,
                              "'device' is the device's type" MB_REMEDY "Choose another name");
    if (index == 0 && mb_same_word(values->text, "auto"))
        return mb_node_refuse(key, error,
                              "walkers" MB_CAUSE "`auto` is for the built-in workloads" MB_REMEDY
                              "List some counts");
    bool any_type = index < 0 && strcmp(key->text, "L") != 0;
    if (any_type && g_regex_match_simple("^-?[1-9][0-9]*,[0-9]+$", values->text, 0, 0))
        return mb_node_refuse(values, error,
                              "%s" MB_CAUSE "'%.80s' may be one number or two" MB_REMEDY
                              "Write a decimal point, or a list in brackets",
                              key->text, values->text);
    bool real = any_type && has_real(values);
    json_object_set_new(settings, index < 0 ? key->text : known[index],
                        real ? json_real(0) : json_integer(0));
    return true;
}

/* The problem may have any keys. Every workload has `walkers`. */
static json_t *declare_settings(mb_yaml *document, mb_error *error)
{
    const mb_node *section = mb_node_get(document->root, "problem");
    if (!is_map_or_empty(section, "L: [8, 16]", error))
        return NULL;
    if (!mb_node_get(section, "walkers"))
        mb_yaml_set(document, "problem.walkers", mb_yaml_value(document, "default", "1", NULL),
                    NULL);
    section = mb_node_get(document->root, "problem");
    json_auto_t *settings = json_object();
    for (size_t i = 0; i < mb_node_size(section); i++)
        if (!declare_setting(settings, mb_node_key(section, i), mb_node_item(section, i), error))
            return NULL;
    return json_incref(settings);
}

static json_t *read_defines(const mb_node *kernel, const json_t *knobs, mb_error *error)
{
    const mb_node *section = mb_node_get(kernel, "defines");
    if (!is_map_or_empty(section, "SITES: L * L", error))
        return NULL;
    json_auto_t *owners = mb_macro_owners(knobs);
    json_auto_t *defines = json_object();
    for (size_t i = 0; i < mb_node_size(section); i++) {
        const mb_node *key = mb_node_key(section, i);
        const mb_setting formula = {key->text, MB_PATH, .fallback = NULL};
        if (json_object_get(owners, key->text)) {
            mb_node_refuse(key, error,
                           "%s" MB_CAUSE "%s is this macro already" MB_REMEDY
                           "Remove or rename this",
                           key->text, mb_text(owners, key->text));
            return NULL;
        }
        if (!mb_check_identifier(key, "a macro", error) ||
            json_object_set_new(defines, key->text,
                                mb_setting_read(&formula, mb_node_item(section, i), error)))
            return NULL;
    }
    return json_incref(defines);
}

static size_t count_of(const json_t *keys, const char *key)
{
    return json_array_size(json_object_get(keys, key));
}

static bool check_launch(const mb_node *section, const json_t *keys, mb_error *error)
{
    if (count_of(keys, "global") > 3)
        return mb_node_refuse(mb_node_get(section, "global"), error,
                              "global: a launch has at most 3 dimensions. Merge some");
    if (count_of(keys, "local") && count_of(keys, "local") != count_of(keys, "global"))
        return mb_node_refuse(mb_node_get(section, "local"), error,
                              "local: it has %zu sizes, and `global` has %zu. Give both as many",
                              count_of(keys, "local"), count_of(keys, "global"));
    const mb_node *name = mb_node_get(section, "name");
    return mb_check_identifier(name ? name : section, "a kernel", error);
}

/* Its name alone will do for a reference. */
static json_t *read_reference(const mb_node *section, const json_t *kernel, mb_error *error)
{
    g_autofree const char **names = mb_setting_names(mb_reference_keys);
    json_auto_t *keys = NULL;
    if (section->kind == MB_NODE_TEXT)
        keys = json_pack("{ss}", "name", section->text);
    else if (mb_section_check(section, "reference key", names, error))
        keys = mb_section_read(mb_reference_keys, section, false, section, error);
    if (keys && count_of(keys, "global") == 0) {
        json_object_set(keys, "global", json_object_get(kernel, "global"));
        if (count_of(keys, "local") == 0)
            json_object_set(keys, "local", json_object_get(kernel, "local"));
    }
    return keys && check_launch(section, keys, error) ? json_incref(keys) : NULL;
}

/* These texts go into commands, file names and the names of columns. */
static bool check_words(const mb_node *kernel, const json_t *keys, mb_error *error)
{
    const mb_node *unit = mb_node_get(kernel, "unit");
    if (unit && !mb_check_identifier(unit, "a unit", error))
        return false;
    return g_regex_match_simple("^( *(-w|-Werror|-cl-(?!std)[a-z0-9-]+)( |\\z))*+ *\\z",
                                mb_text(keys, "options"), 0, 0) ||
           mb_node_refuse(mb_node_get(kernel, "options"), error,
                          "options: only -w, -Werror and those that start with -cl- are passed on, "
                          "and the language is OpenCL C 1.2. For -D use `defines`; in place of -I, "
                          "give #include a path");
}

static bool check_knobs(const mb_node *kernel, const json_t *description, mb_error *error)
{
    const char *name = NULL;
    json_t *values = NULL;
    json_object_foreach (json_object_get(description, "knobs"), name, values) {
        const mb_node *key = mb_node_find_key(mb_node_get(kernel, "knobs"), name);
        if (strcmp(name, "device") == 0 ||
            json_object_get(json_object_get(description, "settings"), name))
            return mb_node_refuse(
                key, error,
                "%s" MB_CAUSE "formulas have this name already" MB_REMEDY "Choose another", name);
    }
    return true;
}

/* A baseline has a value for every knob, since the reference is built with them. */
static json_t *read_space(const mb_config *config, const mb_node *kernel, mb_error *error)
{
    if (!mb_node_get(kernel, "knobs")) {
        const mb_node *misplaced = mb_node_find_key(config->document->root, "knobs");
        mb_node_refuse(misplaced ? misplaced : kernel, error,
                       "the kernel has no knobs" MB_REMEDY "Declare them inside 'kernel:', as "
                       "'knobs: {unroll: [1, 2, 4]}'; `knobs` at the top level only narrows those");
        return NULL;
    }
    json_t *space = mb_variants_describe(kernel, NULL, error);
    if (space)
        json_object_set_new(space, "baseline",
                            mb_space_complete(space, json_object_get(space, "baseline")));
    return space;
}

static bool add_origin(json_t *description, const char *path, char *const *sets, mb_error *error)
{
    g_autofree char *whole = mb_absolute_path(path, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    json_t *assignments = json_array();
    for (; sets && *sets; sets++)
        json_array_append_new(assignments, mb_json_string(*sets));
    json_object_set_new(description, "folder", json_string(folder));
    return json_object_set_new(description, "origin",
                               json_pack("{ss so}", "config", whole, "sets", assignments)) == 0 ||
           mb_refuse(error, "%s: its path is not UTF-8" MB_REMEDY "Rename the file or its folders",
                     path);
}

static json_t *describe(mb_config *config, const mb_node *kernel, mb_error *error)
{
    const mb_node *key = mb_node_find_key(config->document->root, "kernel");
    json_auto_t *description = mb_section_read(mb_kernel_keys, kernel, false, key, error);
    if (!description || !check_launch(kernel, description, error) ||
        !check_words(kernel, description, error) ||
        !(config->space = read_space(config, kernel, error)))
        return NULL;
    for (const char *const *part = (const char *[]){"knobs", "constraints", "baseline", NULL};
         *part; part++)
        json_object_set(description, *part, json_object_get(config->space, *part));
    const mb_node *reference = mb_node_get(kernel, "reference");
    if (json_object_set_new(description, "settings", declare_settings(config->document, error)) ||
        !check_knobs(kernel, description, error) ||
        json_object_set_new(description, "defines",
                            read_defines(kernel, json_object_get(description, "knobs"), error)) ||
        json_object_set_new(description, "arguments", mb_kernel_arguments(kernel, error)) ||
        (reference && json_object_set_new(description, "reference",
                                          read_reference(reference, description, error))))
        return NULL;
    return json_incref(description);
}

bool mb_kernel_read(mb_config *config, mb_error *error)
{
    mb_yaml *document = config->document;
    if (mb_node_get(document->root, "workload"))
        return mb_node_refuse(mb_node_find_key(document->root, "workload"), error,
                              "workload: a config has either this or `kernel`. Remove one");
    if (!config->path || !*config->text)
        return mb_node_refuse(mb_node_get(document->root, "kernel"), error,
                              "kernel: describe it in a config file. 'muca-bench new' writes one");
    json_auto_t *description = describe(config, mb_node_get(document->root, "kernel"), error);
    if (!description || !add_origin(description, config->path, config->sets, error))
        return false;
    config->custom = mb_custom_new(description, error);
    if (!config->custom)
        return mb_config_locate(config, error);
    config->workload = mb_custom_workload(config->custom);
    const mb_node *key = mb_node_find_key(document->root, "kernel");
    mb_node *name =
        mb_yaml_node(document, MB_NODE_TEXT, key->origin, key->line, config->workload->name);
    return mb_yaml_set(document, "workload", name, error);
}
