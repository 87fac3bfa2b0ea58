/* Compares the elements of an operator's arrays, by the type and the tolerances in their row. */
#ifndef MB_VERIFY_ELEMENTS_H
#define MB_VERIFY_ELEMENTS_H

#include "engine/workload/problem.h"

/* A zero of any type. */
#define MB_ZERO_ELEMENT ((const char[sizeof(uint64_t)]){0})

/* Whether one element is as expected. Never true of a NaN. */
bool mb_element_agrees(const mb_field_row *row, const char *want, const char *have);

/* Put a value at `place` that does not agree with `want`, nor does their sum. An integer is as
 * small as can be, since it may serve as an index, unless it is to lie `beyond` the one that is
 * wanted. */
void mb_element_unlike(const mb_field_row *row, const char *want, bool beyond, char *place);

/* Whether a whole array is as expected. `initial`, which may be NULL, lets the error say that
 * elements were not written. */
bool mb_elements_agree(const mb_field_row *row, const char *want, const char *have,
                       const char *initial, mb_error *error);

#endif
