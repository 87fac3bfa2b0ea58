/* What makes two points of a space alike. For the search alone; docs/search.md has the method. */
#ifndef MB_SEARCH_FEATURES_H
#define MB_SEARCH_FEATURES_H

#include "engine/tune/space/space.h"

/* A trait is a number that describes a point, such as a knob's place in its list. Two points differ
 * in a trait by the gap between their numbers, but by no more than 1. */
typedef struct mb_traits mb_traits;

enum { MB_MAX_TRAITS = 256 };

mb_traits *mb_traits_new(const mb_space *space);
void mb_traits_free(mb_traits *traits);

size_t mb_traits_count(const mb_traits *traits);

/* How much a trait is expected to matter, before any result is known. */
float mb_traits_weight(const mb_traits *traits, size_t index);

/* Writes the point's number for each trait. */
void mb_traits_of(const mb_traits *traits, uint32_t point, float *numbers);

/* How many of the point's integers are not powers of two, in knobs that offer one. */
int mb_traits_unaligned(const mb_traits *traits, uint32_t point);

#endif
