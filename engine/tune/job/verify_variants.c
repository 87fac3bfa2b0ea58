#include "engine/tune/job/verify_variants.h"

#include "engine/tune/worker/build_pool.h"

static json_t *check_one(mb_client *client, mb_build_pool *build_pool, const mb_tuner_job *job,
                         const json_t *problem, const json_t *knobs, bool long_launches)
{
    json_auto_t *built = mb_build_pool_collect(build_pool, job->workload, problem, knobs);
    if (built && !mb_succeeded(built))
        return json_incref(built);
    json_auto_t *request = mb_request("prepare", job->workload, problem, knobs);
    json_object_set_new(request, "pace", json_boolean(long_launches));
    json_auto_t *answer = mb_client_call(client, request, 0);
    if (!long_launches || !mb_succeeded(answer))
        return json_incref(answer);
    json_auto_t *sample = json_pack("{ss}", "op", "sample");
    return mb_client_call(client, sample, 0);
}

void mb_verify_variants(const mb_worker_setup *setup, const mb_tuner_job *job, const json_t *list,
                        bool long_launches, mb_verify_listener *listener, void *context)
{
    g_autoptr(mb_client) client = mb_client_new(setup, job->device, true);
    g_autoptr(mb_build_pool) build_pool = mb_build_pool_new(setup, job->device);
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    size_t count = json_array_size(list);
    size_t submitted = 1; /* the first is built by the worker, which thus has the device first */
    for (size_t i = 0; i < count; i++) {
        for (; i > 0 && submitted < MIN(count, i + 1 + mb_build_pool_size(build_pool)); submitted++)
            mb_build_pool_submit(build_pool, job->workload, problem,
                                 json_array_get(list, submitted), 0);
        const json_t *knobs = json_array_get(list, i);
        json_auto_t *answer = check_one(client, build_pool, job, problem, knobs, long_launches);
        listener(context, knobs, answer);
        if (mb_flag(answer, "unreachable"))
            return;
    }
}

static void keep_failure(void *error, G_GNUC_UNUSED const json_t *knobs, const json_t *answer)
{
    if (!mb_succeeded(answer))
        mb_error_of_answer(error, answer);
}

bool mb_verify_variant(const mb_worker_setup *setup, const mb_tuner_job *job, json_t *knobs,
                       mb_error *error)
{
    mb_error failure = {0};
    json_auto_t *list = json_pack("[O]", knobs);
    mb_verify_variants(setup, job, list, false, keep_failure, &failure);
    g_autofree char *name = mb_job_variant_name(job, knobs);
    if (!failure.fault)
        return true;
    failure.fault = MB_FAILED;
    mb_error_prefix(&failure, "variant %s cannot be used on %s: ", name, job->device->label);
    return mb_error_copy(error, &failure);
}
