/* The order of work on a device. Each stage visits every job before the next stage begins, so that
 * a short budget is spent on what matters most, and evenly. */
#include "engine/base/clock.h"
#include "engine/tune/session.h"
#include "engine/tune/store.h"
#include "engine/tune/variants.h"

/* Failures after which a job that has nothing to show is given up, if its time is over; and if not.
 */
enum { FEW_FAILURES = 4, MANY_FAILURES = 16 };
enum { BASELINE_ATTEMPTS = 3, COARSE_STRIDE = 3, STORED_STARTS = 2 };

/* The stored winners of the nearest problems come after the variants file's first start. */
static void add_stored_starts(mb_tuner_job *job)
{
    json_auto_t *problem = mb_job_problem(job, job->walkers);
    json_auto_t *key = mb_store_key(job->workload, problem, job->device, job->source_hash);
    json_auto_t *entries = mb_store_nearest(key, STORED_STARTS);
    json_t *starts = json_pack("[O]", json_array_get(job->starts, 0));
    size_t i = 0;
    const json_t *entry = NULL;
    json_array_foreach (entries, i, entry)
        mb_variants_add(starts, mb_variant_within(job, mb_knobs_of(entry)));
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start)
        mb_variants_add(starts, json_incref(start));
    json_decref(job->starts);
    job->starts = starts;
}

/* The first start that may still work or, after the last, the nearest variant that may. */
static json_t *next_hope(const mb_tuner_job *job)
{
    size_t i = 0;
    json_t *start = NULL;
    json_array_foreach (job->starts, i, start)
        if (!mb_job_barred(job, start))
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

void mb_find_foothold(mb_session *session, mb_tuner_job *job)
{
    mb_turn_to(session, job);
    while (!mb_job_best(job, MB_CONTENDERS) &&
           failures_of(job) < (mb_now() < session->search_end ? MANY_FAILURES : FEW_FAILURES)) {
        json_auto_t *knobs = next_hope(job);
        if (!knobs || !mb_trial(session, job, knobs, job->walkers, "start", 0, 0))
            return;
    }
}

/* The baseline's likeliest sizes: the first start's, and then a coarse sweep. */
static json_t *first_baselines(const mb_session *session, const mb_tuner_job *job)
{
    json_t *list = json_array();
    if (!session->tuning->baseline)
        return list;
    const json_t *size = json_object_get(json_array_get(job->starts, 0), mb_job_swept_knob(job));
    mb_variants_add(list, mb_job_baseline(job, size));
    json_auto_t *coarse = mb_variants_baselines(job, COARSE_STRIDE);
    size_t i = 0;
    json_t *knobs = NULL;
    json_array_foreach (coarse, i, knobs)
        mb_variants_add(list, json_incref(knobs));
    return list;
}

/* Whatever the budget: the baseline at one size. */
static void find_baseline(mb_session *session, mb_tuner_job *job)
{
    json_auto_t *list = first_baselines(session, job);
    mb_turn_to(session, job);
    for (size_t i = 0; i < MIN(json_array_size(list), BASELINE_ATTEMPTS); i++)
        if (!mb_job_best(job, MB_BASELINES) && !mb_job_barred(job, json_array_get(list, i)))
            mb_trial(session, job, json_array_get(list, i), job->walkers, "baseline", 0, 0);
}

static void order_first_builds(mb_session *session, const mb_tuner_job *job)
{
    json_auto_t *baselines = first_baselines(session, job);
    if (json_array_size(job->results) > 0)
        return;
    mb_order_build(session, job, json_array_get(job->starts, 0), 0);
    if (json_array_size(baselines) > 0)
        mb_order_build(session, job, json_array_get(baselines, 0), 0);
}

/* A resumed job that has moved on tries no more starts, which would change the base of its pairs.
 */
static void try_starts(mb_session *session, mb_tuner_job *job, double until)
{
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (mb_is(record, "phase", "pairs") || mb_is(record, "phase", "sweep"))
            return;
    mb_try_listed(session, job, "start", until, json_copy(job->starts));
}

static void try_coarse_baselines(mb_session *session, mb_tuner_job *job, double until)
{
    mb_try_listed(session, job, "baseline", until, first_baselines(session, job));
}

static void cover(mb_session *session, mb_tuner_job *job, const char *phase, double until,
                  json_t *(*variants)(const mb_tuner_job *job, const json_t *base))
{
    if (!session->tuning->coverage)
        return;
    const json_t *start = mb_job_best(job, MB_STARTERS);
    json_t *list = variants(job, mb_knobs_of(start ? start : mb_job_best(job, MB_CONTENDERS)));
    mb_try_listed(session, job, phase, until, json_incref(list));
    if (json_array_size(list) > 0 && !mb_halted(session))
        session->coverage_cut = true;
    json_decref(list);
}

static void try_pairs(mb_session *session, mb_tuner_job *job, double until)
{
    cover(session, job, "pairs", until, mb_variants_pairs);
}

static void try_sweep(mb_session *session, mb_tuner_job *job, double until)
{
    cover(session, job, "sweep", until, mb_variants_sweep);
}

/* The sizes that the coarse sweep skipped, nearest to its best first. */
static void try_fine_baselines(mb_session *session, mb_tuner_job *job, double until)
{
    const json_t *best = mb_knobs_of(mb_job_best(job, MB_BASELINES));
    if (!best || !session->tuning->baseline)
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
    mb_try_listed(session, job, "baseline", until, list);
}

typedef void stage(mb_session *session, mb_tuner_job *job, double until);

/* Give a stage this fraction of the time left. Jobs share it evenly, and what one leaves goes to
 * the next. Floors go first: their spaces are small, and their leftovers are the largest. */
static void run_stage(mb_session *session, stage *work, double fraction, bool floors)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (guint i = 0; i < session->jobs->len; i++) {
        mb_tuner_job *job = session->jobs->pdata[i];
        mb_find_foothold(session, job);
        if (mb_job_best(job, MB_CONTENDERS) && (floors || !job->floor_of))
            g_ptr_array_insert(jobs, job->floor_of ? 0 : -1, job);
    }
    double end = mb_now() + fraction * (session->search_end - mb_now());
    for (guint i = 0; i < jobs->len && !mb_halted(session); i++) {
        mb_turn_to(session, jobs->pdata[i]);
        work(session, jobs->pdata[i], mb_now() + (end - mb_now()) / (jobs->len - i));
    }
}

/* A second round gives the earlier jobs what the later ones did not need. */
static void run_coverage(mb_session *session, stage *work)
{
    bool cut_before = session->coverage_cut;
    for (int round = 0; round < 2; round++) {
        session->coverage_cut = false;
        run_stage(session, work, 1, false);
        if (!session->coverage_cut)
            break;
    }
    if (session->coverage_cut && !cut_before)
        mb_warn(session, NULL, "budget",
                "the budget ended before %s had timed every variant that the figures show. Raise "
                "`budget`, or set `coverage: false` to spend it on the search",
                session->device->label);
}

void mb_explore(mb_session *session)
{
    const GPtrArray *jobs = session->jobs;
    for (guint i = 0; i < jobs->len; i++) {
        add_stored_starts(jobs->pdata[i]);
        order_first_builds(session, jobs->pdata[i]);
    }
    run_stage(session, try_starts, 0.5, true);
    for (guint i = 0; i < jobs->len; i++) {
        mb_settle_count(session, jobs->pdata[i]);
        find_baseline(session, jobs->pdata[i]);
    }
    run_stage(session, try_starts, 0.5, true); /* again, where the count has grown */
    run_stage(session, try_coarse_baselines, 0.3, false);
    run_coverage(session, try_pairs);
    run_coverage(session, try_sweep);
    run_stage(session, try_fine_baselines, 0.15, false);
    run_stage(session, mb_climb, 1, true);
    run_stage(session, mb_climb, 1, true); /* with what the later jobs found, or left over */
}
