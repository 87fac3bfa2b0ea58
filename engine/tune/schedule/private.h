/* The tuning of one device: its state, and the functions that the files of this folder share. */
#ifndef MB_SCHEDULE_PRIVATE_H
#define MB_SCHEDULE_PRIVATE_H

#include "engine/sensors/machine_sums.h"
#include "engine/tune/job/screening_standings.h"
#include "engine/tune/schedule/tuner.h"
#include "engine/tune/timing/paired_rounds.h"
#include "engine/tune/worker/build_pool.h"

/* The parts of a job's `finals_seconds`, and what a floor's job gets instead. */
#define MB_SEMIFINAL_PART 0.37
#define MB_FINAL_PART 0.45
#define MB_CURVE_PART 0.18
#define MB_FLOOR_FINALS 0.15

/* The rounds that a race is planned with, and the most for finals on a noisy machine. */
enum { MB_ROUNDS = 8, MB_NOISY_ROUNDS = 12 };

struct mb_tuner {
    const mb_tuning *tuning;
    mb_ranked_workload only_method; /* used if the run does not rank methods */
    const mb_ranked_workload *methods;
    size_t method_count, problem_count;
    GPtrArray *jobs;
    json_t *skipped; /* a sentence for each problem that a device does not support */
    json_t *headers; /* the source, device and job records that the journal still lacks */
    _Atomic int64_t next_candidate;
    double end;     /* of the budget, on mb_now's clock */
    mb_error error; /* why a record could not be taken */
    size_t turns;   /* how many groups of devices are tuned one after another */
    GRecMutex
        callback_lock; /* held for `error` and the caller's functions, as devices work at once */
};

typedef struct {
    mb_tuner *tuner;
    const mb_tuning *tuning;
    const mb_device *device;
    GPtrArray *jobs; /* those still without a verdict when this device's tuning began */
    mb_client *client;
    mb_build_pool *build_pool;

    double end;                      /* of the device's time */
    double tuning_seconds;           /* all of that time but what goes to times to solution */
    double search_end;               /* when screening must end */
    double finals_seconds;           /* for each job's semifinal, final and walker curve */
    double time_to_solution_seconds; /* what is left for all jobs' times to solution */
    double usual_build, slowest_build;
    double screened, screening_seconds; /* decaying sums of variants and of their times */
    unsigned failed_starts;             /* of the worker, in a row */
    bool host_clock_noted;
    double energy_window; /* its least length in seconds; 0 if energy is not measured */
    bool objective_lost;  /* energy is to be minimised, and cannot be measured */

    mb_tuner_job *job; /* the job that the time is being charged to */
    double job_began;
} mb_device_tuner;

/* reporting.c */

/* Pass on a record, whose reference it takes. */
void mb_emit_record(mb_tuner *tuner, const mb_tuner_job *job, json_t *record);
void mb_warn(mb_device_tuner *device_tuner, const mb_tuner_job *job, const char *cause,
             const char *format, ...) G_GNUC_PRINTF(4, 5);
void mb_show_progress(const mb_device_tuner *device_tuner, const mb_tuner_job *job,
                      const char *phase);

/* Whether all work must stop: on request, or because the journal, the device or the counter that
 * the objective needs is gone. */
bool mb_must_stop(const mb_device_tuner *device_tuner);

/* Charge the time since the last call to the current job, and make this one current. */
void mb_switch_job(mb_device_tuner *device_tuner, mb_tuner_job *job);

/* candidate.c */

/* Start the worker. It comes before the build pool, as some devices admit only one process. */
bool mb_start_worker(mb_device_tuner *device_tuner);

/* A record with no id and no time yet. Its status is `ok`, unless the device declines the plan. */
json_t *mb_candidate_new(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers,
                         const char *phase);

/* A request that concerns the record's variant. */
json_t *mb_candidate_request(const char *op, const mb_tuner_job *job, const json_t *record);

/* Take a worker's answer into the record, with the `seconds` that it took. False if it failed. */
bool mb_candidate_add_answer(json_t *record, const json_t *answer, double seconds);

/* Send a request to the worker, and add the answer to the record. Returns it, or NULL if it failed.
 * `deadline_s` is as for mb_client_call. */
json_t *mb_candidate_call(mb_device_tuner *device_tuner, json_t *record, const json_t *request,
                          double deadline_s);

/* How a candidate's launches were timed. It starts as zeros. */
typedef struct {
    size_t count;
    double in_kernels; /* the sum over launches of the fraction that kernels were running */
    bool host_clock;
    mb_machine_sums machine;
} mb_launch_clocks;

void mb_count_launch(mb_launch_clocks *launches, const json_t *answer);

/* Time a launch of the prepared variant, or visit the record's variant: load it, warm it up, and
 * time one launch. False if that failed. */
bool mb_candidate_sample(mb_device_tuner *device_tuner, json_t *record, mb_launch_clocks *launches,
                         double *ns);
bool mb_candidate_visit(mb_device_tuner *device_tuner, mb_tuner_job *job, json_t *record,
                        mb_launch_clocks *launches, double *ns);

void mb_candidate_set_time(json_t *record, double ns, const mb_launch_clocks *launches);

/* Number the record, add it to the job's results and pass it on. An `anchor` of null becomes its
 * own id. Returns it; or NULL for a failure while mb_must_stop holds, as the stop may have caused
 * it. */
const json_t *mb_candidate_record(mb_device_tuner *device_tuner, mb_tuner_job *job, json_t *record);

/* screening.c */

/* Build, verify, screen and record one variant. `rival` is the time to beat, or 0. Returns its
 * record, or NULL if the tuning must stop. */
const json_t *mb_screen_variant(mb_device_tuner *device_tuner, mb_tuner_job *job,
                                const json_t *knobs, uint64_t walkers, const char *phase,
                                double rival, double deadline_s);

/* screening_pipeline.c */

/* The knobs of the next variant to try, as a new reference, or NULL if there are no more. */
typedef json_t *(*mb_proposer)(void *context);

/* Try variants, compiling ahead, until the time `until` or the limit on evaluations. Those that are
 * excluded or were screened before are passed over. */
void mb_try_proposed(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                     double until, mb_proposer propose, void *context);

/* The same for an array of knobs, whose reference it takes. What there was no time for stays in it.
 */
void mb_try_listed(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                   double until, json_t *list);

/* What one more variant is expected to take, from its build to its record. */
double mb_screening_seconds(const mb_device_tuner *device_tuner);

/* Have a variant compiled ahead. */
void mb_submit_build(mb_device_tuner *device_tuner, const mb_tuner_job *job, const json_t *knobs,
                     double deadline_s);

/* stages.c */

/* Screen variants, whatever the budget, until one variant works, or too many have failed. */
void mb_find_first_working_variant(mb_device_tuner *device_tuner, mb_tuner_job *job);

/* Everything before the semifinals. */
void mb_run_search_stages(mb_device_tuner *device_tuner);

/* retiming.c */

/* Fix a new job's walker count at its method's. */
void mb_plan_retiming(mb_tuner_job *job);

/* Everything before a retiming's finals. */
void mb_run_retiming_stages(mb_device_tuner *device_tuner);

/* warm_start.c: what other problems and earlier runs have shown. */

/* Look up the nearest problems among the store's entries, and add their winners to the starts. */
void mb_warm_start_from_store(mb_tuner_job *job, const json_t *entries);

/* The run's other jobs of this workload and device that have a time, nearest in its list first. */
GPtrArray *mb_related_jobs(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* A new array of the starts, without those that were hopeless in the related jobs. */
json_t *mb_promising_starts(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* Tell a new search the times of the related jobs and the stored problems. */
void mb_warm_start_search(const GPtrArray *related, const mb_tuner_job *job, mb_search *search);

/* search_loop.c: screening what the search strategy proposes. */
void mb_search_loop(mb_device_tuner *device_tuner, mb_tuner_job *job, double until);

/* saturation.c */

/* Double an automatic count while that speeds up the best start, and then fix it. */
void mb_settle_walker_count(mb_device_tuner *device_tuner, mb_tuner_job *job);

/* Screen a variant at half the walker count, a quarter and so on, for up to `seconds`. Earlier
 * screenings are reused. Returns an array of the records. */
json_t *mb_walker_curve(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *knobs,
                        double seconds);

/* The least count that is seen to saturate the winner, on such a curve. */
uint64_t mb_saturation(mb_device_tuner *device_tuner, mb_tuner_job *job, const json_t *winner,
                       double seconds);

/* semifinals.c */

/* Make the leaders of the screening the job's finalists: as many as a race of `seconds` holds. */
void mb_seed_finalists(mb_tuner_job *job, double seconds);

/* Race each job's leaders, and make the best of them its finalists. */
void mb_hold_semifinals(mb_device_tuner *device_tuner, const GPtrArray *jobs, double seconds_each);

/* After a noisy semifinal, race its best again and for longer, if that fits into the seconds. */
void mb_hold_run_off(mb_device_tuner *device_tuner, mb_tuner_job *job, double most_seconds);

/* Race the anchor against the variants that have screened faster since. True if it is replaced. */
bool mb_challenge_anchor(mb_device_tuner *device_tuner, mb_tuner_job *job);

/* experiments.c */

/* Choose and screen what the figures will show of these jobs. */
void mb_screen_experiments(mb_device_tuner *device_tuner, const GPtrArray *jobs);
void mb_drop_coverage(mb_tuner_job *job);

/* The first returns the time that all experiments of a job would take. The second returns the time
 * that its chosen experiments and extra rounds add to its finals. */
double mb_coverage_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job);
double mb_added_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* finals.c: everything after the search, up to the verdicts and the stored winners. */
void mb_hold_finals(mb_device_tuner *device_tuner);

/* disturbance.c */
void mb_warn_of_disturbance(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                            mb_disturbance seen, const json_t *winner);

/* energy.c */

/* Take the worker's answer about its sensors, and set aside the time for measuring energy. */
void mb_plan_energy(mb_device_tuner *device_tuner, const json_t *sensors);
double mb_energy_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* How many finalists have their energy compared, if that is the objective. */
size_t mb_energy_rivals(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* Give candidates their energy, if the device has a counter. They must not be recorded yet. One
 * whose variant fails meanwhile is recorded at once. */
void mb_measure_energy(mb_device_tuner *device_tuner, mb_tuner_job *job, const GPtrArray *records);

/* Whether the rival's energy was measured, and cannot be told from the winner's. */
bool mb_ties_in_energy(const json_t *rival, const json_t *winner);

/* tradeoffs_and_phases.c */

/* Measure and record the trade-offs of the settings that the run sweeps, and the times of a step's
 * phases. The second function returns the time that this will take. */
void mb_measure_tradeoffs(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                          const json_t *knobs);
double mb_tradeoffs_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job);

/* time_to_solution.c */

/* Measure and record a winner's time to solution, if the run has a goal. The second function
 * returns the part of the `available` seconds that these measurements may take for all jobs
 * together. */
void mb_measure_time_to_solution(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                                 const json_t *knobs);
double mb_time_to_solution_budget(const mb_device_tuner *device_tuner, double available);

/* header_records.c */

/* The source, device and job records of a plan. */
json_t *mb_header_records(const mb_tuning *tuning, const GPtrArray *jobs, mb_error *error);

#endif
