/* A race times variants against each other on the device, in turn, in paired rounds.
 * engine/tune/timing/paired_rounds.h decides their order and number. */
#ifndef MB_SCHEDULE_RACE_H
#define MB_SCHEDULE_RACE_H

#include "engine/tune/schedule/private.h"

typedef struct {
    mb_tuner_job *job; /* the race's job, or one of its floors */
    const json_t *knobs;
    uint64_t walkers;

    /* Set by the race, unless this variant or its anchor failed. */
    const json_t *record;
    const mb_samples *series;
} mb_raced_variant;

/* The variants that are timed for one job. The first is their anchor. */
typedef struct {
    mb_tuner_job *job;
    GPtrArray *raced_variants;
    mb_samples *series;

    /* If set, it is asked when the variants have their times, but before their records are written.
     * It returns a new array of the records whose energy is to be measured. */
    GPtrArray *(*choose_for_energy)(const mb_device_tuner *device_tuner, const void *context);
    const void *context;
} mb_job_race;

mb_job_race *mb_job_race_new(mb_tuner_job *job);
void mb_job_race_free(mb_job_race *job_race);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_job_race, mb_job_race_free)

/* An empty array that owns its mb_job_race elements. */
GPtrArray *mb_job_races_new(void);

/* Enter the variant and count of a candidate of `job`, unless they are entered already. Returns the
 * raced variant, or NULL if `candidate` is NULL or excluded. */
const mb_raced_variant *mb_job_race_enter(mb_job_race *job_race, mb_tuner_job *job,
                                          const json_t *candidate);

/* The same for an array of candidates of the race's own job. */
void mb_job_race_enter_all(mb_job_race *job_race, const json_t *candidates);

static inline const mb_raced_variant *mb_raced_variant_at(const mb_job_race *job_race, size_t index)
{
    return job_race->raced_variants->pdata[index];
}

/* Whether the variant was timed and is faster than `best`, which may be NULL, if only by chance. */
bool mb_leads(const mb_raced_variant *raced, const mb_raced_variant *best);

/* Run the races of several jobs together, and record their variants. The times are as for mb_race.
 */
void mb_hold_race(mb_device_tuner *device_tuner, mb_job_race *const *job_races, size_t count,
                  const char *phase, double seconds, double overtime);

/* The end of the jobs from `first` on that can be raced together. */
guint mb_race_group_end(const GPtrArray *jobs, guint first);

/* The time that a job's race takes with this many variants and rounds. */
double mb_race_seconds(const mb_tuner_job *job, size_t variant_count, double rounds);

#endif
