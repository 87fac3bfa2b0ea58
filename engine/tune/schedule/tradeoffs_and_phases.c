/* Measures two things with each problem's winner: the trade-off of a swept setting (what it costs
 * besides time), and the times of a step's phases. */
#include "engine/tune/schedule/private.h"

static const double LEAST_SECONDS = 1;
static const double PHASES_SECONDS = 1;

static bool swept(const json_t *problems, const char *setting)
{
    const json_t *first = json_object_get(json_array_get(problems, 0), setting);
    for (size_t i = 1; first && i < json_array_size(problems); i++)
        if (!json_equal(json_object_get(json_array_get(problems, i), setting), first))
            return true;
    return false;
}

static bool wanted(const mb_tuner_job *job, const mb_tradeoff *tradeoff)
{
    g_auto(GStrv) settings = g_strsplit(tradeoff->settings, " ", 0);
    for (char **setting = settings; *setting; setting++)
        if (job->method && !job->method->name && swept(job->method->problems, *setting))
            return true;
    return false;
}

static double seconds_each(const mb_device_tuner *device_tuner)
{
    return MAX(device_tuner->finals_seconds / 2, LEAST_SECONDS);
}

double mb_tradeoffs_seconds(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    double seconds = job->workload->phases ? PHASES_SECONDS : 0;
    for (const mb_tradeoff *tradeoff = job->workload->tradeoffs; tradeoff && tradeoff->name;
         tradeoff++)
        seconds += wanted(job, tradeoff) ? seconds_each(device_tuner) : 0;
    return seconds;
}

static void measure(mb_device_tuner *device_tuner, const mb_tuner_job *job, const json_t *knobs,
                    const mb_tradeoff *tradeoff)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *request = mb_request("cost", job->workload, problem, knobs);
    json_object_set_new(request, "name", json_string(tradeoff->name));
    json_object_set_new(request, "seconds", json_real(seconds_each(device_tuner)));
    json_auto_t *answer = mb_client_call(device_tuner->client, request, 0);
    if (mb_must_stop(device_tuner))
        return;
    json_t *record =
        json_pack("{ss sI ss}", "type", "cost", "job", (json_int_t)job->id, "name", tradeoff->name);
    static const char *const members[] = {"value", "uncertainty", "reason"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(record, members[i], json_object_get(answer, members[i]));
    mb_emit_record(device_tuner->tuner, job, record);
}

static void time_phases(mb_device_tuner *device_tuner, const mb_tuner_job *job, const json_t *knobs)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *request = mb_request("phases", job->workload, problem, knobs);
    json_object_set_new(request, "seconds", json_real(PHASES_SECONDS));
    json_auto_t *answer = mb_client_call(device_tuner->client, request, 0);
    if (!mb_must_stop(device_tuner))
        mb_emit_record(device_tuner->tuner, job,
                       json_pack("{ss sI sO* sO*}", "type", "phases", "job", (json_int_t)job->id,
                                 "ns", json_object_get(answer, "ns"), "reason",
                                 json_object_get(answer, "reason")));
}

void mb_measure_tradeoffs(mb_device_tuner *device_tuner, const mb_tuner_job *job,
                          const json_t *knobs)
{
    for (const mb_tradeoff *tradeoff = job->workload->tradeoffs; tradeoff && tradeoff->name;
         tradeoff++)
        if (wanted(job, tradeoff))
            measure(device_tuner, job, knobs, tradeoff);
    if (job->workload->phases)
        time_phases(device_tuner, job, knobs);
}
