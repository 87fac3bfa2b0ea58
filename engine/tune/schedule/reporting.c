#include "engine/tune/schedule/private.h"

#include "engine/base/clock.h"

enum { MAX_FAILED_STARTS = 3 };

void mb_emit_record(mb_tuner *tuner, const mb_tuner_job *job, json_t *record)
{
    const mb_tuning *tuning = tuner->tuning;
    g_rec_mutex_lock(&tuner->callback_lock);
    if (!tuner->error.fault)
        tuning->record(tuning->context, record, job, &tuner->error);
    g_rec_mutex_unlock(&tuner->callback_lock);
    json_decref(record);
}

void mb_warn(mb_device_tuner *device_tuner, const mb_tuner_job *job, const char *cause,
             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mb_emit_record(device_tuner->tuner, job,
                   json_pack("{ss so ss so}", "type", "warning", "job",
                             job ? json_integer(job->id) : json_null(), "cause", cause, "text",
                             mb_json_string(text)));
}

void mb_show_progress(const mb_device_tuner *device_tuner, const mb_tuner_job *job,
                      const char *phase)
{
    const mb_tuning *tuning = device_tuner->tuning;
    mb_progress progress = {job, phase, MAX(device_tuner->tuner->end - mb_now(), 0)};
    g_rec_mutex_lock(&device_tuner->tuner->callback_lock);
    tuning->progress(tuning->context, &progress);
    g_rec_mutex_unlock(&device_tuner->tuner->callback_lock);
}

bool mb_must_stop(const mb_device_tuner *device_tuner)
{
    g_rec_mutex_lock(&device_tuner->tuner->callback_lock);
    bool halted = mb_workers_stopped(&device_tuner->tuning->worker) ||
                  device_tuner->tuner->error.fault || device_tuner->objective_lost ||
                  device_tuner->failed_starts >= MAX_FAILED_STARTS;
    g_rec_mutex_unlock(&device_tuner->tuner->callback_lock);
    return halted;
}

void mb_switch_job(mb_device_tuner *device_tuner, mb_tuner_job *job)
{
    double now = mb_now();
    if (device_tuner->job)
        device_tuner->job->elapsed += now - device_tuner->job_began;
    device_tuner->job = job;
    device_tuner->job_began = now;
}
