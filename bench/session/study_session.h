/* A study: the simulations of all of a config's problems, each in a subfolder of one folder. */
#ifndef MB_SESSION_STUDY_SESSION_H
#define MB_SESSION_STUDY_SESSION_H

#include "bench/session/session.h"

typedef struct {
    mb_config *config; /* with this problem alone */
    const char *name;  /* of its subfolder */
    json_t *varied;    /* the settings that tell it from the other runs */
    char *label;       /* the same as text: "L=16, q=10" */
} mb_study_run;

typedef struct {
    /* The caller sets these, which are borrowed. */
    const mb_config *config;
    const mb_listener *listener;
    mb_ranks *ranks;
    const mb_workload *const *workloads; /* as for mb_simulation_check_folder */
    bool resume;

    GArray *runs; /* of mb_study_run, by rising L */
    mb_folder *folder;
    json_t *listing; /* of study_listing.h; it may have runs that the config lacks */
    mb_shared_session shared;
} mb_study_session;

void mb_study_session_clear(mb_study_session *study);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mb_study_session, mb_study_session_clear)

/* Check every run as its session will, claim the folder as mb_folder_claim does, and list the runs
 * there. With `resume`, `out` is from mb_folder_to_resume. */
bool mb_study_session_open(mb_study_session *study, const char *out, mb_error *error);

/* Make a cleared session ready for mb_simulation_sample, but for its policy. */
bool mb_study_session_open_run(mb_study_session *study, const mb_study_run *run,
                               mb_session *session, mb_error *error);

/* After mb_simulation_sample: if a run was finished before and has the same settings, let its
 * record keep what has changed only for the study's sake, and return true. */
bool mb_study_session_keep_record(const mb_session *session);

#endif
