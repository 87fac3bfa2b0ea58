/* The features of a variant, by which the search judges how alike two variants are. Only the search
 * uses this; docs/search.md has the method. */
#ifndef MB_SEARCH_FEATURES_H
#define MB_SEARCH_FEATURES_H

#include "engine/tune/space/space.h"

/* A feature is a number that describes a point, such as a knob's place in its list. Two points
 * differ in a feature by the gap between their numbers, but by no more than 1. */
typedef struct mb_features mb_features;

enum { MB_MAX_FEATURES = 256 };

mb_features *mb_features_new(const mb_space *space);
void mb_features_free(mb_features *features);

size_t mb_features_count(const mb_features *features);

/* How much a feature is expected to matter, before any result is known. */
float mb_features_weight(const mb_features *features, size_t index);

/* Writes the point's number for each feature. */
void mb_features_of(const mb_features *features, uint32_t point, float *numbers);

/* How many of the point's integers are not powers of two, in knobs that offer one. */
int mb_features_non_powers_of_two(const mb_features *features, uint32_t point);

#endif
