/* Launch parameters: which variant to run on a device at some L, and how. */
#ifndef MB_DATA_CHOICE_H
#define MB_DATA_CHOICE_H

#include "bench/report/data/results.h"
#include "engine/workload/workload.h"

typedef struct {
    const mb_recorded_job *job; /* where the variant was measured */
    const json_t *candidate;    /* that measurement */
    char *stale;                /* why it may no longer hold, or NULL */
    double slowdown;            /* its time over the winner's */

    /* The launch. If it differs from the job's, it was planned afresh, and has no measured time. */
    int64_t L, walkers, global, local;
    json_t *shape; /* as a candidate's; NULL in one dimension */
    char *options;
    bool replanned;

    /* If the kernel source has changed and the launch has been verified on the new one: that
     * source. Such a launch counts as planned afresh. */
    char *new_source;
    bool rejected; /* it has failed that verification */
} mb_choice;

typedef enum { MB_EACH_ALONE, MB_ACROSS_SIZES, MB_ACROSS_DEVICES, MB_ACROSS_ALL } mb_across;

/* Whether a variant passes on a device. `space` is a description that holds it. */
typedef bool mb_variant_verifier(const mb_workload *workload, const json_t *problem,
                                 const json_t *space, json_t *knobs, const mb_device *device,
                                 mb_error *reason);

typedef struct {
    int64_t L, walkers;          /* 0 for as tuned */
    mb_across across;            /* the jobs that must share one variant */
    const mb_devices *present;   /* whose drivers are compared with the recorded ones, or NULL */
    mb_variant_verifier *verify; /* on these, for winners from another kernel source; or NULL */
} mb_best_request;

/* An array of mb_choice pointers: one for each device and problem, but for walkers and seeds, among
 * the jobs that have a winner. Says on standard error what is stale, and where it fell back to
 * another L; if the variant could not be planned there, the choice keeps the L that it was tuned
 * at. */
GPtrArray *mb_choose_variants(const GPtrArray *jobs, const mb_best_request *request,
                              mb_error *error);

/* The job's compiled settings besides L, "rounds=10, …". Release with g_free. */
char *mb_compiled_settings(const mb_recorded_job *job);

/* The same for all the settings that tell winners apart. */
char *mb_tuned_settings(const mb_recorded_job *job);

/* The kernel source that the launch is for, or NULL if it is lost, and its hash. Release both with
 * g_free. */
char *mb_choice_source(const mb_choice *choice);
char *mb_choice_source_hash(const mb_choice *choice);

/* Narrow the description of a space, which may be NULL, to these knobs. It fails unless the
 * constraints allow them for this problem. */
bool mb_narrow_space(json_t *description, const json_t *problem, const json_t *knobs,
                     const mb_device *device, mb_error *reason);

/* Whether a problem's integers are within their settings' bounds. */
bool mb_settings_in_range(const mb_setting *settings, const json_t *problem, mb_error *reason);

/* Give the choices, which hold winners, one variant per group: the one measured in all of the group
 * whose worst slow-down is least. Fails if a group has none. In near_best.c. */
bool mb_share_variants(GPtrArray *choices, mb_across across, mb_error *error);

#endif
