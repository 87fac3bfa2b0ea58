/* A small kernel of a user's, with its config, in the working folder. */
#ifndef MB_SUPPORT_OWN_KERNEL_H
#define MB_SUPPORT_OWN_KERNEL_H

#include "bench/config/config.h"

void mb_test_write(const char *path, const char *text);

/* Write own.cl and own.yaml. The kernel `scale` sets out[i] = factor × in[i] for i < n; the
 * argument `slip` plants a fault in it. `plain` is the reference. */
void mb_test_own_kernel(void);

/* own.yaml, with --set assignments that are separated by semicolons. */
mb_config *mb_test_own_config(const char *sets, mb_error *error);

#endif
