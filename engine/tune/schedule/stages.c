/* The stages of tuning on a device, up to the semifinals. Each stage works on every job before the
 * next stage begins, so that a short budget is spent on what matters most, and evenly. */
#include "engine/base/clock.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/records/winner_store.h"
#include "engine/tune/schedule/private.h"

/* A job with no working variant is given up after a few failures if its time is over, and otherwise
 * after many. */
enum { FEW_FAILURES = 4, MANY_FAILURES = 16 };
enum { BASELINE_ATTEMPTS = 3, COARSE_STRIDE = 3 };

/* Shares of the device's time: the most for the starts, with and without experiments to leave time
 * for, and for the baseline's sizes; and the least for the search, of which the floors take a
 * little. */
static const double STARTS_SHARE = 0.3;
static const double STARTS_SHARE_WITHOUT_FIGURES = 0.5;
static const double BASELINES_SHARE = 0.04;
static const double SEARCH_SHARE = 0.29;
static const double FLOOR_WEIGHT = 0.5;    /* of another job's time in a stage */
static const double FIRST_PASS = 0.6;      /* of the search's time */
static const double COVERAGE_MARGIN = 1.3; /* as an anchor may move */

/* The first start that may still work or, after the last, the nearest variant that may. */
static json_t *next_to_try(const mb_tuner_job *job)
{
    size_t i = 0;
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start)
        if (!mb_job_excludes(job, start))
            return json_incref(start);
    json_auto_t *plain = mb_job_baseline(job, NULL);
    return mb_variant_runnable(job, plain ? plain : json_array_get(job->starts, 0));
}

/* Records of variants that reached a worker and failed there. */
static int failures_of(const mb_tuner_job *job)
{
    int failures = 0;
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        failures += !mb_succeeded(record) && mb_real(record, "wall_s") > 0;
    return failures;
}

void mb_find_first_working_variant(mb_device_tuner *device_tuner, mb_tuner_job *job)
{
    mb_switch_job(device_tuner, job);
    while (!mb_job_best(job, MB_CONTENDERS) &&
           failures_of(job) <
               (mb_now() < device_tuner->search_end ? MANY_FAILURES : FEW_FAILURES)) {
        json_auto_t *knobs = next_to_try(job);
        if (!knobs || !mb_screen_variant(device_tuner, job, knobs, job->walkers, "start", 0, 0))
            return;
    }
}

/* The baseline's likeliest sizes: the nearest problem's best or else the first start's, and then a
 * coarse sweep. */
static json_t *first_baselines(const mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    json_t *list = json_array();
    if (!device_tuner->tuning->baseline)
        return list;
    g_autoptr(GPtrArray) related = mb_related_jobs(device_tuner, job);
    const json_t *near = related->len ? mb_job_best(related->pdata[0], MB_BASELINES) : NULL;
    const json_t *model = near ? mb_knobs_of(near) : json_array_get(job->starts, 0);
    const json_t *size = json_object_get(model, mb_job_swept_knob(job));
    mb_variants_add(list, mb_job_baseline(job, size));
    json_auto_t *coarse = mb_variants_baselines(job, COARSE_STRIDE);
    size_t i = 0;
    json_t *knobs = NULL;
    json_array_foreach (coarse, i, knobs)
        mb_variants_add(list, json_incref(knobs));
    return list;
}

/* Time the baseline at one size, whatever the budget. */
static void find_baseline(mb_device_tuner *device_tuner, mb_tuner_job *job)
{
    json_auto_t *list = first_baselines(device_tuner, job);
    mb_switch_job(device_tuner, job);
    for (size_t i = 0; i < MIN(json_array_size(list), BASELINE_ATTEMPTS); i++)
        if (!mb_job_best(job, MB_BASELINES) && !mb_job_excludes(job, json_array_get(list, i)))
            mb_screen_variant(device_tuner, job, json_array_get(list, i), job->walkers, "baseline",
                              0, 0);
}

static void submit_first_builds(mb_device_tuner *device_tuner, const mb_tuner_job *job)
{
    json_auto_t *baselines = first_baselines(device_tuner, job);
    if (json_array_size(job->results) > 0)
        return;
    mb_submit_build(device_tuner, job, json_array_get(job->starts, 0), 0);
    if (json_array_size(baselines) > 0)
        mb_submit_build(device_tuner, job, json_array_get(baselines, 0), 0);
}

static void try_starts(mb_device_tuner *device_tuner, mb_tuner_job *job, double until)
{
    mb_try_listed(device_tuner, job, "start", until, mb_promising_starts(device_tuner, job));
}

static void try_coarse_baselines(mb_device_tuner *device_tuner, mb_tuner_job *job, double until)
{
    mb_try_listed(device_tuner, job, "baseline", until, first_baselines(device_tuner, job));
}

/* The sizes that the coarse sweep skipped, nearest to its best first. */
static void try_fine_baselines(mb_device_tuner *device_tuner, mb_tuner_job *job, double until)
{
    const json_t *best = mb_knobs_of(mb_job_best(job, MB_BASELINES));
    if (!best || !device_tuner->tuning->baseline)
        return;
    json_auto_t *all = mb_variants_baselines(job, 1);
    size_t at = 0;
    while (at < json_array_size(all) && !json_equal(json_array_get(all, at), best))
        at++;
    json_t *list = json_array();
    for (size_t away = 1; away <= json_array_size(all); away++) {
        mb_variants_add(list, json_incref(json_array_get(all, at + away)));
        if (away <= at)
            mb_variants_add(list, json_incref(json_array_get(all, at - away)));
    }
    mb_try_listed(device_tuner, job, "baseline", until, list);
}

typedef void stage(mb_device_tuner *device_tuner, mb_tuner_job *job, double until);

static double weight_of(const mb_tuner_job *job)
{
    return job->floor_of ? FLOOR_WEIGHT : 1;
}

/* Give a stage the time until `end`. Jobs share it evenly, and what one leaves goes to the next.
 * Floors go first: their spaces are small, and their leftovers are the largest. */
static void run_stage(mb_device_tuner *device_tuner, stage *work, double end, bool floors)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    double weights = 0;
    for (guint i = 0; i < device_tuner->jobs->len; i++) {
        mb_tuner_job *job = device_tuner->jobs->pdata[i];
        mb_find_first_working_variant(device_tuner, job);
        if (mb_job_best(job, MB_CONTENDERS) && (floors || !job->floor_of)) {
            g_ptr_array_insert(jobs, job->floor_of ? 0 : -1, job);
            weights += weight_of(job);
        }
    }
    end = MIN(end, device_tuner->search_end);
    for (guint i = 0; i < jobs->len && !mb_must_stop(device_tuner); i++) {
        mb_tuner_job *job = jobs->pdata[i];
        mb_switch_job(device_tuner, job);
        work(device_tuner, job, mb_now() + (end - mb_now()) * weight_of(job) / weights);
        weights -= weight_of(job);
    }
}

static double after(const mb_device_tuner *device_tuner, double share)
{
    return mb_now() + share * device_tuner->tuning_seconds;
}

static void screen_starts_and_baselines(mb_device_tuner *device_tuner)
{
    const GPtrArray *jobs = device_tuner->jobs;
    double end = after(device_tuner, device_tuner->tuning->coverage ? STARTS_SHARE
                                                                    : STARTS_SHARE_WITHOUT_FIGURES);
    json_t *entries = mb_store_entries();
    for (guint i = 0; i < jobs->len; i++) {
        mb_warm_start_from_store(jobs->pdata[i], entries);
        submit_first_builds(device_tuner, jobs->pdata[i]);
    }
    json_decref(entries);
    run_stage(device_tuner, try_starts, end, true);
    for (guint i = 0; i < jobs->len; i++)
        mb_settle_walker_count(device_tuner, jobs->pdata[i]);
    run_stage(device_tuner, try_starts, end, true); /* again, where the count has grown */

    end = after(device_tuner, BASELINES_SHARE);
    for (guint i = 0; i < jobs->len; i++)
        find_baseline(device_tuner, jobs->pdata[i]);
    run_stage(device_tuner, try_coarse_baselines, end, false);
    run_stage(device_tuner, try_fine_baselines, end, false);
}

/* The search has all the time that the figures do not need, and its share whatever they need. */
static double end_of_search(const mb_device_tuner *device_tuner, double earliest)
{
    double end = device_tuner->search_end;
    for (guint i = 0; i < device_tuner->jobs->len && end > earliest; i++)
        end -= COVERAGE_MARGIN * mb_coverage_seconds(device_tuner, device_tuner->jobs->pdata[i]);
    return MIN(MAX(end, earliest), device_tuner->search_end);
}

void mb_run_search_stages(mb_device_tuner *device_tuner)
{
    screen_starts_and_baselines(device_tuner);
    double earliest = after(device_tuner, SEARCH_SHARE);
    double seconds = end_of_search(device_tuner, earliest) - mb_now();
    run_stage(device_tuner, mb_search_loop, mb_now() + FIRST_PASS * seconds, false);
    /* Again, with what the later jobs found, or left over; and now the floors too. */
    run_stage(device_tuner, mb_search_loop, end_of_search(device_tuner, earliest), true);
}
