/* The kernels that a source declares, found without a compiler. */
#ifndef MB_EXPORT_KERNEL_SIGNATURES_H
#define MB_EXPORT_KERNEL_SIGNATURES_H

#include "engine/base/json.h"

/* [{"name": …, "parameters": [{"name": …, "type": …}, …]}, …] for a flattened source under these
 * build options: a new reference. Macros and plain typedefs are expanded in the types. Macros of
 * drivers count as undefined, and a condition that engine/base/expression.h cannot read as false.
 */
json_t *mb_kernel_signatures(const char *source, const char *options);

#endif
