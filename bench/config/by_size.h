/* The `by_size` section, which gives single lattice sizes their own `problem` and `simulation`
 * settings. */
#ifndef MB_CONFIG_BY_SIZE_H
#define MB_CONFIG_BY_SIZE_H

#include "bench/config/config.h"
#include "bench/config/yaml.h"

/* Check the section, if the config has one, and put its `problem` settings into the problems. */
bool mb_by_size_read(mb_config *config, mb_error *error);

/* The config's tree, with the settings for this problem's size in place of the shared ones. */
mb_node *mb_by_size_tree(const mb_config *config, const json_t *problem);

#endif
