/* The keys that a config may have, and where an unknown one probably belongs. */
#ifndef MB_CONFIG_SCHEMA_H
#define MB_CONFIG_SCHEMA_H

#include "bench/config/yaml.h"

enum { MB_PROBLEM_KEYS, MB_KNOB_KEYS, MB_SIMULATION_KEYS, MB_KERNEL_KEYS, MB_SECTIONS };

/* It owns the lists, which end with NULL. A section without one is not checked. */
typedef struct {
    const char **top, **sections[MB_SECTIONS];
} mb_schema;

void mb_schema_clear(mb_schema *known);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_schema, mb_schema_clear)

/* Release with g_free. */
const char **mb_top_level_names(void);

bool mb_schema_check(const mb_schema *known, const mb_node *root, mb_error *error);

/* Refuse a key that is none of `names`. `what` is "knob" or the like. False. */
bool mb_schema_refuse(const mb_schema *known, const mb_node *key, const char *what,
                      const char *const *names, mb_error *error);

#endif
