/* The `methods` of a config that ranks several. Each is read as a config of its own. */
#ifndef MB_CONFIG_METHODS_H
#define MB_CONFIG_METHODS_H

#include "bench/config/config.h"
#include "bench/config/yaml.h"

enum { MB_CONFIG_MAX_METHODS = 15 };

/* Fill in a config whose document has `methods`. */
bool mb_methods_read(mb_config *config, mb_error *error);

/* In config.c: the config of a tree that has one workload. The tree must outlive it. */
mb_config *mb_config_of_tree(const char *name, mb_node *root, mb_simulation_settings *simulation,
                             mb_error *error);

#endif
