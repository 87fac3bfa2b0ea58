/* Resuming an interrupted tuning run from its journal, which must describe the same plan. */
#include "engine/device/names.h"
#include "engine/device/source_hash.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/schedule/private.h"

static bool same(const json_t *a, const json_t *b, const char *member)
{
    g_autofree char *first = mb_json_text(json_object_get(a, member));
    g_autofree char *second = mb_json_text(json_object_get(b, member));
    return g_str_equal(first, second);
}

/* A recorded hash may be an earlier release's, which covered comments too. */
static bool same_source(const json_t *earlier, const json_t *planned)
{
    if (same(earlier, planned, "hash"))
        return true;
    g_autofree char *hash = mb_source_hash(mb_text(earlier, "text"));
    return mb_is(planned, "hash", hash);
}

/* What sets an earlier header apart from the one planned in its place, or NULL. */
static const char *difference(const json_t *earlier, const json_t *planned)
{
    const json_t *was = json_object_get(earlier, "info");
    const json_t *is = json_object_get(planned, "info");
    if (!same(earlier, planned, "type") || !same(earlier, planned, "workload") ||
        !same(earlier, planned, "problem") || !same(earlier, planned, "job"))
        return "other problems or devices";
    if (!same(earlier, planned, "method"))
        return "other methods or another goal";
    if (!same_source(earlier, planned))
        return json_object_get(planned, "custom") ? "another kernel source, launch or data"
                                                  : "another kernel source";
    if (!same(earlier, planned, "space"))
        return "other knobs";
    if (!same(was, is, "name") || !mb_same_chip(was, is) || !same(was, is, "units") ||
        !same(earlier, planned, "device"))
        return "another device";
    if (!same(was, is, "runtime") || !same(was, is, "driver") || !same(was, is, "platform"))
        return "another driver";
    return NULL;
}

/* Whether this program can have made the record. Other knobs must never reach a workload. */
static bool plausible(const mb_tuner_job *job, const json_t *record)
{
    const json_t *knobs = mb_knobs_of(record);
    int64_t point = mb_space_find(job->space, knobs);
    json_auto_t *known = point < 0 ? mb_variants_baselines(job, 1)
                                   : json_pack("[o]", mb_space_knobs(job->space, (size_t)point));
    return knobs && !mb_variants_add(known, json_deep_copy(knobs)) &&
           json_is_integer(json_object_get(record, "id")) && mb_int(record, "id") < INT32_MAX &&
           (!mb_succeeded(record) || mb_real(record, "ns") > 0);
}

/* Whether the verdict names a time that a damaged journal has lost. The finals are then held again.
 */
static bool verdict_lacks(const mb_tuner_job *job, const char *member)
{
    return !json_is_null(json_object_get(job->verdict, member)) &&
           !mb_succeeded(mb_job_verdict_candidate(job, member));
}

/* `described` counts the jobs that the journal has described so far. */
static void restore_record(mb_tuner *tuner, json_t *record, size_t described)
{
    const json_t *number = json_object_get(record, "job");
    if (!json_is_integer(number) || (uint64_t)json_integer_value(number) >= described)
        return;
    mb_tuner_job *job = tuner->jobs->pdata[json_integer_value(number)];
    int64_t walkers = mb_int(record, "walkers");
    if (mb_is(record, "type", "candidate") && plausible(job, record)) {
        mb_job_add_result(job, record);
        job->elapsed = MAX(job->elapsed, mb_real(record, "elapsed_s"));
        tuner->next_candidate = MAX(tuner->next_candidate, mb_int(record, "id") + 1);
    } else if (mb_is(record, "type", "count") && walkers > 0 &&
               (uint64_t)walkers <= job->most_walkers) {
        job->walkers = (uint64_t)walkers;
        job->counted = true;
    } else if (mb_is(record, "type", "verdict") && !job->verdict) {
        job->verdict = json_incref(record);
        if (verdict_lacks(job, "winner") || verdict_lacks(job, "baseline"))
            json_decref(g_steal_pointer(&job->verdict));
    }
}

bool mb_tuner_resume(mb_tuner *tuner, const json_t *records, mb_error *error)
{
    size_t found = 0;
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (records, i, record) {
        const bool by_energy = mb_is(json_object_get(record, "config"), "objective", "energy");
        if (mb_is(record, "type", "run") && by_energy != tuner->tuning->minimise_energy)
            return mb_refuse(error, "it was made with 'objective: %s', so its winners do not serve",
                             by_energy ? "energy" : "time");
        if (!mb_is(record, "type", "source") && !mb_is(record, "type", "device") &&
            !mb_is(record, "type", "job"))
            continue;
        const char *cause = difference(record, json_array_get(tuner->headers, found++));
        if (cause)
            return mb_refuse(error, "it was made with %s, so none of its results can be reused",
                             cause);
    }
    while (found-- > 0)
        json_array_remove(tuner->headers, 0);
    size_t described = 0;
    json_array_foreach (records, i, record) {
        described += mb_is(record, "type", "job");
        restore_record(tuner, record, described);
    }
    return true;
}
