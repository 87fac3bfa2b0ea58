/* Decides whether a column of numbers over the energies holds ln W, ln g or the counts g. */
#ifndef MB_DENSITY_OF_STATES_WEIGHTS_COLUMN_H
#define MB_DENSITY_OF_STATES_WEIGHTS_COLUMN_H

#include "engine/base/error.h"
#include "physics/density_of_states/spectrum.h"

typedef enum { MB_LN_W = 1, MB_LN_G = 2, MB_COUNTS = 4, MB_ANY_MEANING = 7 } mb_meaning;

typedef struct {
    double value; /* NaN if the bin has none; infinite beyond the range of a double */
    double ln;    /* of the value, which is finite for every positive one */
    size_t line;
} mb_listed_value;

/* Fill the open bins of `ln_w` from a value for each. `meanings` are those that the header allows.
 * If there are several, only one of them may give the values the shape of a density of states. An
 * error starts with a line number and a colon, and leaves `ln_w` as it was. */
bool mb_weights_from_values(const mb_spectrum *spectrum, const mb_listed_value *values,
                            unsigned meanings, double *ln_w, mb_error *error);

#endif
