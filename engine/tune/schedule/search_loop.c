/* Screens the variants that the search strategy proposes, and tells it their times. Variants that
 * the device declines are left out. */
#include "engine/base/clock.h"
#include "engine/tune/job/variant_lists.h"
#include "engine/tune/schedule/private.h"

#include <math.h>

enum { SMALL_SPACE = 64 }; /* in such a space, every declined point is recorded */

typedef struct {
    const mb_tuner_job *job;
    mb_search *search;
    double until;
    size_t told;        /* results that the search has heard of */
    bool *known;        /* per point */
    GHashTable *causes; /* of the declined points recorded so far */
    json_t *first;      /* knobs to propose before the search's own */
} search_loop;

static bool new_cause(search_loop *self, const char *key)
{
    return g_hash_table_add(self->causes, g_strdup(key));
}

static void tell_results(search_loop *self)
{
    const mb_tuner_job *job = self->job;
    for (; self->told < json_array_size(job->results); self->told++) {
        const json_t *record = json_array_get(job->results, self->told);
        int64_t point = mb_space_find(job->space, mb_knobs_of(record));
        if (point < 0 || self->known[point] || mb_walkers_of(record) != job->walkers)
            continue;
        self->known[point] = true;
        if (mb_has_status(record, MB_STATUS_DECLINED)) {
            new_cause(self, mb_text(record, "reason_key"));
            mb_search_exclude(self->search, (size_t)point);
        } else {
            mb_search_tell(self->search, (size_t)point,
                           mb_succeeded(record) ? mb_screened_time(job, record) : NAN);
        }
    }
}

/* Whether the device declines a point. The first of each cause is kept, to be recorded. */
static bool exclude_if_declined(search_loop *self, size_t point)
{
    const mb_tuner_job *job = self->job;
    json_auto_t *knobs = mb_space_knobs(job->space, point);
    mb_plan plan;
    mb_error reason;
    if (mb_job_plan(job, knobs, job->walkers, &plan, &reason))
        return false;
    self->known[point] = true;
    mb_search_exclude(self->search, point);
    if (new_cause(self, *reason.key ? reason.key : reason.cause) ||
        mb_space_size(job->space) <= SMALL_SPACE)
        json_array_append(self->first, knobs);
    return true;
}

static json_t *propose(void *context)
{
    search_loop *self = context;
    tell_results(self);
    while (json_array_size(self->first) == 0) {
        int64_t point = mb_now() < self->until ? mb_search_next(self->search) : -1;
        if (point < 0)
            return NULL;
        if (!exclude_if_declined(self, (size_t)point))
            return mb_space_knobs(self->job->space, (size_t)point);
    }
    json_t *knobs = json_incref(json_array_get(self->first, 0));
    json_array_remove(self->first, 0);
    return knobs;
}

/* The leaders of the two nearest problems. */
static json_t *neighbours_best(const GPtrArray *related, const mb_tuner_job *job)
{
    json_t *list = json_array();
    for (guint i = 0; i < MIN(related->len, 2); i++) {
        const json_t *best = mb_job_best(related->pdata[i], MB_CONTENDERS);
        mb_variants_add(list, mb_variant_within(job, mb_knobs_of(best)));
    }
    return list;
}

static bool has_searched(const mb_tuner_job *job)
{
    size_t i = 0;
    const json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (mb_succeeded(record) && mb_is(record, "phase", "search"))
            return true;
    return false;
}

void mb_search_loop(mb_device_tuner *device_tuner, mb_tuner_job *job, double until)
{
    g_autoptr(GPtrArray) related = mb_related_jobs(device_tuner, job);
    mb_try_listed(device_tuner, job, "search", until, neighbours_best(related, job));
    if (mb_must_stop(device_tuner) || mb_now() >= until)
        return;
    size_t size = mb_space_size(job->space);
    const mb_tuning *tuning = device_tuner->tuning;
    g_autoptr(mb_search) search = mb_search_new(job->space, tuning->strategy, tuning->seed);
    g_autofree bool *known = g_new0(bool, size);
    g_autoptr(GHashTable) causes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_auto_t *first = json_array();
    search_loop self = {job, search, until, 0, known, causes, first};
    mb_warm_start_search(related, job, search);
    tell_results(&self);
    if (job->guided || related->len > 0 || has_searched(job))
        mb_search_trust_start(search);

    /* A plan costs far less than a proposal. What there is no time for here is checked later. */
    double check_until = mb_now() + (until - mb_now()) / 10;
    for (size_t point = 0; point < size && mb_now() < check_until; point++)
        if (!known[point])
            exclude_if_declined(&self, point);
    mb_try_proposed(device_tuner, job, "search", until, propose, &self);
}
