/* The `methods` of a ranking, and the entries of a `suite`. Each is read as a config of its own. */
#ifndef MB_CONFIG_METHODS_H
#define MB_CONFIG_METHODS_H

#include "bench/config/config.h"
#include "bench/config/yaml.h"

enum { MB_CONFIG_MAX_METHODS = 15, MB_CONFIG_MAX_SUITE = 64 };

/* The document's key `methods` or `suite`, or NULL. */
const mb_node *mb_methods_key(const mb_node *root);

/* Fill in a config whose document has one. */
bool mb_methods_read(mb_config *config, mb_error *error);

/* In config.c: the config of a tree that has one workload. The tree must outlive it. */
mb_config *mb_config_of_tree(const char *name, mb_node *root, mb_simulation_settings *simulation,
                             mb_error *error);

#endif
