/* Reads multicanonical weights from a table, such as that of an earlier run. */
#ifndef MB_DENSITY_OF_STATES_WEIGHTS_FILE_H
#define MB_DENSITY_OF_STATES_WEIGHTS_FILE_H

#include "engine/base/error.h"
#include "physics/density_of_states/spectrum.h"

/* Fill the open bins of `ln_w` from a table of ln W, ln g or counts by energy, or from the last
 * whole iteration of a run_iterations.dat. An error starts with a line number and a colon, and
 * leaves `ln_w` as it was. */
bool mb_weights_parse(const mb_spectrum *spectrum, const char *text, double *ln_w, mb_error *error);

#endif
