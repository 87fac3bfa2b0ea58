#include "bench/config/settings.h"

#include "bench/config/config.h"
#include "bench/config/decimal_commas.h"
#include "bench/config/range.h"
#include "engine/base/text.h"

#include <string.h>

const char **mb_setting_names(const mb_setting *settings)
{
    GPtrArray *names = g_ptr_array_new();
    for (; settings && settings->name; settings++)
        g_ptr_array_add(names, (char *)settings->name);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

char **mb_setting_words(const mb_setting *setting)
{
    return g_strsplit(setting->words ? setting->words : "", " ", -1);
}

static void append_bound(GString *text, const mb_setting *setting, const char *lead, double bound)
{
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(text, " %s %s%s", lead,
                           g_ascii_formatd(number, sizeof number, "%.10g", bound),
                           setting->type == MB_SECONDS ? "s" : "");
}

char *mb_setting_describe(const mb_setting *setting)
{
    static const char *const types[] = {
        [MB_INTEGER] = "an integer",    [MB_REAL] = "a number",      [MB_CHOICE] = "",
        [MB_BOOLEAN] = "true or false", [MB_SECONDS] = "a duration", [MB_PATH] = "text",
    };
    GString *text = g_string_new(types[setting->type]);
    if (setting->type == MB_INTEGER || setting->type == MB_REAL || setting->type == MB_SECONDS) {
        append_bound(text, setting, "from", setting->low);
        append_bound(text, setting, "to", setting->high);
    }
    g_auto(GStrv) words = mb_setting_words(setting);
    for (char **word = words; *word; word++)
        g_string_append_printf(text, "%s%s", !text->len ? "" : word[1] ? ", " : " or ", *word);
    return g_string_free(text, FALSE);
}

static json_t *refuse_value(const mb_setting *setting, const char *cause, mb_error *error)
{
    g_autofree char *accepted = mb_setting_describe(setting);
    mb_refuse(error, "%s" MB_REMEDY "Give %s", cause, accepted);
    return NULL;
}

/* Takes over `number`. */
static json_t *within_bounds(const mb_setting *setting, json_t *number, mb_error *error)
{
    if (json_number_value(number) >= setting->low && json_number_value(number) <= setting->high)
        return number;
    g_autofree char *shown = mb_json_text(number);
    g_autofree char *cause =
        g_strdup_printf("%s%s is out of range", shown, setting->type == MB_SECONDS ? "s" : "");
    json_decref(number);
    return refuse_value(setting, cause, error);
}

static json_t *parse_path(const char *text)
{
    g_autofree char *expanded =
        g_str_has_prefix(text, "~/") ? g_build_filename(g_get_home_dir(), text + 2, NULL) : NULL;
    return mb_json_string(expanded ? expanded : text);
}

static json_t *parse_typed(const mb_setting *setting, const char *text, mb_error *error)
{
    int64_t integer = 0;
    double real = 0;
    bool truth = false;
    if (setting->type == MB_INTEGER && mb_parse_integer(text, &integer, error))
        return within_bounds(setting, json_integer(integer), error);
    if ((setting->type == MB_REAL && mb_parse_real(text, &real, error)) ||
        (setting->type == MB_SECONDS && mb_parse_duration(text, &real, error)))
        return within_bounds(setting, json_real(real), error);
    if (setting->type == MB_BOOLEAN && mb_parse_boolean(text, &truth, error))
        return json_boolean(truth);
    return setting->type == MB_PATH ? parse_path(text) : NULL;
}

static json_t *parse_one(const mb_setting *setting, const char *text, mb_error *error)
{
    g_auto(GStrv) words = mb_setting_words(setting);
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    int index = mb_word_index(trimmed, (const char **)words);
    if (index >= 0)
        return json_string(words[index]);
    json_t *value = parse_typed(setting, text, error);
    if (!value && setting->type == MB_CHOICE)
        mb_refuse_unknown(error, "value", text, (const char **)words);
    else if (!value && words[0] && g_ascii_isalpha(*trimmed)) {
        const char *nearest = mb_nearest_word(trimmed, (const char **)words);
        g_autofree char *cause = nearest ? g_strdup_printf("'%.80s' is not '%s'", text, nearest)
                                         : g_strdup_printf("'%.80s' is not known", text);
        refuse_value(setting, cause, error);
    }
    return value;
}

static bool append_one(const mb_setting *setting, const char *text, const json_t *usual,
                       json_t *values, mb_error *error)
{
    bool integers = setting->type == MB_INTEGER;
    if ((!integers && setting->type != MB_REAL) || !mb_is_range(text))
        return json_array_append_new(values, parse_one(setting, text, error)) == 0;
    json_auto_t *numbers = mb_range_expand(text, integers, usual, error);
    for (size_t i = 0; i < json_array_size(numbers); i++)
        if (json_array_append_new(
                values, within_bounds(setting, json_incref(json_array_get(numbers, i)), error)))
            return false;
    return numbers != NULL;
}

/* The items of a list typed without its brackets. Release with g_strfreev. */
static char **split_bare_list(const mb_setting *setting, const mb_node *node, mb_error *error)
{
    /* A comma with no space after it may belong to a decimal or to a text. */
    bool tight = setting->type == MB_INTEGER || setting->type == MB_CHOICE;
    if (setting->type == MB_PATH && node->quoted)
        return g_strsplit(node->text, "\n", 1);
    if (mb_is_grouped_by(node->text, ',')) {
        mb_refuse(error,
                  "'%.80s' is ambiguous: it could be one number or a list" MB_REMEDY
                  "Write one number without commas, or a list in [brackets]",
                  node->text);
        return NULL;
    }
    if (setting->type == MB_REAL)
        return mb_split_reals(node->text, error);
    return g_regex_split_simple(tight ? " *, *" : ", +", node->text, 0, 0);
}

static bool append_text(const mb_setting *setting, const mb_node *node, const json_t *usual,
                        json_t *values, mb_error *error)
{
    g_auto(GStrv) items = split_bare_list(setting, node, error);
    bool ok = items && (items[0] || refuse_value(setting, "the value is missing", error));
    for (size_t i = 0; ok && items[i]; i++) {
        ok = append_one(setting, items[i], usual, values, error);
        if (ok && json_array_size(values) > MB_MAX_LIST)
            ok = mb_refuse(error, "more than the limit of %d values" MB_REMEDY "List fewer",
                           MB_MAX_LIST);
    }
    return ok;
}

static bool locate_setting(const mb_setting *setting, const mb_node *node, mb_error *error)
{
    mb_error_blame(error, "%s", setting->name);
    return mb_node_locate(node, error);
}

static bool refuse_shape(const mb_setting *setting, const mb_node *node, mb_error *error)
{
    refuse_value(setting,
                 node->kind == MB_NODE_MAP ? "expected a value, not keys"
                 : mb_node_size(node) > 0  ? "expected one value, not a list"
                                           : "the value is missing",
                 error);
    return locate_setting(setting, node, error);
}

/* Lists within lists, as aliases make them, are flattened. */
static bool append_all(const mb_setting *setting, const mb_node *node, const json_t *usual,
                       json_t *values, mb_error *error)
{
    if (node->kind == MB_NODE_TEXT)
        return append_text(setting, node, usual, values, error) ||
               locate_setting(setting, node, error);
    if (node->kind != MB_NODE_LIST || mb_node_size(node) == 0)
        return refuse_shape(setting, node, error);
    if (setting->type == MB_REAL && mb_has_split_decimal(node))
        return mb_node_refuse(node, error,
                              "%s" MB_CAUSE "a comma between digits is ambiguous in a "
                              "list" MB_REMEDY
                              "Write decimals as 0.5, and a space after each comma",
                              setting->name);
    for (size_t i = 0; i < mb_node_size(node); i++)
        if (!append_all(setting, mb_node_item(node, i), usual, values, error))
            return false;
    return true;
}

json_t *mb_setting_read(const mb_setting *setting, const mb_node *node, mb_error *error)
{
    if (setting->list) {
        json_auto_t *values = json_array();
        bool optional =
            setting->fallback && (!*setting->fallback || !strcmp(setting->fallback, "[]"));
        bool none = optional && node->kind != MB_NODE_TEXT && mb_node_size(node) == 0;
        return none || append_all(setting, node, NULL, values, error) ? json_incref(values) : NULL;
    }
    if (node->kind == MB_NODE_LIST && mb_node_size(node) == 1)
        node = mb_node_item(node, 0);
    if (node->kind != MB_NODE_TEXT) {
        refuse_shape(setting, node, error);
        return NULL;
    }
    json_t *value = parse_one(setting, node->text, error);
    if (!value)
        locate_setting(setting, node, error);
    return value;
}

json_t *mb_setting_read_alternatives(const mb_setting *setting, const mb_node *node,
                                     const json_t *usual, mb_error *error)
{
    json_auto_t *values = json_array();
    if (setting->list ? json_array_append_new(values, mb_setting_read(setting, node, error)) != 0
                      : !append_all(setting, node, usual, values, error))
        return NULL;
    json_auto_t *seen = json_object();
    json_t *distinct = json_array();
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *text = mb_json_text(json_array_get(values, i));
        if (!json_object_get(seen, text))
            json_array_append(distinct, json_array_get(values, i));
        json_object_set_new(seen, text, json_true());
    }
    return distinct;
}

bool mb_section_check(const mb_node *section, const char *what, const char *const *names,
                      mb_error *error)
{
    if (!section || section->kind == MB_NODE_EMPTY)
        return true;
    if (section->kind != MB_NODE_MAP)
        return mb_node_refuse(section, error,
                              "expected %ss, not %s" MB_REMEDY "Write lines like '%s: ...', with "
                              "a space after the colon and no dash in front",
                              what, section->kind == MB_NODE_LIST ? "a list" : "plain text",
                              names[0] ? names[0] : "name");
    for (size_t i = 0; i < mb_node_size(section); i++)
        if (mb_choose_word(what, mb_node_key(section, i)->text, names, error) < 0)
            return mb_node_locate(mb_node_key(section, i), error);
    return true;
}

static json_t *default_of(const mb_setting *setting, mb_error *error)
{
    if (!setting->fallback) {
        refuse_value(setting, "this key is required", error);
        mb_error_blame(error, "%s", setting->name);
        return NULL;
    }
    if (!setting->list)
        return parse_one(setting, setting->fallback, error);
    g_autoptr(mb_yaml) document = mb_yaml_new();
    const mb_node *node = mb_yaml_value(document, "default", setting->fallback, error);
    return node ? mb_setting_read(setting, node, error) : NULL;
}

json_t *mb_section_read(const mb_setting *settings, const mb_node *section, bool alternatives,
                        const mb_node *owner, mb_error *error)
{
    json_auto_t *values = json_object();
    for (const mb_setting *setting = settings; setting->name; setting++) {
        const mb_node *node = mb_node_get(section, setting->name);
        json_t *value = !node          ? default_of(setting, error)
                        : alternatives ? mb_setting_read_alternatives(setting, node, NULL, error)
                                       : mb_setting_read(setting, node, error);
        if (!value && !node)
            mb_node_locate(owner, error);
        if (!value)
            return NULL;
        json_object_set_new(values, setting->name,
                            alternatives && !node ? json_pack("[o]", value) : value);
    }
    return json_incref(values);
}

json_t *mb_settings_complete(const mb_setting *settings, const json_t *given, mb_error *error)
{
    json_auto_t *values = json_object();
    for (const mb_setting *setting = settings; setting->name; setting++) {
        json_t *value = json_object_get(given, setting->name);
        if (json_object_set_new(values, setting->name,
                                value ? json_incref(value) : default_of(setting, error)))
            return NULL;
    }
    return json_incref(values);
}
