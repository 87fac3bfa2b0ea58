/* A job: one problem on one device, its space of variants, and what is known about them so far. */
#ifndef MB_JOB_JOB_H
#define MB_JOB_JOB_H

#include "engine/tune/space/space.h"
#include "engine/workload/workload.h"

/* A workload with its problems and its space. A ranking, a suite and a retiming have several. */
typedef struct {
    const char *name; /* NULL outside a ranking or a suite */
    const mb_workload *workload;
    const json_t *problems, *space;
    const json_t *simulation; /* the settings for measuring its time to solution; may be NULL */

    /* In a retiming: the one device that it is for, and the count that its winner was timed with.
     */
    const mb_device *device;
    uint64_t walkers;
} mb_ranked_workload;

typedef struct mb_tuner_job mb_tuner_job;

struct mb_tuner_job {
    int64_t id;
    const mb_workload *workload;
    const mb_ranked_workload *method; /* set by the tuner; NULL in a floor's job */
    const mb_device *device;
    json_t *problem;     /* as given: `walkers` may be "auto" */
    json_t *description; /* of the space */
    mb_space *space;
    GHashTable *spaces; /* the cache that it came from */
    char *label;        /* for progress: what sets it apart from the run's other jobs */
    char *source_hash;
    json_t *starts; /* the knobs to try first, all within the space */
    bool guided;    /* they were chosen as good ones, and are not just the space's first point */
    json_t *stored; /* the store's entries for the nearest problems; set by the tuner */

    uint64_t walkers;      /* at which variants are ranked */
    bool automatic;        /* the tuner chooses that count */
    bool counted;          /* and it will not change any more */
    uint64_t most_walkers; /* that an automatic count may reach */
    uint64_t start_width;  /* walkers per work-group of the widest start */

    struct {
        const char *name, *skipped_by;
        mb_tuner_job *job;
        double scale;
    } floors[MB_MAX_FLOORS];
    size_t floor_count;
    const mb_tuner_job *floor_of; /* in a floor's job: the first job that needs it */

    json_t *results;         /* its candidate records, in order */
    GHashTable *least_times; /* by id: the least ns that each ever took, in control launches too */
    json_t *finalists;       /* the records of those that may win, the likeliest first */
    json_t *covered;         /* the screening records of what the figures show */
    json_t *pairs;           /* the knobs that are fixed in the experiment on pairs, or NULL */
    double visit_seconds;    /* what it takes to load, warm up and time a variant once */
    double extra_rounds;     /* that its finals need, as the machine is noisy */

    json_t *verdict; /* NULL until it is done */
    double elapsed;  /* seconds spent on it */
};

/* Plans the job; calls no driver. */
mb_tuner_job *mb_job_new(const mb_workload *workload, const json_t *problem,
                         const json_t *description, const mb_device *device, mb_error *error);

/* The same with the workload and description of `like`. They share all that they can. */
mb_tuner_job *mb_job_like(const mb_tuner_job *like, const json_t *problem, const mb_device *device,
                          mb_error *error);
void mb_job_free(mb_tuner_job *job);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_tuner_job, mb_job_free)

/* The problem with this many walkers: a new reference. */
json_t *mb_job_problem(const mb_tuner_job *job, uint64_t walkers);

/* As mb_workload_plan. At an automatic count for ranking, it also declines a variant so wide that
 * some compute units would have no work-group. */
bool mb_job_plan(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers, mb_plan *plan,
                 mb_error *reason);

/* The name of the knob that is swept, or NULL. */
const char *mb_job_swept_knob(const mb_tuner_job *job);

/* The plain layout with this value of the swept knob, which may be NULL: a new reference. NULL if
 * the workload has no baseline. */
json_t *mb_job_baseline(const mb_tuner_job *job, const json_t *swept);
bool mb_job_is_baseline(const mb_tuner_job *job, const json_t *knobs);

/* "baseline", or the values joined by "-". Release with g_free. */
char *mb_job_variant_name(const mb_tuner_job *job, const json_t *knobs);

/* The last record of these knobs at this count and, unless it is NULL, in this phase; or NULL. */
const json_t *mb_job_result(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers,
                            const char *phase);

/* Whether a candidate was timed in a race, rather than screened. */
bool mb_was_raced(const json_t *record);

/* Whether the record is of a candidate that neither passed nor was declined. */
bool mb_is_failed_candidate(const json_t *record);

/* The last screening of these knobs at this count, or NULL. */
const json_t *mb_job_screening(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers);

/* The candidate record with the id in this member of the verdict, or NULL. */
const json_t *mb_job_verdict_candidate(const mb_tuner_job *job, const char *member);

/* Whether a variant was wrong at any count, or failed at the count for ranking or before. */
bool mb_job_excludes(const mb_tuner_job *job, const json_t *knobs);

/* Why a job has no winner: its first failure or, failing that, why its first variant was declined.
 */
const char *mb_job_failure_reason(const mb_tuner_job *job);

/* The first finalist that is not excluded, or NULL. */
const json_t *mb_job_anchor(const mb_tuner_job *job);

/* What the job's winner is stored under: a new reference. */
json_t *mb_job_store_key(const mb_tuner_job *job);

static inline uint64_t mb_walkers_of(const json_t *record)
{
    return (uint64_t)mb_int(record, "walkers");
}

static inline json_t *mb_knobs_of(const json_t *record)
{
    return json_object_get(record, "knobs");
}

#endif
