/* From a variant to its candidate record. */
#include "engine/base/clock.h"
#include "engine/tune/session.h"
#include "engine/tune/worker.h"

/* Entrant i is in the worker's slot i. */
typedef struct {
    mb_session *session;
    mb_entrant *entrants;
    const char *phase;
    json_t *records[MB_WORKER_SLOTS];
    size_t count;
    size_t failed; /* the entrant whose failure ended the heat */
} heat;

static void add_seconds(json_t *record, const char *member, double seconds)
{
    json_object_set_new(record, member, json_real(mb_real(record, member) + seconds));
}

static void set_failure(json_t *record, const json_t *answer)
{
    static const char *const members[] = {"status", "reason", "log"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        json_object_set(record, members[i], json_object_get(answer, members[i]));
}

static json_t *new_record(const mb_entrant *entrant, const char *phase)
{
    const mb_tuner_job *job = entrant->job;
    g_autofree char *name = mb_job_variant_name(job, entrant->knobs);
    json_t *record = json_pack(
        "{ss sn sI ss ss so sI ss}", "type", "candidate", "id", "job", (json_int_t)job->id, "phase",
        phase, "variant", name, "knobs", json_deep_copy(entrant->knobs), "walkers",
        (json_int_t)entrant->walkers, "status", mb_status_name(MB_STATUS_OK));
    mb_plan plan;
    mb_error reason = {0};
    json_auto_t *more = mb_job_plan(job, entrant->knobs, entrant->walkers, &plan, &reason)
                            ? json_pack("{ss ss sI sI so*}", "options", plan.options, "kernel",
                                        plan.kernel, "global", (json_int_t)plan.global, "local",
                                        (json_int_t)plan.local, "shape", mb_plan_shape(&plan))
                            : json_pack("{ss ss}", "status", mb_status_name(MB_STATUS_DECLINED),
                                        "reason", reason.text);
    json_object_update(record, more);
    return record;
}

/* A worker that cannot start says nothing about the candidate, so it is started again. */
static json_t *ask(mb_session *session, const json_t *request, double patience)
{
    for (;;) {
        json_auto_t *answer = mb_client_call(session->client, request, patience);
        if (!mb_flag(answer, "unreachable")) {
            session->missed_starts = 0;
            return json_incref(answer);
        }
        if (mb_halted(session))
            return json_incref(answer);
        session->missed_starts++;
        if (mb_halted(session)) {
            mb_warn(session, NULL, "device",
                    "%s cannot be used: %s. Check it with 'muca-bench devices', then go on with "
                    "--resume",
                    session->device->label, mb_text(answer, "reason"));
            return json_incref(answer);
        }
    }
}

bool mb_reach_device(mb_session *session)
{
    json_auto_t *request = json_pack("{ss}", "op", "release");
    json_decref(ask(session, request, 0));
    return !mb_halted(session);
}

/* Put a request to the worker on an entrant's behalf. NULL if it failed. */
static json_t *ask_for(heat *self, size_t which, const json_t *request, double patience)
{
    json_t *record = self->records[which];
    double began = mb_now();
    json_auto_t *answer = ask(self->session, request, patience);
    add_seconds(record, "wall_s", mb_now() - began);
    add_seconds(record, "build_s", mb_real(answer, "build_s"));
    add_seconds(record, "kernel_s", mb_real(answer, "kernel_s"));
    if (mb_succeeded(answer))
        return json_incref(answer);
    set_failure(record, answer);
    self->failed = which;
    return NULL;
}

/* Takes in what a builder made of the entrant. False if that is already a failure. */
static bool collect_build(heat *self, size_t which, const json_t *problem)
{
    mb_session *session = self->session;
    const mb_entrant *entrant = &self->entrants[which];
    json_t *record = self->records[which];
    json_auto_t *built =
        mb_builders_collect(session->builders, entrant->job->workload, problem, entrant->knobs);
    if (session->device->type == MB_CPU)
        mb_builders_rest(session->builders);
    if (!built)
        return true;
    add_seconds(record, "build_s", mb_real(built, "build_s"));
    add_seconds(record, "wall_s", mb_real(built, "build_s"));
    if (!mb_succeeded(built))
        set_failure(record, built);
    return mb_succeeded(built);
}

static bool prepare(heat *self, size_t which, double rival, double patience)
{
    mb_session *session = self->session;
    const mb_entrant *entrant = &self->entrants[which];
    json_t *record = self->records[which] = new_record(entrant, self->phase);
    json_auto_t *problem = mb_job_problem(entrant->job, entrant->walkers);
    self->failed = which;
    mb_show_progress(session, session->job, self->phase);
    if (!mb_succeeded(record) || !collect_build(self, which, problem))
        return false;

    json_auto_t *request = mb_request("prepare", entrant->job->workload, problem, entrant->knobs);
    json_auto_t *how = json_pack("{si sb sf}", "slot", (int)which, "pace", true, "rival", rival);
    json_object_update(request, how);
    json_auto_t *answer = ask_for(self, which, request, patience);
    if (!answer)
        return false;
    json_object_set(record, "local_bytes", json_object_get(answer, "local_bytes"));
    json_object_set(record, "private_bytes", json_object_get(answer, "private_bytes"));
    double spent = mb_real(record, "wall_s");
    session->slowest_build = MAX(session->slowest_build, spent);
    session->usual_build += (spent - session->usual_build) / 4;
    return true;
}

static bool sample(void *context, size_t which, double *ns)
{
    heat *self = context;
    json_t *record = self->records[which];
    json_auto_t *request = json_pack("{ss si}", "op", "sample", "slot", (int)which);
    mb_show_progress(self->session, self->session->job, self->phase);
    json_auto_t *answer = ask_for(self, which, request, 0);
    if (!answer)
        return false;
    *ns = mb_real(answer, "ns");
    bool host = mb_flag(answer, "host_clock") || mb_is(record, "clock", "host");
    json_object_set_new(record, "clock", json_string(host ? "host" : "events"));
    json_object_set(record, "steps", json_object_get(answer, "steps"));
    return true;
}

static double now(void *context)
{
    (void)context;
    return mb_now();
}

static void set_times(json_t *record, const mb_samples *series)
{
    json_t *samples = json_array();
    for (size_t i = 0; i < series->count; i++)
        json_array_append_new(samples, json_real(series->ns[i]));
    mb_estimate median = mb_median(series->ns, series->count);
    json_auto_t *times = json_pack("{so sf sf sf}", "samples", samples, "ns", median.value,
                                   "ci_low", median.low, "ci_high", median.high);
    json_object_update(record, times);
}

static void file_record(mb_session *session, mb_entrant *entrant, json_t *record)
{
    mb_tuner_job *job = entrant->job;
    mb_turn_to(session, session->job);
    g_rec_mutex_lock(&session->tuner->telling); /* so that the ids come in order */
    json_object_set_new(record, "id", json_integer(session->tuner->next_candidate++));
    json_object_set_new(record, "elapsed_s", json_real(job->elapsed));
    json_array_append(job->results, record);
    entrant->record = record;
    mb_emit(session->tuner, job, json_incref(record));
    g_rec_mutex_unlock(&session->tuner->telling);
    if (mb_is(record, "clock", "host") && !session->host_clock_noted) {
        session->host_clock_noted = true;
        mb_warn(session, job, "clock",
                "the profiling times of %s were not credible, so the host's clock is used, which "
                "adds the cost of a launch. A very busy machine can cause that, or an old driver",
                session->device->label);
    }
}

/* What went wrong after a halt is the halt's doing, and is not recorded. */
static bool finish(heat *self, bool ok)
{
    mb_session *session = self->session;
    for (size_t i = 0; i < self->count; i++) {
        if (ok)
            set_times(self->records[i], &self->entrants[i].series);
        if (ok || (i == self->failed && !mb_halted(session)))
            file_record(session, &self->entrants[i], self->records[i]);
        json_decref(self->records[i]);
    }
    mb_client_release(session->client);
    return ok;
}

const json_t *mb_trial(mb_session *session, mb_tuner_job *job, const json_t *knobs,
                       uint64_t walkers, const char *phase, double rival, double patience)
{
    mb_entrant entrant = {.job = job, .knobs = knobs, .walkers = walkers};
    heat self = {.session = session, .entrants = &entrant, .phase = phase, .count = 1};
    const mb_sampler sampler = {sample, now, &self};
    if (!mb_halted(session))
        finish(&self,
               prepare(&self, 0, rival, patience) && mb_screen(&sampler, rival, &entrant.series));
    return entrant.record;
}

bool mb_trial_race(mb_session *session, mb_entrant *entrants, size_t count, const char *phase,
                   double seconds)
{
    g_assert(count <= MB_WORKER_SLOTS);
    heat self = {.session = session, .entrants = entrants, .phase = phase, .count = count};
    const mb_sampler sampler = {sample, now, &self};
    double until = mb_now() + seconds;
    mb_builders_rest(session->builders);
    bool ok = !mb_halted(session);
    for (size_t i = 0; i < count && ok; i++)
        ok = prepare(&self, i, 0, 0);
    mb_samples series[MB_WORKER_SLOTS];
    uint32_t seed = session->tuning->seed + (uint32_t)session->tuner->next_candidate;
    ok = ok && mb_race(&sampler, count, until - mb_now(), seed, series);
    for (size_t i = 0; i < count && ok; i++)
        entrants[i].series = series[i];
    return finish(&self, ok);
}
