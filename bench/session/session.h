/* One invocation of a simulation: from a config to a run on devices, until it ends or is stopped.
 */
#ifndef MB_SESSION_SESSION_H
#define MB_SESSION_SESSION_H

#include "bench/config/config.h"
#include "bench/folders/folder.h"
#include "bench/folders/output.h"
#include "engine/base/ticker.h"
#include "engine/parallel/device_setup.h"
#include "engine/simulate/run.h"

typedef struct {
    mb_config *config;
    mb_run *run;
    mb_folder *folder; /* for checkpoints */
    mb_ranks *ranks;
    GArray *rank_devices;    /* of mb_rank_device */
    const mb_device *device; /* the first of `rank_devices` */
    json_t *knobs;           /* its variant; NULL until that is chosen */
    json_t
        *devices; /* for each device in use: rank, host, label, pci, knobs, walkers. May be NULL */
    double started;             /* the mb_now at which the command began */
    mb_variant_policy policy;   /* owns its `tuning_command` */
    unsigned device_starts;     /* how often variants have been chosen */
    bool sampled;               /* some of the walltime has gone into sampling */
    mb_ticker *guard;           /* of mb_session_watch_walltime */
    mb_error overdue;           /* what it would say */
    mb_notice_sink notice_sink; /* for files that are set aside */
} mb_session;

void mb_session_clear(mb_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_session, mb_session_clear)

/* From now on, the end of the walltime ends the process, with a message that it was `doing` this.
 * That is for work which cannot be interrupted and which --resume repeats. NULL ends the guard. */
void mb_session_watch_walltime(mb_session *session, const char *doing);

/* Whether an equal share of the problem fits each of these devices, as for mb_config_fits. */
bool mb_walkers_fit_devices(const mb_config *config, const json_t *problem,
                            const mb_rank_device *rank_devices, size_t count, mb_error *error);

/* Set up the run that `session->config` asks for, and choose its devices in `session->ranks`. */
bool mb_session_plan(mb_session *session, mb_error *error);

/* Replace the run with a new one of `factor` times the config's walkers, from its start file. */
bool mb_session_renew(mb_session *session, int64_t factor, mb_error *error);

/* Find the variants of the first `count` devices, and distribute the run's walkers among them. */
mb_all_devices *mb_session_start_devices(mb_session *session, size_t count, mb_error *error);

/* Bring the walkers of `devices` up to date. */
void mb_session_record_walkers(const mb_session *session, const mb_all_devices *all_devices);

/* With `resume`, restore the checkpoint in the session's folder. Without either, read the start
 * file. */
bool mb_session_restore(mb_session *session, bool resume, mb_error *error);

/* Claim the folder as mb_folder_claim does. With `resume`, restore its checkpoint if it has one. */
bool mb_session_open(mb_session *session, const char *out, bool resume, mb_error *error);

/* Start every device, and run with progress on standard error. `watch` is called before every
 * launch, and may be NULL. A stop signal and the walltime are failures that say how to resume. A
 * run that began on an untuned variant starts its devices once more, to tune, if it has the time.
 */
typedef bool mb_watcher(const mb_session *session, void *data, mb_error *error);
bool mb_session_run(mb_session *session, mb_watcher *watch, void *data, mb_error *error);

#endif
