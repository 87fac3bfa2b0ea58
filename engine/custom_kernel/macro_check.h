/* Checks that a kernel source uses its macros as they are given. Variants whose knob does not reach
 * the kernel are all the same kernel, and would pass every check of their results.
 *
 * Errors start with a file and a line of the source. */
#ifndef MB_CUSTOM_KERNEL_MACRO_CHECK_H
#define MB_CUSTOM_KERNEL_MACRO_CHECK_H

#include "engine/base/error.h"
#include "engine/custom_kernel/tokens.h"

/* The tokens of a source that is built with these knobs, {name: [value, …]}, and with the keys of
 * `defines` as further macros. */
mb_tokens *mb_tokens_with_knobs(const char *source, const json_t *knobs, const json_t *defines);

/* Whether the source reads the value of this macro. */
bool mb_macro_is_used(const mb_tokens *tokens, const char *macro);

/* Refuse a source that replaces the macro, or that expects it in another letter case. */
bool mb_macro_reaches_kernel(const mb_tokens *tokens, const char *macro, mb_error *error);

/* The same for all macros of a knob, which must also be used as what they are. */
bool mb_knob_reaches_kernel(const mb_tokens *tokens, const char *knob, const json_t *values,
                            mb_error *error);

/* Refuse a source that expects a key of the problem as a macro, and does not get this value. */
bool mb_setting_reaches_kernel(const mb_tokens *tokens, const char *setting, const json_t *value,
                               mb_error *error);

/* Shared by macro_check.c and word_knob_check.c: refuse with a token's file and line, and check the
 * uses of a knob whose values are words. */
bool mb_token_refuse(const mb_token *token, mb_error *error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
bool mb_words_are_compared(const mb_tokens *tokens, const char *knob, const json_t *words,
                           mb_error *error);

#endif
