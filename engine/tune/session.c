#include "engine/tune/session.h"

#include "engine/base/clock.h"

enum { MAX_MISSED_STARTS = 3 };

void mb_emit(mb_tuner *tuner, const mb_tuner_job *job, json_t *record)
{
    const mb_tuning *tuning = tuner->tuning;
    g_rec_mutex_lock(&tuner->telling);
    if (!tuner->error.fault)
        tuning->record(tuning->context, record, job, &tuner->error);
    g_rec_mutex_unlock(&tuner->telling);
    json_decref(record);
}

void mb_warn(mb_session *session, const mb_tuner_job *job, const char *cause, const char *format,
             ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mb_emit(session->tuner, job,
            json_pack("{ss so ss so}", "type", "warning", "job",
                      job ? json_integer(job->id) : json_null(), "cause", cause, "text",
                      mb_json_string(text)));
}

void mb_show_progress(const mb_session *session, const mb_tuner_job *job, const char *phase)
{
    const mb_tuning *tuning = session->tuning;
    mb_progress progress = {job, phase, MAX(session->tuner->end - mb_now(), 0)};
    g_rec_mutex_lock(&session->tuner->telling);
    tuning->progress(tuning->context, &progress);
    g_rec_mutex_unlock(&session->tuner->telling);
}

bool mb_halted(const mb_session *session)
{
    g_rec_mutex_lock(&session->tuner->telling);
    bool halted = mb_workers_stopped(&session->tuning->worker) || session->tuner->error.fault ||
                  session->missed_starts >= MAX_MISSED_STARTS;
    g_rec_mutex_unlock(&session->tuner->telling);
    return halted;
}

void mb_turn_to(mb_session *session, mb_tuner_job *job)
{
    double now = mb_now();
    if (session->job)
        session->job->elapsed += now - session->turn_began;
    session->job = job;
    session->turn_began = now;
}
