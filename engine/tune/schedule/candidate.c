/* Makes a candidate's record, fills it with the worker's answers, and sends it to the journal. */
#include "engine/base/clock.h"
#include "engine/tune/schedule/private.h"

json_t *mb_candidate_new(const mb_tuner_job *job, const json_t *knobs, uint64_t walkers,
                         const char *phase)
{
    g_autofree char *name = mb_job_variant_name(job, knobs);
    json_t *record = json_pack("{ss sn sI ss ss so sI ss}", "type", "candidate", "id", "job",
                               (json_int_t)job->id, "phase", phase, "variant", name, "knobs",
                               json_deep_copy(knobs), "walkers", (json_int_t)walkers, "status",
                               mb_status_name(MB_STATUS_OK));
    mb_plan plan;
    mb_error reason = {0};
    json_auto_t *more = mb_job_plan(job, knobs, walkers, &plan, &reason)
                            ? json_pack("{ss ss sI sI so*}", "options", plan.options, "kernel",
                                        plan.kernel, "global", (json_int_t)plan.global, "local",
                                        (json_int_t)plan.local, "shape", mb_plan_shape(&plan))
                            : mb_failure_answer(MB_STATUS_DECLINED, &reason);
    json_object_del(more, "error");
    json_object_update(record, more);
    return record;
}

static void add_seconds(json_t *record, const char *member, double seconds)
{
    json_object_set_new(record, member, json_real(mb_real(record, member) + seconds));
}

bool mb_candidate_add_answer(json_t *record, const json_t *answer, double seconds)
{
    static const char *const facts[] = {"local_bytes", "private_bytes", "state_bytes", "steps"};
    static const char *const failure[] = {"status", "reason", "reason_key", "log"};
    add_seconds(record, "wall_s", seconds);
    add_seconds(record, "build_s", mb_real(answer, "build_s"));
    add_seconds(record, "kernel_s", mb_real(answer, "kernel_s"));
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        mb_json_copy_member(record, answer, facts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(failure) && !mb_succeeded(answer); i++)
        mb_json_copy_member(record, answer, failure[i]);
    return mb_succeeded(answer);
}

/* A worker that cannot start says nothing about the candidate, so it is started again. */
static json_t *call_worker(mb_device_tuner *device_tuner, const json_t *request, double deadline_s)
{
    for (;;) {
        json_auto_t *answer = mb_client_call(device_tuner->client, request, deadline_s);
        if (!mb_flag(answer, "unreachable")) {
            device_tuner->failed_starts = 0;
            return json_incref(answer);
        }
        if (mb_must_stop(device_tuner))
            return json_incref(answer);
        device_tuner->failed_starts++;
        if (mb_must_stop(device_tuner)) {
            mb_warn(device_tuner, NULL, "device",
                    "%s cannot be used: %s. Check it with 'muca-bench devices', then %s",
                    device_tuner->device->label, mb_text(answer, "reason"), mb_phrase->resume);
            return json_incref(answer);
        }
    }
}

bool mb_start_worker(mb_device_tuner *device_tuner)
{
    json_auto_t *request = json_pack("{ss}", "op", "sensors");
    json_auto_t *sensors = call_worker(device_tuner, request, 0);
    if (!mb_must_stop(device_tuner))
        mb_plan_energy(device_tuner, sensors);
    return !mb_must_stop(device_tuner);
}

json_t *mb_candidate_call(mb_device_tuner *device_tuner, json_t *record, const json_t *request,
                          double deadline_s)
{
    mb_show_progress(device_tuner, device_tuner->job, mb_text(record, "phase"));
    double began = mb_now();
    json_auto_t *answer = call_worker(device_tuner, request, deadline_s);
    return mb_candidate_add_answer(record, answer, mb_now() - began) ? json_incref(answer) : NULL;
}

json_t *mb_candidate_request(const char *op, const mb_tuner_job *job, const json_t *record)
{
    json_auto_t *problem = mb_job_problem(job, mb_walkers_of(record));
    return mb_request(op, job->workload, problem, mb_knobs_of(record));
}

void mb_count_launch(mb_launch_clocks *launches, const json_t *answer)
{
    launches->host_clock |= mb_flag(answer, "host_clock");
    launches->in_kernels += mb_real(answer, "event_sum_ns") / mb_real(answer, "ns");
    mb_machine_sums_add(&launches->machine, json_object_get(answer, "machine"));
    launches->count++;
}

bool mb_candidate_sample(mb_device_tuner *device_tuner, json_t *record, mb_launch_clocks *launches,
                         double *ns)
{
    json_auto_t *request = json_pack("{ss}", "op", "sample");
    json_auto_t *answer = mb_candidate_call(device_tuner, record, request, 0);
    if (answer) {
        mb_count_launch(launches, answer);
        json_object_set_new(record, "launch_s", json_real(mb_real(answer, "kernel_s")));
    }
    *ns = mb_real(answer, "ns");
    return answer != NULL;
}

bool mb_candidate_visit(mb_device_tuner *device_tuner, mb_tuner_job *job, json_t *record,
                        mb_launch_clocks *launches, double *ns)
{
    json_auto_t *request = mb_candidate_request("visit", job, record);
    double began = mb_now();
    int64_t fewest_steps = mb_int(record, "steps");
    json_auto_t *answer = mb_candidate_call(device_tuner, record, request, 0);
    if (fewest_steps > 0 && fewest_steps < mb_int(answer, "steps"))
        json_object_set_new(record, "steps", json_integer(fewest_steps));
    if (answer)
        mb_count_launch(launches, answer);
    if (answer && !json_object_get(answer, "build_s"))
        job->visit_seconds += (mb_now() - began - job->visit_seconds) / 4;
    *ns = mb_real(answer, "ns");
    return answer != NULL;
}

void mb_candidate_set_time(json_t *record, double ns, const mb_launch_clocks *launches)
{
    json_object_set_new(record, "ns", json_real(ns));
    json_object_set_new(record, "clock", json_string(launches->host_clock ? "host" : "events"));
    json_object_set_new(record, "machine", mb_machine_sums_json(&launches->machine));
    if (!launches->host_clock)
        json_object_set_new(record, "event_sum_ns",
                            json_real(ns * launches->in_kernels / (double)launches->count));
}

const json_t *mb_candidate_record(mb_device_tuner *device_tuner, mb_tuner_job *job, json_t *record)
{
    if (!mb_succeeded(record) && mb_must_stop(device_tuner))
        return NULL;
    mb_switch_job(device_tuner, device_tuner->job);
    g_rec_mutex_lock(&device_tuner->tuner->callback_lock); /* so that the ids come in order */
    json_object_set_new(record, "id", json_integer(device_tuner->tuner->next_candidate++));
    if (json_is_null(json_object_get(record, "anchor")))
        json_object_set(record, "anchor", json_object_get(record, "id"));
    json_object_set_new(record, "elapsed_s", json_real(job->elapsed));
    mb_job_add_result(job, record);
    mb_emit_record(device_tuner->tuner, job, json_incref(record));
    g_rec_mutex_unlock(&device_tuner->tuner->callback_lock);
    if (mb_is(record, "clock", "host") && !device_tuner->host_clock_noted) {
        device_tuner->host_clock_noted = true;
        mb_warn(device_tuner, job, "clock",
                "the profiling times of %s were not credible, so the host's clock is used, which "
                "adds the cost of a launch. A very busy machine can cause that, or an old driver",
                device_tuner->device->label);
    }
    return record;
}
