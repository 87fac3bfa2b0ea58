/* Checks that a variant writes its outputs in full. Buffers begin as zeros, so a zero that is never
 * written looks right. The variant is therefore launched once more for each output, with other
 * values, the poison, in the elements that the reference overwrites whatever they hold. Elements
 * that the reference adds to, reads or leaves alone keep their zeros. */
#ifndef MB_CUSTOM_KERNEL_UNWRITTEN_OUTPUTS_H
#define MB_CUSTOM_KERNEL_UNWRITTEN_OUTPUTS_H

#include "engine/custom_kernel/buffers.h"

typedef struct mb_outputs mb_outputs;

/* Both are borrowed. The buffers must have their expected values, and be held during the calls
 * below. */
mb_outputs *mb_outputs_new(const mb_custom *custom, mb_kernel_buffers *buffers);
void mb_outputs_free(mb_outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_outputs, mb_outputs_free)

/* Find the elements that the reference overwrites. Until then every variant passes. */
bool mb_outputs_learn(mb_outputs *outputs, const mb_kernel_launch *reference, mb_error *error);

/* Let all variants add to the buffers that this one adds to. */
bool mb_outputs_allow_adding(mb_outputs *outputs, const mb_kernel_launch *baseline,
                             mb_error *error);

/* Check a variant whose results are right when it begins with zeros. */
mb_status mb_outputs_check(const mb_outputs *outputs, const mb_kernel_launch *variant,
                           mb_error *reason);

#endif
