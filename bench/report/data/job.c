/* Reads times, ratios and labels from one job or one candidate of a tuning run's results. */
#include "bench/report/data/results.h"

#include <inttypes.h>
#include <math.h>

static const mb_estimate unknown = {NAN, NAN, NAN};

bool mb_candidate_ok(const json_t *candidate)
{
    return mb_is(candidate, "status", "ok") && mb_real(candidate, "ns") > 0;
}

bool mb_candidate_tries_walker_count(const json_t *candidate)
{
    return mb_is(candidate, "phase", "walkers") || mb_is(candidate, "phase", "saturation");
}

static bool is_paired(const json_t *candidate)
{
    return mb_real(candidate, "relative") > 0;
}

bool mb_candidate_screened(const json_t *candidate)
{
    /* In format 1, the launches at each walker count followed each other, with no anchor. */
    return !mb_is(candidate, "phase", "final") &&
           !(mb_is(candidate, "phase", "walkers") && is_paired(candidate));
}

/* Its time, with bounds from two members in units of `unit` ns. */
static mb_estimate bounded(const json_t *candidate, const char *low, const char *high, double unit)
{
    if (!mb_candidate_ok(candidate))
        return unknown;
    if (mb_candidate_screened(candidate) || mb_real(candidate, low) <= 0 ||
        mb_real(candidate, high) <= 0)
        unit = NAN;
    return (mb_estimate){mb_real(candidate, "ns"), unit * mb_real(candidate, low),
                         unit * mb_real(candidate, high)};
}

mb_estimate mb_candidate_time(const json_t *candidate)
{
    return bounded(candidate, "ci_low", "ci_high", 1);
}

mb_estimate mb_candidate_paired_time(const json_t *candidate)
{
    if (!is_paired(candidate))
        return mb_candidate_time(candidate);
    return bounded(candidate, "relative_low", "relative_high",
                   mb_real(candidate, "ns") / mb_real(candidate, "relative"));
}

mb_estimate mb_candidate_ratio(const json_t *candidate, const json_t *other)
{
    if (candidate == other && mb_candidate_ok(candidate))
        return (mb_estimate){1, 1, 1};
    return mb_ratio(mb_candidate_paired_time(candidate), mb_candidate_paired_time(other), 0);
}

const json_t *mb_candidate_knob(const json_t *candidate, const char *knob)
{
    return json_object_get(json_object_get(candidate, "knobs"), knob);
}

const char *mb_candidate_status(const json_t *candidate)
{
    bool untimed = mb_is(candidate, "status", "ok") && !mb_candidate_ok(candidate);
    return untimed ? "failed" : mb_text(candidate, "status");
}

char *mb_launch_size(const json_t *shape, const char *which, int64_t product, const char *between)
{
    const json_t *sizes = json_object_get(shape, which);
    GString *text = g_string_new("");
    for (size_t i = 0; i < CLAMP(json_array_size(sizes), 1, 3); i++)
        g_string_append_printf(text, "%s%" PRId64, i ? between : "",
                               sizes ? (int64_t)json_integer_value(json_array_get(sizes, i))
                                     : product);
    return g_string_free(text, FALSE);
}

json_t *mb_changed_members(const json_t *object, const json_t *other)
{
    json_t *changes = json_object();
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)object, key, value)
        if (!json_equal(value, json_object_get(other, key)))
            json_object_set(changes, key, value);
    return changes;
}

char *mb_candidate_knobs(const json_t *candidate, const char *const *except)
{
    return mb_assignments(json_object_get(candidate, "knobs"), except);
}

const json_t *mb_recorded_job_space(const mb_recorded_job *job)
{
    return json_object_get(job->source, "space");
}

const char *mb_recorded_job_status(const mb_recorded_job *job)
{
    return job->winner ? "ok" : job->verdict ? "no_winner" : "interrupted";
}

char *mb_recorded_job_title(const mb_recorded_job *job)
{
    return job->L ? g_strdup_printf("%s, L=%" PRId64, job->series, job->L) : g_strdup(job->series);
}

char *mb_recorded_job_units(const mb_recorded_job *job)
{
    const int64_t units = mb_int(job->device, "units");
    if (units <= 0)
        return g_strdup("");
    const json_t *host = json_object_get(job->origin->header, "host");
    const char *name = !mb_is(job->device, "type", "cpu")                ? "compute unit"
                       : mb_int(host, "threads") > mb_int(host, "cores") ? "hardware thread"
                                                                         : "core";
    return g_strdup_printf("%" PRId64 " %s%s", units, name, units > 1 ? "s" : "");
}

double mb_recorded_job_bandwidth(const mb_recorded_job *job)
{
    const double bytes = mb_real(job->record, "bytes");
    return bytes > 0 ? bytes / mb_candidate_time(job->winner).value : NAN;
}

bool mb_is_retiming(const mb_result_source *origin)
{
    return json_object_get(json_object_get(origin->header, "config"), "retime");
}

const char *mb_unfinished_remedy(const mb_result_source *origin)
{
    return mb_is_retiming(origin) ? "Run it again" : "Continue with --resume";
}

bool mb_recorded_job_wall_clock(const mb_recorded_job *job)
{
    return mb_is(job->winner, "clock", "host");
}

bool mb_recorded_job_publishes(const mb_recorded_job *job, const json_t *candidate)
{
    /* A resumed job may also hold the finals that were broken off, around another anchor. */
    const json_t *anchor = json_object_get(job->verdict, "anchor");
    return mb_candidate_ok(candidate) && !mb_candidate_screened(candidate) &&
           (!json_is_integer(anchor) || json_equal(anchor, json_object_get(candidate, "anchor")));
}

mb_estimate mb_recorded_job_speedup(const mb_recorded_job *job)
{
    return mb_candidate_ratio(job->baseline, job->winner);
}

mb_estimate mb_recorded_job_over_floor(const mb_recorded_job *job)
{
    if (!job->floors->len)
        return unknown;
    return mb_ratio(mb_candidate_paired_time(job->winner),
                    g_array_index(job->floors, mb_measured_floor, 0).paired_ns, 0);
}

static int precedence(const mb_recorded_job *job, const json_t *candidate)
{
    if (mb_is(candidate, "status", "declined"))
        return 0;
    return !mb_candidate_ok(candidate) ? 3 : mb_recorded_job_publishes(job, candidate) ? 2 : 1;
}

GPtrArray *mb_recorded_job_variants(const mb_recorded_job *job)
{
    GPtrArray *variants = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        /* Wrong bits count against a variant at any walker count. */
        bool elsewhere = mb_candidate_ok(candidate) ? mb_int(candidate, "walkers") != job->walkers
                                                    : mb_candidate_tries_walker_count(candidate) &&
                                                          !mb_is(candidate, "status", "wrong");
        if (elsewhere)
            continue;
        g_autofree char *knobs = mb_candidate_knobs(candidate, NULL);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, knobs));
        if (!place) {
            g_ptr_array_add(variants, candidate);
            g_hash_table_insert(places, g_steal_pointer(&knobs), GSIZE_TO_POINTER(variants->len));
        } else if (candidate == job->winner ||
                   precedence(job, candidate) > precedence(job, variants->pdata[place - 1])) {
            variants->pdata[place - 1] = candidate;
        }
    }
    return variants;
}

typedef struct {
    double ns;
    json_t *candidate;
} ranked;

static int fastest_first(const void *left, const void *right)
{
    double a = ((const ranked *)left)->ns;
    double b = ((const ranked *)right)->ns;
    return (a > b) - (a < b);
}

GPtrArray *mb_ranked_variants(const mb_recorded_job *job)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(ranked));
    for (size_t i = 0; i < job->variants->len; i++) {
        json_t *candidate = job->variants->pdata[i];
        ranked entry = {mb_candidate_ok(candidate) ? mb_real(candidate, "ns") : INFINITY,
                        candidate};
        entry.ns = candidate == job->winner ? 0 : entry.ns;
        g_array_append_val(order, entry);
    }
    g_array_sort(order, fastest_first);
    GPtrArray *ranking = g_ptr_array_sized_new(order->len);
    for (size_t i = 0; i < order->len; i++)
        g_ptr_array_add(ranking, g_array_index(order, ranked, i).candidate);
    return ranking;
}
