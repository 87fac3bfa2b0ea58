#include "bench/session/tuning.h"

#include "bench/report/data/results.h"
#include "engine/base/os.h"
#include "engine/device/topology.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"

#include <stdio.h>

bool mb_hardware_find(const mb_config *config, mb_hardware *hardware, mb_error *error)
{
    mb_limit_cpu_threads(1);
    if (!mb_devices_find(&hardware->all, error) ||
        !mb_select_configured(&hardware->all, config->values, &hardware->chosen, error))
        return false;
    if (hardware->chosen.notice)
        fprintf(stderr, "%s\n", hardware->chosen.notice);
    for (guint i = 0; i < hardware->chosen.devices->len; i++) {
        mb_device_probe_images(hardware->chosen.devices->pdata[i]);
        if (!mb_config_fits(config, hardware->chosen.devices->pdata[i], error))
            return false;
    }
    return true;
}

void mb_hardware_clear(mb_hardware *hardware)
{
    mb_selection_clear(&hardware->chosen);
    mb_devices_clear(&hardware->all);
}

mb_worker_setup mb_own_workers(const json_t *values)
{
    static const char *const argv[] = {"muca-bench", "worker", NULL};
    return (mb_worker_setup){.program = mb_own_program(),
                             .argv = argv,
                             .compile_deadline = mb_real(values, "compile_deadline"),
                             .run_deadline = mb_real(values, "run_deadline")};
}

mb_tuning mb_tuning_of(const mb_config *config, const mb_hardware *hardware)
{
    const json_t *values = config->values;
    mb_tuning tuning = {
        .workload = config->workload,
        .problems = config->problems,
        .space = config->space,
        .methods = config->methods,
        .method_count = config->parts ? config->parts->len : 0,
        .goal = config->parts ? mb_text(values, "rank_by") : NULL,
        .target = mb_real(values, "target_error"),
        .devices = (const mb_device *const *)hardware->chosen.devices->pdata,
        .device_count = hardware->chosen.devices->len,
        .notice = hardware->chosen.notice,
        .budget = mb_real(values, "budget"),
        .evaluations = (size_t)mb_int(values, "evaluations"),
        .seed = (uint32_t)mb_int(values, "search_seed"),
        .baseline = true,
        .coverage = mb_flag(values, "coverage"),
        .floor_space = mb_flag(values, "floors") ? mb_variants_read : NULL,
        .worker = mb_own_workers(values),
    };
    mb_strategy_named(mb_text(values, "search"), &tuning.strategy, NULL);
    return tuning;
}

mb_tuner *mb_plan_tuning(const mb_tuning *tuning, mb_error *error)
{
    mb_tuner *tuner = mb_tuner_new(tuning, error);
    for (size_t i = 0; tuner && i < json_array_size(mb_tuner_skipped(tuner)); i++)
        fprintf(stderr, "%s\n", json_string_value(json_array_get(mb_tuner_skipped(tuner), i)));
    return tuner;
}

static void keep_answer(void *kept, G_GNUC_UNUSED const json_t *knobs, const json_t *answer)
{
    *(json_t **)kept = json_deep_copy(answer);
}

bool mb_try_users_kernel(const mb_config *config, const mb_tuning *tuning, const mb_tuner *tuner,
                         mb_error *error)
{
    if (!config->custom)
        return true;
    const mb_tuner_job *job = mb_tuner_jobs(tuner)->pdata[0];
    json_auto_t *baseline = mb_job_baseline(job, NULL);
    json_auto_t *list = json_array();
    mb_variants_add(list, mb_variant_runnable(job, baseline));
    json_auto_t *answer = NULL;
    mb_verify_variants(&tuning->worker, job, list, false, keep_answer, &answer);
    mb_error reason;
    mb_error_of_answer(&reason, answer);
    if (mb_has_status(answer, MB_STATUS_FAILED) && reason.fault == MB_BAD_INPUT)
        return mb_error_copy(error, &reason) || mb_config_locate(config, error);
    if (!mb_has_status(answer, MB_STATUS_BUILD_FAILED))
        return true;
    fprintf(stderr, "%s\n", mb_text(answer, "log"));
    g_autofree char *knobs = mb_assignments(json_array_get(list, 0), NULL);
    return mb_refuse(error, "%s (with %s)" MB_REMEDY "Mend the kernel, or rule this variant out",
                     mb_text(answer, "reason"), knobs);
}
