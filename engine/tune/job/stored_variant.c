#include "engine/tune/job/stored_variant.h"

#include "engine/tune/job/variant_lists.h"
#include "engine/tune/job/verify_variants.h"
#include "engine/tune/records/winner_store.h"

#include <inttypes.h>
#include <limits.h>

/* Each variant that is verified costs a build, and after a few of those tuning is as quick. */
enum { ENTRIES_CONSIDERED = 16, VARIANTS_VERIFIED = 4 };
enum { GPU_WARP = 32 }; /* smaller work-groups only leave a GPU's lanes idle */

/* Whether the variant is in the space, and runs with fewer walkers in a work-group than `wide`. */
static bool is_narrower(const mb_tuner_job *job, const json_t *knobs, const mb_plan *wide,
                        mb_plan *plan)
{
    size_t least_group = job->device->type == MB_GPU ? MIN(wide->local, GPU_WARP) : 1;
    return mb_space_find(job->space, knobs) >= 0 &&
           mb_job_plan(job, knobs, job->walkers, plan, NULL) && plan->width < wide->width &&
           plan->local >= least_group;
}

/* The variant with this knob at the next lower number that it may take, or NULL. */
static json_t *lowered(const mb_space *space, const json_t *knobs, size_t knob)
{
    const char *name = mb_space_knob_name(space, knob);
    json_t *lower = NULL;
    size_t i = 0;
    json_t *value = NULL;
    json_array_foreach (mb_space_knob_values(space, knob), i, value)
        if (json_is_integer(value) && json_integer_value(value) < mb_int(knobs, name))
            lower = value;
    return lower ? mb_json_with(knobs, name, json_incref(lower)) : NULL;
}

/* Where a constraint ties a word to the wider variant: `knobs` with one word changed, or NULL. */
static json_t *narrower_by_word(const mb_tuner_job *job, const json_t *knobs, const mb_plan *wide,
                                mb_plan *plan)
{
    for (size_t knob = 0; knob < mb_space_knob_count(job->space); knob++) {
        size_t i = 0;
        json_t *value = NULL;
        json_array_foreach (mb_space_knob_values(job->space, knob), i, value) {
            json_auto_t *changed =
                mb_json_with(knobs, mb_space_knob_name(job->space, knob), json_incref(value));
            if (json_is_string(value) && is_narrower(job, changed, wide, plan))
                return json_incref(changed);
        }
    }
    return NULL;
}

/* One step narrower, or NULL. A GPU needs many work-items and a CPU wide ones, so a GPU first gives
 * up walkers per item, and a CPU items per group. Of equal steps, the last knob's is taken. */
static json_t *narrower(const mb_tuner_job *job, const json_t *knobs, const mb_plan *wide)
{
    json_t *best = NULL;
    int least_loss = INT_MAX;
    for (size_t knob = 0; knob < mb_space_knob_count(job->space); knob++) {
        json_auto_t *lower = lowered(job->space, knobs, knob);
        if (!lower)
            continue;
        mb_plan plan;
        bool alone = is_narrower(job, lower, wide, &plan);
        json_auto_t *step = alone ? json_incref(lower) : narrower_by_word(job, lower, wide, &plan);
        if (!step)
            continue;
        int loss = 2 * !alone + ((plan.local < wide->local) == (job->device->type == MB_GPU));
        if (loss <= least_loss) {
            least_loss = loss;
            json_decref(best);
            best = json_incref(step);
        }
    }
    return best;
}

static bool too_wide(const mb_tuner_job *job, const json_t *entry, const mb_plan *plan)
{
    uint64_t had = (uint64_t)(MAX(mb_int(entry, "global"), 1) / MAX(mb_int(entry, "local"), 1));
    uint64_t groups = plan->global / MAX(plan->local, 1);
    return groups < MIN(had, job->device->units) ||
           (plan->width > job->walkers && job->walkers < mb_store_walkers(entry));
}

json_t *mb_fitted_winner(const mb_tuner_job *job, const json_t *entry)
{
    json_auto_t *within = mb_variant_within(job, mb_knobs_of(entry));
    mb_plan plan;
    json_t *knobs = mb_job_plan(job, within, job->walkers, &plan, NULL)
                        ? json_incref(within)
                        : mb_variant_runnable(job, within);
    while (knobs && mb_job_plan(job, knobs, job->walkers, &plan, NULL) &&
           too_wide(job, entry, &plan)) {
        json_t *next = narrower(job, knobs, &plan);
        if (!next)
            break;
        json_decref(knobs);
        knobs = next;
    }
    return knobs;
}

/* "the winner for L=16, rounds=7 with 4096 walkers", naming only what is not as in the key. */
static char *origin_of(const mb_tuner_job *job, const json_t *key, const json_t *entry,
                       bool adapted)
{
    GString *text = g_string_new("the winner");
    json_auto_t *ours = mb_store_settings(key);
    const char *joint = " for";
    for (const mb_setting *setting = job->workload->settings; setting->name; setting++) {
        g_autofree char *is = mb_json_text(json_object_get(ours, setting->name));
        g_autofree char *was =
            mb_json_text(json_object_get(json_object_get(entry, "problem"), setting->name));
        if (!*is || !*was || g_str_equal(is, was) || setting->type == MB_PATH)
            continue;
        g_string_append_printf(text, "%s %s=%s", joint, setting->name, was);
        joint = ",";
    }
    if (mb_store_walkers(entry) != job->walkers)
        g_string_append_printf(text, " with %" PRIu64 " walkers", mb_store_walkers(entry));
    if (!mb_is(entry, "source_hash", job->source_hash))
        g_string_append(text, " from another kernel source");
    if (!mb_is(json_object_get(entry, "device"), "driver", job->device->driver))
        g_string_append(text, " under another driver");
    if (adapted)
        g_string_append(text, ", adapted");
    return g_string_free(text, FALSE);
}

/* Verify `knobs`, unless they are NULL or in `tried`. */
static bool passes(const mb_worker_setup *setup, const mb_tuner_job *job, json_t *knobs,
                   json_t *tried, mb_notice_sink warnings)
{
    if (!knobs || !mb_variants_add(tried, json_incref(knobs)))
        return false;
    mb_error error = {0};
    if (mb_verify_variant(setup, job, knobs, &error))
        return true;
    if (!mb_workers_stopped(setup))
        mb_notify(warnings, "The stored %s", error.text);
    return false;
}

/* The entry's own knobs, completed, if they are a point of the job's space; or else NULL. */
static json_t *unchanged(const mb_tuner_job *job, const json_t *entry)
{
    int64_t point = entry ? mb_space_find(job->space, mb_knobs_of(entry)) : -1;
    return point < 0 ? NULL : mb_space_knobs(job->space, (size_t)point);
}

json_t *mb_stored_variant(const mb_worker_setup *setup, const mb_tuner_job *job,
                          const char *tuning_command, mb_notice_sink notices,
                          mb_notice_sink warnings)
{
    json_auto_t *tried = json_array();
    json_auto_t *key = mb_store_key(job->workload, job->problem, job->device, job->source_hash);
    json_auto_t *own = mb_store_find(key);
    json_auto_t *own_knobs = unchanged(job, own);
    if (passes(setup, job, own_knobs, tried, warnings)) {
        mb_notify(notices, "Using the stored variant, tuned on %.10s, for %s", mb_text(own, "date"),
                  job->device->label);
        return json_incref(own_knobs);
    }
    json_auto_t *all = mb_store_entries();
    json_auto_t *entries = mb_store_nearest(all, key, ENTRIES_CONSIDERED);
    for (size_t i = 0; i < json_array_size(entries) && json_array_size(tried) < VARIANTS_VERIFIED;
         i++) {
        const json_t *entry = json_array_get(entries, i);
        json_auto_t *knobs = mb_fitted_winner(job, entry);
        if (!passes(setup, job, knobs, tried, warnings))
            continue;
        g_autofree char *origin =
            origin_of(job, key, entry, !json_equal(knobs, mb_knobs_of(entry)));
        mb_notify(warnings,
                  "Borrowing %s: it is verified here on %s. To tune for this problem, run %s",
                  origin, job->device->label, tuning_command);
        return json_incref(knobs);
    }
    return NULL;
}

json_t *mb_stored_time(const mb_tuner_job *job, const json_t *knobs)
{
    json_auto_t *key = mb_store_key(job->workload, job->problem, job->device, job->source_hash);
    json_auto_t *own = mb_store_find(key);
    json_auto_t *own_knobs = unchanged(job, own);
    return json_equal(own_knobs, knobs) && mb_store_walkers(own) == job->walkers ? json_incref(own)
                                                                                 : NULL;
}
