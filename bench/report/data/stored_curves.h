/* The curves of a simulation, from the files of its folder. */
#ifndef MB_DATA_STORED_CURVES_H
#define MB_DATA_STORED_CURVES_H

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "physics/finite_size/curves.h"

/* `record` is the folder's simulation.json. If the run has no data for curves, `curves` receives
 * NULL and `why_not` a clause with the cause, and any remedy as a further sentence without its full
 * stop; release that with g_free. Only a damaged file is an error. */
bool mb_stored_curves(const char *folder, const json_t *record, mb_curves **curves, char **why_not,
                      mb_error *error);

#endif
