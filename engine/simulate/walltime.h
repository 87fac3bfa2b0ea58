/* The time limit of a simulation: its `walltime` setting, which counts from the mb_now time
 * `started`. */
#ifndef MB_SIMULATE_WALLTIME_H
#define MB_SIMULATE_WALLTIME_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* The mb_now time at which it ends; 0 if there is none. */
double mb_walltime_end(const json_t *settings, double started);

/* The same, less the margin for a usual launch and a small checkpoint. */
double mb_walltime_last_launch(const json_t *settings, double started);

/* Report that the walltime ran out while `doing` something that no checkpoint keeps. Returns
 * false. */
bool mb_walltime_too_short(const json_t *settings, const char *doing, mb_error *error);

#endif
