/* One invocation of a simulation, by a command or by the library: from a config to a run on
 * devices, until it ends or is stopped. */
#ifndef MB_SESSION_SESSION_H
#define MB_SESSION_SESSION_H

#include "bench/config/config.h"
#include "bench/folders/folder.h"
#include "bench/folders/output.h"
#include "bench/session/listener.h"
#include "engine/parallel/device_setup.h"

/* What the sessions of a study's runs have in common. */
typedef struct {
    GArray *offers;     /* of mb_gather_offers, once the first session has asked */
    bool sampled;       /* some of the walltime has gone into sampling */
    const char *folder; /* the study's, once it is claimed */
} mb_shared_session;

typedef struct {
    /* The caller sets these. All but the policy's `tuning_command` are borrowed. */
    const mb_config *config;
    const mb_listener *listener;
    mb_ranks *ranks;
    mb_variant_policy policy;
    const char *to_resume;    /* the folder whose run it is to continue, if known; or NULL */
    mb_shared_session *study; /* or NULL for a single run */

    json_t *given, *settings; /* copies of the config's problem and of its `simulation` section */
    mb_run *run;
    mb_folder *folder;       /* for checkpoints */
    GArray *rank_devices;    /* of mb_rank_device */
    const mb_device *device; /* the first of `rank_devices` */
    json_t *knobs;           /* its variant; NULL until that is chosen */
    json_t *devices;         /* for each in use: rank, host, label, pci, knobs, walkers; or NULL */
    json_t *record;          /* of simulation_record.h, or NULL */
    unsigned device_starts;  /* how often variants have been chosen */
    bool sampled;            /* some of the walltime has gone into sampling */
    bool stopped;            /* the listener or the walltime has ended the sampling */
} mb_session;

void mb_session_clear(mb_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_session, mb_session_clear)

/* From now on, the listener's guard may end the process with the walltime, and say that it was
 * `doing` this. That is for work which cannot be interrupted and which a resumed run repeats. NULL
 * ends the guard. */
void mb_session_watch_walltime(const mb_session *session, const char *doing);

/* Report that `cause`, such as "SIGTERM", has stopped a study between two runs. False. */
bool mb_study_stopped(const mb_shared_session *study, const char *cause, mb_error *error);

/* Whether an equal share of the problem fits each of the first `count` devices, as for
 * mb_config_fits. */
bool mb_session_fits(const mb_session *session, const json_t *problem, size_t count,
                     mb_error *error);

/* Set up the run that the config asks for, and choose its devices among those of the ranks. */
bool mb_session_plan(mb_session *session, mb_error *error);

/* Replace the run with a new one of `factor` times the config's walkers, from its start file. */
bool mb_session_renew(mb_session *session, int64_t factor, mb_error *error);

/* For `walkers: auto`, take the count from the checkpoint in `to_resume`. mb_session_plan does this
 * first, so that the count which a new run would choose is never checked or allocated. */
void mb_session_keep_walkers(mb_session *session);

/* Where the config leaves a setting automatic, take the value from the checkpoint in the session's
 * folder, and set up the run anew. A `simulation` setting that is given as `auto` stays so. */
bool mb_session_adopt_recorded_settings(mb_session *session, mb_error *error);

/* With `resume`, restore the checkpoint in the session's folder. Without either, read the start
 * file. */
bool mb_session_restore(mb_session *session, bool resume, mb_error *error);

/* Claim the folder as mb_folder_claim does. With `resume`, restore its checkpoint if it has one. */
bool mb_session_open(mb_session *session, const char *out, bool resume, mb_error *error);

/* Find the variants of the first `count` devices, and distribute the run's walkers among them. */
mb_all_devices *mb_session_start_devices(mb_session *session, size_t count, mb_error *error);

/* Bring the walkers of `devices` up to date. */
void mb_session_record_walkers(const mb_session *session, const mb_all_devices *all_devices);

/* Start every device, and run. `watch` is called before every launch. A stop and the walltime are
 * failures that say how to resume. A run that began on an untuned variant, or a long one of a study
 * on a borrowed variant, starts its devices once more, to tune, if it has the time. */
typedef bool mb_watcher(const mb_session *session, void *data, mb_error *error);
bool mb_session_run(mb_session *session, mb_watcher *watch, void *data, mb_error *error);

#endif
