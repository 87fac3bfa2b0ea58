#include "bench/report/data/run_differences.h"

#include <math.h>

static const double SAME_BETA = 1e-10;

static const char *const of_sampling[] = {"tau_energy", "tau_order", "acceptance", "exp_minus_dh",
                                          "rms_dh",     "step_size", NULL};

/* A β, with the row that each run has there, or −1, and else the values of its curves. */
typedef struct {
    double beta;
    int rows[2];
    mb_with_error reweighted[2][MB_OBSERVABLES];
} meeting;

static double beta_at(const mb_stored_run *run, size_t row)
{
    return mb_stored_number(run->thermo, row, mb_csv_column(run->thermo, "beta"));
}

static int by_beta(const void *a, const void *b)
{
    const double own = ((const meeting *)a)->beta, other = ((const meeting *)b)->beta;
    return (own > other) - (own < other);
}

/* A β that a run has twice, as in a hysteresis loop, meets the other run's two in their order. */
static void add_rows(GArray *meetings, const mb_stored_run *run, int side)
{
    const guint earlier = meetings->len;
    for (size_t row = 0; row < mb_csv_rows(run->thermo); row++) {
        meeting added = {beta_at(run, row), .rows = {-1, -1}};
        meeting *at = &added;
        for (guint i = earlier; i-- > 0;) {
            meeting *known = &g_array_index(meetings, meeting, i);
            at = fabs(known->beta - added.beta) <= SAME_BETA && known->rows[side] < 0 ? known : at;
        }
        at->rows[side] = (int)row;
        if (at == &added && isfinite(added.beta))
            g_array_append_val(meetings, added);
    }
}

static void reweight(const mb_curves *curves, double beta, mb_with_error *values)
{
    for (int i = 0; i < MB_OBSERVABLES; i++)
        values[i] = (mb_with_error){NAN, NAN};
    if (!curves || !curves->densities)
        return;
    const mb_reweighted found = mb_curves_at(curves, beta);
    for (int i = 0; i < MB_OBSERVABLES; i++)
        values[i] = mb_with_its_error(&found.of[i]);
}

static GArray *meetings_of(const mb_stored_run *const pair[2])
{
    GArray *meetings = g_array_new(FALSE, FALSE, sizeof(meeting));
    add_rows(meetings, pair[0], 0);
    add_rows(meetings, pair[1], 1);
    g_array_sort(meetings, by_beta);
    for (guint i = 0; i < meetings->len; i++) {
        meeting *at = &g_array_index(meetings, meeting, i);
        for (int side = 0; side < 2; side++)
            reweight(at->rows[side] < 0 ? pair[side]->curves : NULL, at->beta,
                     at->reweighted[side]);
    }
    return meetings;
}

static mb_with_error value_at(const meeting *at, const mb_stored_run *run, int side,
                              const char *name)
{
    const int observable = mb_reweighted_observable(name);
    if (at->rows[side] >= 0)
        return mb_stored_estimate(run->thermo, (size_t)at->rows[side], name);
    return observable < 0 ? (mb_with_error){NAN, NAN} : at->reweighted[side][observable];
}

static void compare(const mb_stored_run *const pair[2], GArray *differences)
{
    g_autoptr(GArray) meetings = meetings_of(pair);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    mb_stored_observables(pair[1]->thermo, names);
    for (guint k = 0; k < names->len; k++) {
        const char *name = g_intern_string(names->pdata[k]);
        for (guint i = 0; i < meetings->len && !g_strv_contains(of_sampling, name); i++) {
            const meeting *at = &g_array_index(meetings, meeting, i);
            const mb_with_error reference = value_at(at, pair[0], 0, name);
            const mb_with_error found = value_at(at, pair[1], 1, name);
            const mb_with_error apart = {found.value - reference.value,
                                         hypot(found.error, reference.error)};
            const mb_run_difference added = {
                pair[1], name, at->beta, found, reference, apart, apart.value / apart.error};
            if (isfinite(added.sigma))
                g_array_append_val(differences, added);
        }
    }
}

GArray *mb_run_differences(const GPtrArray *overlay)
{
    GArray *differences = g_array_new(FALSE, FALSE, sizeof(mb_run_difference));
    for (guint i = 1; i < overlay->len; i++) {
        const mb_stored_run *const pair[2] = {overlay->pdata[0], overlay->pdata[i]};
        if (pair[0]->thermo && pair[1]->thermo)
            compare(pair, differences);
    }
    return differences;
}
