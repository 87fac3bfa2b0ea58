/* A retiming has one variant for each job, and no search. Each is built and verified, and then goes
 * to the finals alone. */
#include "engine/base/clock.h"
#include "engine/tune/schedule/private.h"

void mb_plan_retiming(mb_tuner_job *job)
{
    job->walkers = job->method->walkers;
    job->automatic = false;
    job->counted = true;
    json_object_del(job->description,
                    "only"); /* the journal has one for all of a workload's jobs */
}

void mb_run_retiming_stages(mb_device_tuner *device_tuner)
{
    const GPtrArray *jobs = device_tuner->jobs;
    for (guint i = 0; i < jobs->len; i++)
        mb_find_first_working_variant(device_tuner, jobs->pdata[i]);
    device_tuner->finals_seconds =
        device_tuner->tuning->budget / (double)device_tuner->tuner->problem_count / MB_FINAL_PART;
    device_tuner->end = mb_now() + jobs->len * device_tuner->finals_seconds;
}
