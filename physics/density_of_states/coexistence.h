/* The quantities of a first-order transition in two dimensions, from the two peaks of P(E).
 * kernels/muca-potts2d/README.md defines them. */
#ifndef MB_DENSITY_OF_STATES_COEXISTENCE_H
#define MB_DENSITY_OF_STATES_COEXISTENCE_H

#include "physics/density_of_states/density.h"

/* Put an object `coexistence` in the summary, with a `value` and an `error` for each quantity, and
 * add the same as a table of one row, and P(E) at its two temperatures. If P(E) has no two peaks
 * within the window, warn and return false. */
bool mb_add_coexistence(const mb_density *density, mb_findings *findings);

#endif
