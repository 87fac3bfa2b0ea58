/* The tuner's inner workings, shared by its files. A session is the work on one device. */
#ifndef MB_SESSION_H
#define MB_SESSION_H

#include "engine/tune/builders.h"
#include "engine/tune/measure.h"
#include "engine/tune/tuner.h"

/* The time for a floor's own finals, as a fraction of another job's. */
#define MB_FLOOR_FINALS 0.15

struct mb_tuner {
    const mb_tuning *tuning;
    mb_method sole; /* of a run that ranks none */
    const mb_method *methods;
    size_t method_count, problem_count;
    GPtrArray *jobs;
    json_t *skipped; /* sentences */
    json_t *headers; /* the source, device and job records that the journal still lacks */
    _Atomic int64_t next_candidate;
    double end;        /* of the budget, on mb_now's clock */
    mb_error error;    /* why a record could not be taken */
    size_t turns;      /* that the devices take */
    GRecMutex telling; /* held for `error` and the caller's functions, as devices work at once */
};

typedef struct {
    mb_tuner *tuner;
    const mb_tuning *tuning;
    const mb_device *device;
    GPtrArray *jobs; /* those still without a verdict when the session began */
    mb_client *client;
    mb_builders *builders;

    double search_end;        /* when the finals must begin */
    double finals_seconds;    /* for each job's finals and walker curve */
    double solutions_seconds; /* what is left for all jobs' times to solution */
    double usual_build, slowest_build;
    unsigned missed_starts; /* of the worker, in a row */
    bool host_clock_noted, coverage_cut;

    mb_tuner_job *job; /* whose turn it is */
    double turn_began;
} mb_session;

/* turns.c and tuner.c: every device, and one until the time `end`. */
void mb_take_turns(mb_tuner *tuner);
void mb_tune_device(mb_tuner *tuner, const mb_device *device, double end);

/* session.c */

/* Pass on a record, whose reference it takes. */
void mb_emit(mb_tuner *tuner, const mb_tuner_job *job, json_t *record);
void mb_warn(mb_session *session, const mb_tuner_job *job, const char *cause, const char *format,
             ...) G_GNUC_PRINTF(4, 5);
void mb_show_progress(const mb_session *session, const mb_tuner_job *job, const char *phase);

/* Whether all work must stop: on request, or because the journal or the device is gone. */
bool mb_halted(const mb_session *session);

/* Charge the time since the last call to the job whose turn it was, and begin this one's. */
void mb_turn_to(mb_session *session, mb_tuner_job *job);

/* trial.c */

typedef struct {
    mb_tuner_job *job;
    const json_t *knobs;
    uint64_t walkers;
    const json_t *record; /* set if one was made */
    mb_samples series;
} mb_entrant;

/* Start the worker. It comes before the builders, as some devices admit only one process. */
bool mb_reach_device(mb_session *session);

/* Build, verify, screen and record one variant. `rival` is as for mb_screen, and `patience` as for
 * mb_client_call. Returns its record, or NULL if the session is halted. */
const json_t *mb_trial(mb_session *session, mb_tuner_job *job, const json_t *knobs,
                       uint64_t walkers, const char *phase, double rival, double patience);

/* Build and verify several, race them, and record them all. If one fails, only that one is
 * recorded, and the result is false. */
bool mb_trial_race(mb_session *session, mb_entrant *entrants, size_t count, const char *phase,
                   double seconds);

/* pipeline.c */

/* The knobs of the next variant to try, as a new reference, or NULL if there are no more. */
typedef json_t *(*mb_proposer)(void *context);

/* Try variants, compiling ahead, until the time `until` or the limit on evaluations. Those that
 * are barred or were tried in this phase are passed over. */
void mb_try_proposed(mb_session *session, mb_tuner_job *job, const char *phase, double until,
                     mb_proposer propose, void *context);

/* The same for an array of knobs, whose reference it takes. What there was no time for stays in it.
 */
void mb_try_listed(mb_session *session, mb_tuner_job *job, const char *phase, double until,
                   json_t *list);

/* Have a variant compiled ahead. */
void mb_order_build(mb_session *session, const mb_tuner_job *job, const json_t *knobs,
                    double patience);

/* stages.c */

/* Whatever the budget: go on until one variant works, or too many have failed. */
void mb_find_foothold(mb_session *session, mb_tuner_job *job);

/* Everything before the finals. */
void mb_explore(mb_session *session);

/* climb.c: the search proper. */
void mb_climb(mb_session *session, mb_tuner_job *job, double until);

/* saturation.c */

/* Double an automatic count while that speeds up the best start, and then fix it. */
void mb_settle_count(mb_session *session, mb_tuner_job *job);

/* Time the winner at ever fewer walkers. Returns the least count that saturates it. */
uint64_t mb_walker_curve(mb_session *session, mb_tuner_job *job, const json_t *winner);

/* finals.c: time the best afresh, give the verdict, and store the winner. */
void mb_conclude(mb_session *session, mb_tuner_job *job);

/* costs.c */

/* Measure and record the costs of the settings that the run sweeps, and the times of the phases;
 * and the time that will take. */
void mb_measure_costs(mb_session *session, const mb_tuner_job *job, const json_t *knobs);
double mb_costs_seconds(const mb_session *session, const mb_tuner_job *job);

/* solutions.c */

/* Measure and record a winner's time to solution, if the run has a goal; and the part of the
 * `available` seconds that those of all jobs may take. */
void mb_measure_solution(mb_session *session, const mb_tuner_job *job, const json_t *knobs);
double mb_solutions_seconds(const mb_session *session, double available);

/* headers.c */

/* The source, device and job records of a plan. */
json_t *mb_headers(const mb_tuning *tuning, const GPtrArray *jobs, mb_error *error);

#endif
