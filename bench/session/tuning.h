/* Sets up the devices, the workers and the tuner for the commands that tune or verify. */
#ifndef MB_SESSION_TUNING_H
#define MB_SESSION_TUNING_H

#include "bench/config/config.h"
#include "engine/device/select.h"
#include "engine/tune/schedule/tuner.h"

/* The devices that a config asks for. */
typedef struct {
    mb_devices all;
    mb_selection chosen;
} mb_hardware;

/* Find them, say so if others stand in, and check that the config's problems fit. */
bool mb_hardware_find(const mb_config *config, mb_hardware *hardware, mb_error *error);
void mb_hardware_clear(mb_hardware *hardware);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_hardware, mb_hardware_clear)

/* This program as the worker. `values` has the two deadlines, as a config's do. */
mb_worker_setup mb_own_workers(const json_t *values);

/* A config's run, on borrowed arguments, without `record` and `progress`. */
mb_tuning mb_tuning_of(const mb_config *config, const mb_hardware *hardware);

/* mb_tuner_new, which also tells the user what is skipped. */
mb_tuner *mb_plan_tuning(const mb_tuning *tuning, mb_error *error);

/* If the config has a user's kernel, build and run one variant, so that a mistake in the source or
 * the description ends the command at once, and not after every variant has failed. */
bool mb_try_users_kernel(const mb_config *config, const mb_tuning *tuning, const mb_tuner *tuner,
                         mb_error *error);

#endif
