/* Measures each winner's time to solution, in a run that ranks methods. */
#include "engine/base/clock.h"
#include "engine/tune/schedule/private.h"

static const double SOLUTIONS_SHARE = 0.5; /* of a device's time */
static const double LEAST_SECONDS = 1;

double mb_time_to_solution_budget(const mb_device_tuner *device_tuner, double available)
{
    return device_tuner->tuning->goal ? SOLUTIONS_SHARE * MAX(available, 0) : 0;
}

/* An even share of what the jobs before have left. */
static double seconds_now(const mb_device_tuner *device_tuner)
{
    unsigned waiting = 0;
    for (guint i = 0; i < device_tuner->jobs->len; i++) {
        const mb_tuner_job *job = device_tuner->jobs->pdata[i];
        waiting += !job->floor_of && !job->verdict;
    }
    return MAX(device_tuner->time_to_solution_seconds / MAX(waiting, 1), LEAST_SECONDS);
}

void mb_measure_time_to_solution(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                                 const json_t *knobs)
{
    const mb_tuning *tuning = device_tuner->tuning;
    if (!tuning->goal || job->floor_of)
        return;
    double began = mb_now();
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *request = mb_request("solve", job->workload, problem, knobs);
    json_object_set_new(request, "goal", json_string(tuning->goal));
    json_object_set_new(request, "target", json_real(tuning->target));
    json_object_set_new(request, "seconds", json_real(seconds_now(device_tuner)));
    json_object_set_new(request, "simulation", json_deep_copy(job->method->simulation));
    mb_show_progress(device_tuner, job, "solution");
    json_auto_t *answer = mb_client_call(device_tuner->client, request, 0);
    device_tuner->time_to_solution_seconds -= mb_now() - began;
    if (mb_must_stop(device_tuner))
        return;
    json_t *record = json_pack("{ss sI}", "type", "solution", "job", (json_int_t)job->id);
    static const char *const members[] = {"work", "seconds", "relative_error", "reason"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(record, members[i], json_object_get(answer, members[i]));
    mb_emit_record(device_tuner->tuner, job, record);
}
