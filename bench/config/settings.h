/* Turns YAML nodes into checked JSON values, by tables of settings. Errors name their file and
 * line. */
#ifndef MB_CONFIG_SETTINGS_H
#define MB_CONFIG_SETTINGS_H

#include "bench/config/yaml.h"
#include "engine/base/json.h"
#include "engine/workload/setting.h"

/* The names in a table, which may be NULL. Release with g_free. */
const char **mb_setting_names(const mb_setting *settings);

/* A setting's words. Release with g_strfreev. */
char **mb_setting_words(const mb_setting *setting);

/* What a setting accepts: "an integer from 4 to 1024, or auto". Release with g_free. */
char *mb_setting_describe(const mb_setting *setting);

/* The setting's value: an array if it is a list. */
json_t *mb_setting_read(const mb_setting *setting, const mb_node *node, mb_error *error);

/* An array of distinct values, each of which is to be tried. `usual` is for mb_range_expand. */
json_t *mb_setting_read_alternatives(const mb_setting *setting, const mb_node *node,
                                     const json_t *usual, mb_error *error);

/* Refuse a node that is not a map, or that has a key not among `names`. NULL and empty nodes
 * pass. `what` is "key", "knob" or the like. */
bool mb_section_check(const mb_node *section, const char *what, const char *const *names,
                      mb_error *error);

/* The value of each setting in the table, from the section or by default; other keys are passed
 * over. With `alternatives`, each is an array of them. A missing key is reported at `owner`. */
json_t *mb_section_read(const mb_setting *settings, const mb_node *section, bool alternatives,
                        const mb_node *owner, mb_error *error);

#endif
