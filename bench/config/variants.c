#include "bench/config/variants.h"

#include "bench/config/config.h"
#include "bench/config/settings.h"
#include "engine/base/embedded.h"
#include "engine/base/text.h"
#include "engine/workload/knob_macros.h"

#include <math.h>

enum { FORMAT = 1 };

const char **mb_key_names(const json_t *object)
{
    const char **names = g_new0(const char *, json_object_size(object) + 1), **next = names;
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, name, value)
        *next++ = name;
    return names;
}

/* Names and words become parts of macro names. */
static bool is_identifier(const char *text)
{
    return g_regex_match_simple("^[A-Za-z][A-Za-z0-9_]*$", text, G_REGEX_DOLLAR_ENDONLY, 0);
}

bool mb_check_identifier(const mb_node *name, const char *what, mb_error *error)
{
    return is_identifier(name->text) || mb_node_refuse(name, error,
                                                       "'%.80s' cannot name %s" MB_REMEDY
                                                       "Use a letter, then letters, digits and _",
                                                       name->text, what);
}

static const mb_node *nth(const mb_node *list_or_one, size_t index)
{
    if (list_or_one && list_or_one->kind == MB_NODE_LIST)
        return index < mb_node_size(list_or_one) ? mb_node_item(list_or_one, index) : NULL;
    return index == 0 && list_or_one && list_or_one->kind != MB_NODE_EMPTY ? list_or_one : NULL;
}

/* From a list in any of its forms: with brackets, without, or nested by aliases. */
static void gather_words(const mb_node *values, GString *words)
{
    for (size_t i = 0; i < mb_node_size(values); i++)
        gather_words(mb_node_item(values, i), words);
    g_auto(GStrv) items = g_strsplit(values->text, ",", -1);
    for (char **item = items; *item; item++)
        if (is_identifier(g_strstrip(*item)))
            g_string_append_printf(words, "%s%s", words->len ? " " : "", *item);
}

static json_t *declare_knob(const mb_node *key, const mb_node *values, mb_error *error)
{
    if (!mb_check_identifier(key, "a knob", error))
        return NULL;
    g_autoptr(GString) words = g_string_new("");
    gather_words(values, words);
    mb_setting knob = {key->text, MB_INTEGER, NULL, INT32_MIN, INT32_MAX, .words = words->str};
    return mb_setting_read_alternatives(&knob, values, NULL, error);
}

/* Settings that are compiled in are macros too. */
static json_t *macros_of(const mb_setting *settings)
{
    json_t *owners = json_object();
    for (; settings && settings->name; settings++) {
        g_autofree char *macro = mb_knob_macro(settings->name, NULL);
        if (settings->compiled)
            json_object_set_new(owners, macro, json_sprintf("the setting %s", settings->name));
    }
    return owners;
}

static json_t *declare_knobs(const mb_node *root, const mb_setting *settings, mb_error *error)
{
    const mb_node *section = mb_node_get(root, "knobs");
    if (mb_node_size(section) == 0 || section->kind != MB_NODE_MAP) {
        mb_node_refuse(root, error,
                       "no knobs" MB_REMEDY "List them under 'knobs:', as 'unroll: [1, 2, 4]'");
        return NULL;
    }
    json_auto_t *knobs = json_object();
    json_auto_t *owners = macros_of(settings);
    for (size_t i = 0; i < mb_node_size(section); i++) {
        const mb_node *key = mb_node_key(section, i);
        json_t *values = declare_knob(key, mb_node_item(section, i), error);
        if (json_object_set_new(knobs, key->text, values))
            return NULL;
        if (!mb_claim_macros(owners, key->text, values, error)) {
            mb_node_locate(key, error);
            return NULL;
        }
    }
    return json_incref(knobs);
}

/* A knob takes its declared words, and any integer within the span of its declared ones. */
static json_t *read_knob(const char *name, const json_t *declared, const mb_node *node,
                         bool alternatives, mb_error *error)
{
    g_autoptr(GString) words = g_string_new("");
    mb_setting knob = {name, MB_CHOICE, .low = INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const json_t *value = json_array_get(declared, i);
        if (json_is_string(value)) {
            g_string_append_printf(words, "%s%s", words->len ? " " : "", json_string_value(value));
            continue;
        }
        knob.type = MB_INTEGER;
        knob.low = fmin(knob.low, json_number_value(value));
        knob.high = fmax(knob.high, json_number_value(value));
    }
    knob.words = words->str;
    return alternatives ? mb_setting_read_alternatives(&knob, node, declared, error)
                        : mb_setting_read(&knob, node, error);
}

static json_t *read_knobs(const json_t *knobs, const mb_node *section, bool alternatives,
                          mb_error *error)
{
    g_autofree const char **names = mb_key_names(knobs);
    if (!mb_section_check(section, "knob", names, error))
        return NULL;
    json_auto_t *chosen = json_object();
    for (const char **name = names; *name; name++) {
        const mb_node *node = mb_node_get(section, *name);
        if (node && json_object_set_new(
                        chosen, *name,
                        read_knob(*name, json_object_get(knobs, *name), node, alternatives, error)))
            return NULL;
    }
    return json_incref(chosen);
}

json_t *mb_variants_narrowing(const json_t *description, const mb_node *section, mb_error *error)
{
    return read_knobs(json_object_get(description, "knobs"), section, true, error);
}

static json_t *read_constraints(const mb_node *list, mb_error *error)
{
    json_auto_t *constraints = json_array();
    for (size_t i = 0; nth(list, i); i++) {
        if (nth(list, i)->kind != MB_NODE_TEXT) {
            mb_node_refuse(nth(list, i), error,
                           "a constraint must be text" MB_REMEDY "Put it in quotes");
            return NULL;
        }
        json_array_append_new(constraints, json_string(nth(list, i)->text));
    }
    return json_incref(constraints);
}

static json_t *read_starts(const json_t *knobs, const mb_node *section, mb_error *error)
{
    static const char *const classes[] = {"cpu", "gpu", "other", NULL};
    if (!mb_section_check(section, "device type", classes, error))
        return NULL;
    json_auto_t *starts = json_object();
    for (const char *const *type = classes; *type; type++) {
        const mb_node *list = mb_node_get(section, *type);
        if (list)
            json_object_set_new(starts, *type, json_array());
        for (size_t i = 0; nth(list, i); i++)
            if (json_array_append_new(json_object_get(starts, *type),
                                      read_knobs(knobs, nth(list, i), false, error)))
                return NULL;
    }
    return json_incref(starts);
}

/* An optional key that names one knob, or a list of two. */
static bool read_figure_knobs(const mb_node *root, const char *key, bool pair, json_t *description,
                              mb_error *error)
{
    const mb_node *node = mb_node_get(root, key);
    if (!node)
        return true;
    g_autofree const char **names = mb_key_names(json_object_get(description, "knobs"));
    g_autofree char *words = g_strjoinv(" ", (char **)names);
    mb_setting setting = {key, MB_CHOICE, .words = words, .list = pair};
    if (json_object_set_new(description, key, mb_setting_read(&setting, node, error)))
        return false;
    return !pair || json_array_size(json_object_get(description, key)) == 2 ||
           mb_node_refuse(node, error, "%s" MB_CAUSE "name exactly two knobs", key);
}

static json_t *words_of(const mb_setting *settings)
{
    json_t *all = json_object();
    for (; settings && settings->name; settings++) {
        g_auto(GStrv) words = mb_setting_words(settings);
        if (words[0])
            json_object_set_new(all, settings->name, json_array());
        for (char **word = words; *word; word++)
            json_array_append_new(json_object_get(all, settings->name), json_string(*word));
    }
    return all;
}

json_t *mb_variants_describe(const mb_node *root, const mb_setting *settings, mb_error *error)
{
    json_auto_t *space = json_pack("{si}", "version", FORMAT);
    json_auto_t *knobs = declare_knobs(root, settings, error);
    if (!knobs || json_object_set(space, "knobs", knobs) ||
        json_object_set_new(space, "words", words_of(settings)) ||
        json_object_set_new(space, "constraints",
                            read_constraints(mb_node_get(root, "constraints"), error)) ||
        json_object_set_new(space, "baseline",
                            read_knobs(knobs, mb_node_get(root, "baseline"), false, error)) ||
        json_object_set_new(space, "start",
                            read_starts(knobs, mb_node_get(root, "start"), error)) ||
        !read_figure_knobs(root, "pairs", true, space, error) ||
        !read_figure_knobs(root, "sweep", false, space, error))
        return NULL;
    if (!mb_node_get(root, "baseline"))
        json_object_del(space, "baseline");
    return json_incref(space);
}

json_t *mb_variants_parse(const char *file, const char *text, const mb_setting *settings,
                          mb_error *error)
{
    static const char *const keys[] = {"version", MB_SPACE_KEYS, NULL};
    static const mb_setting header[] = {{"version", MB_INTEGER, .low = 1, .high = FORMAT}, {0}};
    g_autoptr(mb_yaml) document = mb_yaml_new();
    const mb_node *root = mb_yaml_load(document, file, text, error);
    if (!root || !mb_section_check(root, "key", keys, error))
        return NULL;
    json_auto_t *version = mb_section_read(header, root, false, root, error);
    return version ? mb_variants_describe(root, settings, error) : NULL;
}

json_t *mb_variants_read(const mb_workload *workload, mb_error *error)
{
    g_autofree char *file = g_strdup_printf("variants/%s.yaml", workload->name);
    const char *text = mb_embedded(file);
    if (!text) {
        mb_fail(error, "%s was not built into the program" MB_REMEDY "Add it and run make", file);
        return NULL;
    }
    json_auto_t *space = mb_variants_parse(file, text, workload->settings, error);
    if (space && !mb_knobs_check(workload->knobs, json_object_get(space, "knobs"), error))
        mb_error_prefix(error, "%s: ", file);
    else if (space)
        return json_incref(space);
    return NULL;
}
