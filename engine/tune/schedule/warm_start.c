/* Warm starts: a job uses what the run's other problems, and earlier runs, have shown about its
 * variants. None of it is taken on trust: it only decides what is tried first. */
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/private.h"

enum { STORED_STARTS = 2, STORED_PROBLEMS = 4, RELATED_JOBS = 4 };
static const double HOPELESS = 2; /* a start's time over the best, in the nearest problem */

/* The stored winners come after the variants file's first start. */
void mb_warm_start_from_store(mb_tuner_job *job, const json_t *entries)
{
    json_auto_t *key = mb_job_store_key(job);
    job->stored = mb_store_nearest(entries, key, STORED_PROBLEMS);
    job->guided |= json_array_size(job->stored) > 0;
    json_t *starts = json_pack("[O]", json_array_get(job->starts, 0));
    for (size_t i = 0; i < MIN(json_array_size(job->stored), STORED_STARTS); i++)
        mb_variants_add(starts,
                        mb_variant_within(job, mb_knobs_of(json_array_get(job->stored, i))));
    size_t i = 0;
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start)
        mb_variants_add(starts, json_incref(start));
    json_decref(job->starts);
    job->starts = starts;
}

GPtrArray *mb_related_jobs(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    const GPtrArray *jobs = device_tuner->tuner->jobs;
    GPtrArray *related = g_ptr_array_new();
    for (int64_t away = 1; away < (int64_t)jobs->len; away++)
        for (int64_t id = job->id - away; id <= job->id + away; id += 2 * away) {
            mb_tuner_job *other = id >= 0 && id < (int64_t)jobs->len ? jobs->pdata[id] : NULL;
            if (other && related->len < RELATED_JOBS && other->device == job->device &&
                other->workload == job->workload && mb_job_best(other, MB_CONTENDERS))
                g_ptr_array_add(related, other);
        }
    return related;
}

/* Its time over the best in the nearest related job that has screened it, or 0. */
static double related_slowdown(const GPtrArray *related, const json_t *knobs)
{
    for (guint i = 0; i < related->len; i++) {
        const mb_tuner_job *other = related->pdata[i];
        const json_t *record = mb_job_screening(other, knobs, other->walkers);
        if (mb_succeeded(record))
            return mb_screened_time(other, record) /
                   mb_screened_time(other, mb_job_best(other, MB_CONTENDERS));
    }
    return 0;
}

/* A start that did badly elsewhere may be the way out where the better ones cannot run. */
json_t *mb_promising_starts(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    g_autoptr(GPtrArray) related = mb_related_jobs(device_tuner, job);
    json_t *promising = json_array();
    json_auto_t *hopeless = json_array();
    bool all_run = true;
    size_t i = 0;
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start) {
        mb_plan plan;
        bool poor = related_slowdown(related, start) > HOPELESS;
        json_array_append(poor ? hopeless : promising, start);
        all_run &= poor || (mb_job_plan(job, start, job->walkers, &plan, NULL) &&
                            !mb_job_excludes(job, start));
    }
    if (!all_run || json_array_size(promising) == 0)
        json_array_extend(promising, hopeless);
    return promising;
}

/* A stored list comes from a file, and perhaps from other knobs, so any of it may be of no use. */
static void add_prior(const mb_tuner_job *job, const json_t *tried, mb_search *search)
{
    g_autofree size_t *points = g_new0(size_t, json_array_size(tried) + 1);
    g_autofree double *times = g_new0(double, json_array_size(tried) + 1);
    size_t count = 0;
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (tried, i, item) {
        json_auto_t *knobs = mb_space_complete(job->description, mb_knobs_of(item));
        int64_t point = mb_space_find(job->space, knobs);
        points[count] = (size_t)point;
        times[count] = mb_real(item, "ns");
        count += point >= 0 && times[count] > 0;
    }
    if (count > 1)
        mb_search_add_prior(search, points, times, count);
}

void mb_warm_start_search(const GPtrArray *related, const mb_tuner_job *job, mb_search *search)
{
    for (guint i = 0; i < related->len; i++) {
        json_auto_t *tried = mb_job_tried(related->pdata[i], MB_STORE_MAX_TRIED);
        add_prior(job, tried, search);
    }
    for (size_t i = 0; i < json_array_size(job->stored); i++)
        add_prior(job, json_object_get(json_array_get(job->stored, i), "tried"), search);
}
