/* Timing variants against each other on the device, in the rounds of engine/tune/measure.h. */
#ifndef MB_RACE_H
#define MB_RACE_H

#include "engine/tune/session.h"

typedef struct {
    mb_tuner_job *job; /* the roster's, or one of its floors */
    const json_t *knobs;
    uint64_t walkers;

    /* Set by the race, if the entrant and its anchor both lasted. */
    const json_t *record;
    const mb_samples *series;
} mb_entrant;

/* The variants that are timed for one job. The first is their anchor. */
typedef struct {
    mb_tuner_job *job;
    GPtrArray *entrants;
    mb_samples *series;
} mb_roster;

mb_roster *mb_roster_new(mb_tuner_job *job);
void mb_roster_free(mb_roster *roster);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(mb_roster, mb_roster_free)

/* An empty array that owns its rosters. */
GPtrArray *mb_rosters_new(void);

/* Enter the variant and count of a candidate of `job`, unless they are entered already. Returns the
 * entrant, or NULL if `candidate` is NULL or barred. */
const mb_entrant *mb_roster_enter(mb_roster *roster, mb_tuner_job *job, const json_t *candidate);

/* The same for an array of candidates of the roster's own job. */
void mb_roster_enter_all(mb_roster *roster, const json_t *candidates);

static inline const mb_entrant *mb_entrant_at(const mb_roster *roster, size_t index)
{
    return roster->entrants->pdata[index];
}

/* Whether the entrant was timed and is faster than `best`, which may be NULL, if only by chance. */
bool mb_leads(const mb_entrant *entrant, const mb_entrant *best);

/* Race the rosters together, and record their entrants. The times are as for mb_race. */
void mb_hold_race(mb_session *session, mb_roster *const *rosters, size_t count, const char *phase,
                  double seconds, double overtime);

/* The end of the jobs from `first` on that can be raced together. */
guint mb_race_group_end(const GPtrArray *jobs, guint first);

/* What so many entrants of a job take for so many rounds. */
double mb_race_seconds(const mb_tuner_job *job, size_t entrants, double rounds);

#endif
