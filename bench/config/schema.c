#include "bench/config/schema.h"

#include "bench/config/config.h"
#include "bench/config/settings.h"
#include "engine/base/text.h"

#include <string.h>

static const char *const section_names[] = {"problem", "knobs", "simulation", "kernel", NULL};

static bool has_aliased_part(const mb_node *node)
{
    for (size_t i = 0; i < mb_node_size(node); i++)
        if (has_aliased_part(mb_node_item(node, i)))
            return true;
    return node->aliased;
}

/* Whether a top-level key is only there to hold YAML anchors, and is not a typo for a real one. */
static bool holds_anchors(const char *key, const mb_node *value, const char *const *names)
{
    return key[0] == '.' || g_str_has_prefix(key, "x-") ||
           (has_aliased_part(value) && !mb_nearest_word(key, names));
}

const char **mb_top_level_names(void)
{
    const char **names = mb_setting_names(mb_config_keys);
    size_t count = g_strv_length((char **)names);
    names = g_renew(const char *, names, count + 3 + G_N_ELEMENTS(section_names));
    names[count++] = "methods";
    names[count++] = "suite";
    names[count++] = "by_size";
    memcpy(names + count, section_names, sizeof section_names);
    return names;
}

void mb_schema_clear(mb_schema *known)
{
    g_free(known->top);
    for (int i = 0; i < MB_SECTIONS; i++)
        g_free(known->sections[i]);
}

bool mb_schema_refuse(const mb_schema *known, const mb_node *key, const char *what,
                      const char *const *names, mb_error *error)
{
    for (int i = 0; i < MB_SECTIONS; i++)
        if (known->sections[i] && mb_word_index(key->text, known->sections[i]) >= 0)
            return mb_node_refuse(key, error,
                                  "unknown %s '%s'" MB_REMEDY
                                  "It belongs under '%s:', or use --set %s.%s=...",
                                  what, key->text, section_names[i], section_names[i], key->text);
    if (mb_word_index(key->text, known->top) >= 0)
        return mb_node_refuse(
            key, error, "unknown %s '%s'" MB_REMEDY "It belongs at the top level, not indented",
            what, key->text);
    mb_refuse_unknown(error, what, key->text, names);
    return mb_node_locate(key, error);
}

bool mb_schema_check(const mb_schema *known, const mb_node *root, mb_error *error)
{
    static const char *const kinds[] = {"problem key", "knob", "simulation key", "kernel key"};
    for (size_t i = 0; i < mb_node_size(root); i++) {
        const mb_node *key = mb_node_key(root, i), *value = mb_node_item(root, i);
        if (mb_word_index(key->text, known->top) < 0 &&
            !holds_anchors(key->text, value, known->top))
            return mb_schema_refuse(known, key, "key", known->top, error);
        int section = mb_word_index(key->text, section_names);
        const char **names = section < 0 ? NULL : known->sections[section];
        if (!names)
            continue;
        for (size_t j = 0; value->kind == MB_NODE_MAP && j < mb_node_size(value); j++)
            if (mb_word_index(mb_node_key(value, j)->text, names) < 0)
                return mb_schema_refuse(known, mb_node_key(value, j), kinds[section], names, error);
        if (!mb_section_check(value, kinds[section], names, error))
            return false;
    }
    return true;
}
