#include "engine/tune/job/screening_standings.h"

#include "engine/tune/job/variant_lists.h"
#include "engine/verify/status.h"

#include <math.h>

double mb_fastest_sample(const json_t *record)
{
    double fastest = mb_real(record, "ns");
    size_t i = 0;
    const json_t *sample = NULL;
    json_array_foreach (json_object_get(record, "samples"), i, sample)
        if (json_number_value(sample) > 0)
            fastest = MIN(fastest, json_number_value(sample));
    return fastest;
}

static void *key_of(const json_t *object, const char *member)
{
    return GINT_TO_POINTER((int)mb_int(object, member)); // NOLINT(performance-no-int-to-ptr)
}

static void lower(GHashTable *times, void *id, double ns)
{
    const double *known = g_hash_table_lookup(times, id);
    if (ns > 0 && (!known || ns < *known)) {
        double *lowest = g_new(double, 1);
        *lowest = ns;
        g_hash_table_insert(times, id, lowest);
    }
}

void mb_job_add_result(mb_tuner_job *job, json_t *record)
{
    const json_t *control = json_object_get(record, "gauge");
    json_array_append(job->results, record);
    lower(job->least_times, key_of(record, "id"), mb_fastest_sample(record));
    lower(job->least_times, key_of(control, "candidate"), mb_real(control, "ns"));
}

/* Only a clear slow period counts, or else the control launch would add its own noise to every
 * time. */
double mb_screened_time(const mb_tuner_job *job, const json_t *record)
{
    double ns = mb_fastest_sample(record);
    const double *own = g_hash_table_lookup(job->least_times, key_of(record, "id"));
    if (own && ns > MB_SLOW_PERIOD * *own)
        return *own;
    const json_t *control = json_object_get(record, "gauge");
    const json_t *samples = json_object_get(record, "samples");
    const double *usual = g_hash_table_lookup(job->least_times, key_of(control, "candidate"));
    double slowdown = usual ? mb_real(control, "ns") / *usual : 1;
    double last = json_number_value(json_array_get(samples, json_array_size(samples) - 1));
    return slowdown > MB_SLOW_PERIOD && last > 0 ? MIN(ns, last / slowdown) : ns;
}

typedef struct {
    json_t *record;
    double ns;
} standing;

static int faster_first(const void *left, const void *right)
{
    double a = ((const standing *)left)->ns;
    double b = ((const standing *)right)->ns;
    return (a > b) - (a < b);
}

static bool belongs(const mb_tuner_job *job, const json_t *record, mb_ranking_set among)
{
    if (among == MB_BASELINES)
        return mb_is(record, "variant", "baseline");
    if (among == MB_STARTING_VARIANTS)
        return mb_is(record, "phase", "start");
    return mb_space_find(job->space, mb_knobs_of(record)) >= 0;
}

static GArray *standings(const mb_tuner_job *job, mb_ranking_set among, size_t count)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(standing));
    size_t i = 0;
    json_t *record = NULL;
    json_array_foreach (job->results, i, record)
        if (mb_succeeded(record) && mb_walkers_of(record) == job->walkers &&
            !mb_was_raced(record)) {
            standing next = {record, among == MB_AS_TIMED ? mb_fastest_sample(record)
                                                          : mb_screened_time(job, record)};
            g_array_append_val(all, next);
        }
    g_array_sort(all, faster_first);

    GArray *best = g_array_new(FALSE, FALSE, sizeof(standing));
    json_auto_t *seen = json_array();
    for (i = 0; i < all->len && best->len < count; i++) {
        standing next = g_array_index(all, standing, i);
        if (belongs(job, next.record, among) && !mb_job_excludes(job, mb_knobs_of(next.record)) &&
            mb_variants_add(seen, json_incref(json_object_get(next.record, "knobs"))))
            g_array_append_val(best, next);
    }
    return best;
}

json_t *mb_job_ranking(const mb_tuner_job *job, mb_ranking_set among, size_t count)
{
    g_autoptr(GArray) best = standings(job, among, count);
    json_t *ranking = json_array();
    for (guint i = 0; i < best->len; i++)
        json_array_append(ranking, g_array_index(best, standing, i).record);
    return ranking;
}

const json_t *mb_job_best(const mb_tuner_job *job, mb_ranking_set among)
{
    json_auto_t *ranking = mb_job_ranking(job, among, 1);
    return json_array_get(ranking, 0); /* the results keep it alive */
}

json_t *mb_job_tried(const mb_tuner_job *job, size_t count)
{
    g_autoptr(GArray) best = standings(job, MB_CONTENDERS, count);
    json_t *tried = json_array();
    for (guint i = 0; i < best->len; i++) {
        standing next = g_array_index(best, standing, i);
        json_array_append_new(
            tried, json_pack("{sO sf}", "knobs", mb_knobs_of(next.record), "ns", next.ns));
    }
    return tried;
}
