/* Variants files, and a config's narrowing of them. mb_variants_read is in config.h. */
#ifndef MB_CONFIG_VARIANTS_H
#define MB_CONFIG_VARIANTS_H

#include "bench/config/yaml.h"
#include "engine/workload/workload.h"

/* The description of a space (engine/tune/space/space.h) from the text of a variants file. */
json_t *mb_variants_parse(const char *file, const char *text, const mb_setting *settings,
                          mb_error *error);

#define MB_SPACE_KEYS "knobs", "constraints", "baseline", "start", "pairs", "sweep"

/* The same from a map that has those keys among others. `settings` may be NULL. */
json_t *mb_variants_describe(const mb_node *root, const mb_setting *settings, mb_error *error);

/* Refuse a text that cannot be a part of a macro's name. `what` is "a knob" or the like. */
bool mb_check_identifier(const mb_node *name, const char *what, mb_error *error);

/* The keys of a JSON object. Release with g_free. */
const char **mb_key_names(const json_t *object);

/* The description's `only`, from a config's `knobs` section, which may be NULL. */
json_t *mb_variants_narrowing(const json_t *description, const mb_node *section, mb_error *error);

#endif
