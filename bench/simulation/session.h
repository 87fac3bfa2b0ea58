/* One invocation of a simulation: from a config to a run on a device, until it ends or is stopped.
 */
#ifndef MB_SESSION_H
#define MB_SESSION_H

#include "bench/folder.h"
#include "bench/tuning.h"
#include "engine/run/run.h"

typedef struct {
    mb_config *config;
    mb_run *run;
    mb_folder *folder; /* for checkpoints */
    mb_hardware hardware;
    const mb_device *device; /* the best of them */
    json_t *knobs;           /* NULL until a variant is chosen */
    double started;          /* the mb_now at which the command began */
} mb_session;

void mb_session_clear(mb_session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_session, mb_session_clear)

/* Set up the run that `session->config` asks for, and choose its device. */
bool mb_session_plan(mb_session *session, mb_error *error);

/* Claim the folder as mb_folder_claim does. With `resume`, take up its checkpoint if it has one. */
bool mb_session_open(mb_session *session, const char *out, const char *marker, bool resume,
                     mb_error *error);

/* Find the variant, and run with progress on standard error. `watch` is called before every launch,
 * and may be NULL. SIGINT, SIGTERM and the walltime are failures that say how to go on. */
typedef bool mb_watcher(const mb_session *session, void *data, mb_error *error);
bool mb_session_run(mb_session *session, mb_watcher *watch, void *data, mb_error *error);

#endif
