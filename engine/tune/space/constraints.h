/* Finding the points that a description's constraints allow. Only space.c uses this. */
#ifndef MB_SPACE_CONSTRAINTS_H
#define MB_SPACE_CONSTRAINTS_H

#include "engine/tune/space/space.h"

/* Appends each allowed point to `points`, in lexicographic order, as one element that holds a
 * uint16_t index for each knob. `knobs` is {name: [value, …]}, after narrowing. */
bool mb_space_enumerate(const json_t *description, const json_t *knobs, const json_t *facts,
                        GArray *points, mb_error *error);

/* `facts` are the values of the names that are not knobs. The signature sums up their effect on the
 * constraints, without finding the points: under one description, facts with the same signature
 * allow the same points. Release with g_free. */
char *mb_space_signature(const json_t *description, const json_t *knobs, const json_t *facts,
                         mb_error *error);

#endif
