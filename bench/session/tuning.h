/* One invocation of a tuning, by a command or by the library: its devices, plan and journal. */
#ifndef MB_SESSION_TUNING_H
#define MB_SESSION_TUNING_H

#include "bench/config/config.h"
#include "bench/folders/folder.h"
#include "bench/session/listener.h"
#include "engine/base/stopwatch.h"
#include "engine/device/select.h"
#include "engine/tune/records/journal.h"

enum { MB_BRIEF_BUDGET = 12 }; /* seconds for which a simulation tunes */

/* The devices that a config asks for. */
typedef struct {
    mb_devices all;
    mb_selection chosen;
} mb_hardware;

/* Find them, warn if others stand in, and check that the config's problems fit. A `guest` in
 * another program's process takes only the first, and leaves the environment as it is. */
bool mb_hardware_find(const mb_config *config, bool guest, mb_notice_sink warnings,
                      mb_hardware *hardware, mb_error *error);
void mb_hardware_clear(mb_hardware *hardware);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_hardware, mb_hardware_clear)

/* This program as the worker. `values` has the two deadlines, as a config's do. */
mb_worker_setup mb_own_workers(const json_t *values);

/* A config's run, on borrowed arguments, without `record` and `progress`. */
mb_tuning mb_tuning_of(const mb_config *config, const mb_hardware *hardware);

typedef struct {
    /* The caller sets these. */
    mb_tuning tuning;
    const mb_listener *listener;
    const mb_config *config; /* may be NULL, for a session without a folder */
    double started;          /* the mb_now time from which the journal counts */

    mb_tuner *tuner;
    mb_folder *folder;   /* NULL for none */
    mb_journal *journal; /* the folder's */
    char trouble[1024];  /* why a device was given up */
    uint64_t announced;  /* a bit for each device that is under way, by its index */

    /* For mb_tuning_run_awake. */
    mb_stopwatch *stopwatch;
    atomic_int halt;
} mb_tuning_session;

void mb_tuning_session_clear(mb_tuning_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_tuning_session, mb_tuning_session_clear)

/* Plan the jobs, and warn of what is skipped. It refuses to minimise energy without a counter that
 * works. Calls no OpenCL driver. */
bool mb_tuning_plan(mb_tuning_session *session, mb_error *error);

/* If the config has a user's kernel, build and run one variant, so that a mistake in the source or
 * the description ends the command at once, and not after every variant has failed. */
bool mb_tuning_try_users_kernel(const mb_tuning_session *session, mb_error *error);

/* Claim a folder as mb_folder_claim does, and restore the run that it holds. If that cannot be
 * resumed and there is no `out`, a new run begins in another folder. */
bool mb_tuning_open(mb_tuning_session *session, const char *out, bool resume, mb_error *error);

/* As mb_tuner_run. A folder gets the journal, which names this `command`. */
bool mb_tuning_run(mb_tuning_session *session, const char *command, mb_error *error);

/* The same without a folder, but a long suspension stops the workers too. A tuning that has slept
 * through much of its budget would store a hasty winner. */
bool mb_tuning_run_awake(mb_tuning_session *session, mb_error *error);

/* Whether every job has its verdict, and whether each of those has a winner too. */
bool mb_tuning_complete(const mb_tuning_session *session);
bool mb_tuning_succeeded(const mb_tuning_session *session, mb_error *error);

#endif
