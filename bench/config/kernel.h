/* The `kernel` section of a config, which describes a user's own kernel. */
#ifndef MB_CONFIG_KERNEL_H
#define MB_CONFIG_KERNEL_H

#include "bench/config/config.h"
#include "bench/config/yaml.h"

/* The keys that hold values: of the section, of an argument and of the reference. The tables of
 * docs/own-kernel.md are generated from these. */
extern const mb_setting mb_kernel_keys[], mb_argument_keys[], mb_reference_keys[];

/* Every key of the section. Release with g_free. */
const char **mb_kernel_key_names(void);

/* Set the config's `custom`, `workload` and `space`; it reads no other file yet. */
bool mb_kernel_read(mb_config *config, mb_error *error);

/* In kernel_arguments.c: the description's `arguments`, for engine/custom_kernel/custom.h. */
json_t *mb_kernel_arguments(const mb_node *kernel, mb_error *error);

#endif
