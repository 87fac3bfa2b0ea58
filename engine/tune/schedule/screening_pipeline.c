/* Screens variants while the next ones compile. On a CPU, compiling would disturb the timings, so a
 * batch is built on every core and then timed. Elsewhere the build pool stays a few variants ahead.
 */
#include "engine/base/clock.h"
#include "engine/tune/schedule/private.h"

#include <string.h>

static const double DECAY = 0.95; /* the weight that a screening keeps with each later one */

void mb_submit_build(mb_device_tuner *device_tuner, const mb_tuner_job *job, const json_t *knobs,
                     double deadline_s)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    mb_plan plan;
    if (mb_job_plan(job, knobs, job->walkers, &plan, NULL))
        mb_build_pool_submit(device_tuner->build_pool, job->workload, problem, knobs, deadline_s);
}

/* A variant that the run can do without may take several times what any other has taken, but not
 * much of the time that is set aside for the finals. */
static double optional_deadline(const mb_device_tuner *device_tuner)
{
    double left = MAX(device_tuner->search_end - mb_now(), 0);
    return MIN(MAX(20, 5 * device_tuner->slowest_build),
               left + MAX(4, device_tuner->slowest_build));
}

/* The search leaves up to half of the limit on evaluations to the experiments. */
static size_t evaluations_left(const mb_device_tuner *device_tuner, const mb_tuner_job *job,
                               const char *phase)
{
    size_t left = device_tuner->tuning->evaluations;
    if (left == 0 || strcmp(phase, "baseline") == 0)
        return SIZE_MAX;
    if (device_tuner->tuning->coverage && !job->floor_of && strcmp(phase, "search") == 0)
        left -= left / 2;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (left > 0 && !mb_has_status(record, MB_STATUS_DECLINED) && !mb_was_raced(record) &&
            mb_walkers_of(record) == job->walkers && !mb_is(record, "phase", "baseline") &&
            !mb_is(record, "phase", "saturation"))
            left--;
    return left;
}

double mb_screening_seconds(const mb_device_tuner *device_tuner)
{
    return device_tuner->screened > 0 ? device_tuner->screening_seconds / device_tuner->screened
                                      : device_tuner->usual_build;
}

/* The plain layout and the floors build faster than what is tuned, so they are not counted. */
static void note_screening_time(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                                const char *phase, double seconds)
{
    if (job->floor_of || strcmp(phase, "baseline") == 0)
        return;
    device_tuner->screened = DECAY * device_tuner->screened + 1;
    device_tuner->screening_seconds = DECAY * device_tuner->screening_seconds + seconds;
}

static bool has_time(const mb_device_tuner *device_tuner, double until)
{
    double now = mb_now();
    return !mb_must_stop(device_tuner) && now < until &&
           now + device_tuner->usual_build < device_tuner->search_end;
}

static bool needs_no_screening(const mb_tuner_job *job, const json_t *knobs)
{
    return mb_job_excludes(job, knobs) || mb_job_screening(job, knobs, job->walkers);
}

/* Queue proposals up to `length`. Those that the device declines are recorded on the way. */
static void fill_queue(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                       json_t *queue, size_t length, mb_proposer propose, void *context)
{
    while (json_array_size(queue) < length && !mb_must_stop(device_tuner)) {
        json_auto_t *knobs = propose(context);
        mb_plan plan;
        if (!knobs)
            return;
        if (needs_no_screening(job, knobs))
            continue;
        if (!mb_job_plan(job, knobs, job->walkers, &plan, NULL)) {
            mb_screen_variant(device_tuner, job, knobs, job->walkers, phase, 0, 0);
            continue;
        }
        mb_submit_build(device_tuner, job, knobs, optional_deadline(device_tuner));
        json_array_append(queue, knobs);
    }
}

void mb_try_proposed(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                     double until, mb_proposer propose, void *context)
{
    bool batches = device_tuner->device->type == MB_CPU;
    mb_ranking_set rivals = strcmp(phase, "baseline") == 0 ? MB_BASELINES : MB_CONTENDERS;
    json_auto_t *queue = json_array();
    mb_switch_job(device_tuner, job);
    while (!mb_must_stop(device_tuner)) {
        double began = mb_now();
        size_t length = MAX(mb_build_pool_size(device_tuner->build_pool) + (batches ? 0 : 1), 1);
        size_t left = evaluations_left(device_tuner, job, phase);
        if ((!batches || json_array_size(queue) == 0) && has_time(device_tuner, until))
            fill_queue(device_tuner, job, phase, queue, MIN(length, left), propose, context);
        if (json_array_size(queue) == 0)
            break;
        mb_screen_variant(device_tuner, job, json_array_get(queue, 0), job->walkers, phase,
                          mb_real(mb_job_best(job, rivals), "ns"), optional_deadline(device_tuner));
        json_array_remove(queue, 0);
        note_screening_time(device_tuner, job, phase, mb_now() - began);
    }
}

static json_t *take_first(void *list)
{
    json_t *first = json_incref(json_array_get(list, 0));
    json_array_remove(list, 0);
    return first;
}

void mb_try_listed(mb_device_tuner *device_tuner, mb_tuner_job *job, const char *phase,
                   double until, json_t *list)
{
    for (size_t i = json_array_size(list); i-- > 0;)
        if (needs_no_screening(job, json_array_get(list, i)))
            json_array_remove(list, i);
    mb_try_proposed(device_tuner, job, phase, until, take_first, list);
    json_decref(list);
}
