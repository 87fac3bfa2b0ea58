/* Ranges of numbers: "8..12", "8..64 step 8" and "8..64 x2". Both ends count. */
#ifndef MB_CONFIG_RANGE_H
#define MB_CONFIG_RANGE_H

#include "engine/base/error.h"
#include "engine/base/json.h"

enum { MB_MAX_LIST = 4096 }; /* values in one list, with ranges expanded */

/* Whether the text is meant as a range, in our syntax or a common other one. */
bool mb_is_range(const char *text);

/* The range's numbers, as a new array of integers or of reals. If a range of integers has no step
 * and `usual` is not NULL, they are those of the array `usual` that lie in it. */
json_t *mb_range_expand(const char *text, bool integers, const json_t *usual, mb_error *error);

#endif
