/* The `walltime` of a simulation's settings, which counts from the mb_now `started`. */
#ifndef MB_SIMULATE_WALLTIME_H
#define MB_SIMULATE_WALLTIME_H

#include "engine/base/error.h"
#include "engine/base/json.h"

/* The mb_now at which it ends; 0 if there is none. */
double mb_walltime_end(const json_t *settings, double started);

/* The same, less the margin for a usual launch and a small checkpoint. */
double mb_walltime_last_launch(const json_t *settings, double started);

/* Say that it has ended while `doing` something that no checkpoint keeps. False. */
bool mb_walltime_too_short(const json_t *settings, const char *doing, mb_error *error);

#endif
