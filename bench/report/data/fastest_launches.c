#include "bench/report/data/fastest_launches.h"

#include "bench/report/data/comparable.h"

#include <math.h>

enum { AGREEING = 4, FEWEST_LAUNCHES = 3 * AGREEING };

static bool same_launch(const json_t *a, const json_t *b)
{
    return mb_candidate_ok(a) && mb_int(a, "walkers") == mb_int(b, "walkers") &&
           mb_candidate_basis(a) == mb_candidate_basis(b) &&
           json_equal(json_object_get(a, "knobs"), json_object_get(b, "knobs"));
}

static void add_time(GArray *times, double ns)
{
    if (ns > 0)
        g_array_append_val(times, ns);
}

/* In the order in which they were made. */
static GArray *launches_of(const mb_recorded_job *job, const json_t *candidate)
{
    GArray *times = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < job->candidates->len; i++) {
        const json_t *record = job->candidates->pdata[i];
        const json_t *control = json_object_get(record, "gauge");
        if (control && g_hash_table_contains(own, GSIZE_TO_POINTER(mb_int(control, "candidate"))))
            add_time(times, mb_real(control, "ns"));
        if (!same_launch(record, candidate))
            continue;
        g_hash_table_add(own, GSIZE_TO_POINTER(mb_int(record, "id")));
        const json_t *visits = json_object_get(record, "visits");
        const json_t *list = visits ? visits : json_object_get(record, "samples");
        for (size_t j = 0; j < json_array_size(list); j++)
            add_time(times, json_number_value(json_array_get(list, j)));
    }
    return times;
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

mb_estimate mb_fastest_launches(const mb_recorded_job *job, const json_t *candidate, bool steady)
{
    g_autoptr(GArray) times = launches_of(job, candidate);
    if (times->len < FEWEST_LAUNCHES)
        return (mb_estimate){NAN, NAN, NAN};
    const double *ns = &g_array_index(times, double, 0);
    double later = INFINITY;
    for (guint i = times->len / 2; i < times->len; i++)
        later = fmin(later, ns[i]);
    g_array_sort(times, ascending);
    /* The second fastest, so that no single reading of the clock decides. The undisturbed time may
     * lie as far below the fastest as the next few lie above it. */
    return (mb_estimate){ns[1], ns[0] * ns[0] / ns[AGREEING - 1],
                         steady ? ns[1] : fmax(ns[1], later)};
}
