/* Trying many variants while others compile. On a CPU, compiling would disturb the timings, so a
 * batch is built on every core and then timed. Elsewhere the builders stay a few variants ahead. */
#include "engine/base/clock.h"
#include "engine/tune/session.h"

#include <string.h>

static const double MEMORY = 0.95; /* the weight that a trial keeps with each later one */

void mb_order_build(mb_session *session, const mb_tuner_job *job, const json_t *knobs,
                    double patience)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    mb_plan plan;
    if (mb_job_plan(job, knobs, job->walkers, &plan, NULL))
        mb_builders_order(session->builders, job->workload, problem, knobs, patience);
}

/* A variant that the run can do without may take several times what any other has taken, but not
 * much of the time that is set aside for the finals. */
static double patience(const mb_session *session)
{
    double left = MAX(session->search_end - mb_now(), 0);
    return MIN(MAX(20, 5 * session->slowest_build), left + MAX(4, session->slowest_build));
}

/* The search leaves up to half of a limit to the figures. */
static size_t evaluations_left(const mb_session *session, const mb_tuner_job *job,
                               const char *phase)
{
    size_t left = session->tuning->evaluations;
    if (left == 0 || strcmp(phase, "baseline") == 0)
        return SIZE_MAX;
    if (session->tuning->coverage && !job->floor_of && strcmp(phase, "search") == 0)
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

double mb_trial_seconds(const mb_session *session)
{
    return session->screened > 0 ? session->screening_seconds / session->screened
                                 : session->usual_build;
}

/* The plain layout and the floors build faster than what is tuned, so they tell nothing. */
static void note_pace(mb_session *session, const mb_tuner_job *job, const char *phase,
                      double seconds)
{
    if (job->floor_of || strcmp(phase, "baseline") == 0)
        return;
    session->screened = MEMORY * session->screened + 1;
    session->screening_seconds = MEMORY * session->screening_seconds + seconds;
}

static bool has_time(const mb_session *session, double until)
{
    double now = mb_now();
    return !mb_halted(session) && now < until && now + session->usual_build < session->search_end;
}

static bool settled(const mb_tuner_job *job, const json_t *knobs)
{
    return mb_job_barred(job, knobs) || mb_job_screening(job, knobs, job->walkers);
}

/* Queue proposals up to `length`. Those that the device declines are recorded on the way. */
static void fill(mb_session *session, mb_tuner_job *job, const char *phase, json_t *queue,
                 size_t length, mb_proposer propose, void *context)
{
    while (json_array_size(queue) < length && !mb_halted(session)) {
        json_auto_t *knobs = propose(context);
        mb_plan plan;
        if (!knobs)
            return;
        if (settled(job, knobs))
            continue;
        if (!mb_job_plan(job, knobs, job->walkers, &plan, NULL)) {
            mb_trial(session, job, knobs, job->walkers, phase, 0, 0);
            continue;
        }
        mb_order_build(session, job, knobs, patience(session));
        json_array_append(queue, knobs);
    }
}

void mb_try_proposed(mb_session *session, mb_tuner_job *job, const char *phase, double until,
                     mb_proposer propose, void *context)
{
    bool batches = session->device->type == MB_CPU;
    mb_among rivals = strcmp(phase, "baseline") == 0 ? MB_BASELINES : MB_CONTENDERS;
    json_auto_t *queue = json_array();
    mb_turn_to(session, job);
    while (!mb_halted(session)) {
        double began = mb_now();
        size_t length = MAX(mb_builders_count(session->builders) + (batches ? 0 : 1), 1);
        size_t left = evaluations_left(session, job, phase);
        if ((!batches || json_array_size(queue) == 0) && has_time(session, until))
            fill(session, job, phase, queue, MIN(length, left), propose, context);
        if (json_array_size(queue) == 0)
            break;
        mb_trial(session, job, json_array_get(queue, 0), job->walkers, phase,
                 mb_real(mb_job_best(job, rivals), "ns"), patience(session));
        json_array_remove(queue, 0);
        note_pace(session, job, phase, mb_now() - began);
    }
}

static json_t *take_first(void *list)
{
    json_t *first = json_incref(json_array_get(list, 0));
    json_array_remove(list, 0);
    return first;
}

void mb_try_listed(mb_session *session, mb_tuner_job *job, const char *phase, double until,
                   json_t *list)
{
    for (size_t i = json_array_size(list); i-- > 0;)
        if (settled(job, json_array_get(list, i)))
            json_array_remove(list, i);
    mb_try_proposed(session, job, phase, until, take_first, list);
    json_decref(list);
}
