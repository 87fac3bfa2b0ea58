/* A variant's kernels, buffers and launches, as docs/shipping.md defines a `program`. */
#ifndef MB_EXPORT_PROGRAM_DESCRIPTION_H
#define MB_EXPORT_PROGRAM_DESCRIPTION_H

#include "engine/workload/variant.h"

/* A new reference, or NULL if the variant cannot be recorded. `kernels` is mb_kernel_signatures of
 * its source. */
json_t *mb_describe_program(const mb_variant *variant, json_t *kernels, mb_error *reason);

/* The lists of commands in such a description. It ends with NULL. */
extern const char *const mb_program_stages[];

#endif
