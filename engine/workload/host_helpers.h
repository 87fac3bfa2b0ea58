/* Helpers for a workload's `load`, `launch`, `save` and `audit`. A device's failure is recorded in
 * the queue. */
#ifndef MB_WORKLOAD_HOST_HELPERS_H
#define MB_WORKLOAD_HOST_HELPERS_H

#include "engine/base/integers.h"
#include "engine/workload/workload.h"

/* mb_launch, with the kernel's arguments listed in place. */
#define MB_LAUNCH(program, name, global, local, ...)           \
  mb_launch(program, name, (const mb_argument[]){__VA_ARGS__}, \
            G_N_ELEMENTS(((const mb_argument[]){__VA_ARGS__})), global, local)

/* Copy a field as it is, to or from the start of a buffer, if its role is among `roles`. */
void mb_send_field(mb_buffer *buffer, const mb_state *state, const char *name, unsigned roles);
void mb_fetch_field(mb_buffer *buffer, mb_state *state, const char *name, unsigned roles);

/* Some drivers end a long loop early without an error, so kernels count their iterations. This
 * returns the least of a buffer's `count` ulongs, and then zeroes them. */
uint64_t mb_min_loop_count(mb_buffer *loop_counts, size_t count);

/* Whether the tally of this name, a single count, is as expected. */
bool mb_audit_count(const mb_state *state, const char *name, uint64_t expected, mb_error *error);

#endif
