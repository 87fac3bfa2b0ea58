#include "physics/finite_size/curves.h"

#include <math.h>

/* From one point to the next, P(E) moves by this part of its width. */
static const double STEP = 0.125;
enum { FEWEST_STEPS = 40 };

static mb_reweighted nothing_at(double beta)
{
    mb_reweighted none = {beta, .spread = NAN};
    for (size_t i = 0; i < MB_OBSERVABLES; i++)
        none.of[i].value = NAN;
    return none;
}

static void trace(mb_curves *curves, const mb_sampled_density *density)
{
    const guint before = curves->points->len;
    mb_traced_point point = {.stretch = before};
    const double longest = (density->last_beta - density->first_beta) / FEWEST_STEPS;
    for (double beta = density->first_beta;;) {
        point.at = mb_reweighted_at(density, beta);
        if (isnan(point.at.of[MB_OBS_ENERGY].value))
            point.stretch = curves->points->len;
        else
            g_array_append_val(curves->points, point);
        const double next = fmin(beta + fmin(STEP / point.at.spread, longest), density->last_beta);
        if (!(next > beta))
            return;
        beta = next;
    }
}

mb_curves *mb_curves_new(double L, double sites, mb_transition_kind transition,
                         GPtrArray *densities)
{
    mb_curves *curves = g_new(mb_curves, 1);
    *curves = (mb_curves){.L = L,
                          .sites = sites,
                          .transition = transition,
                          .points = g_array_new(FALSE, FALSE, sizeof(mb_traced_point)),
                          .densities = densities,
                          .times = g_array_new(FALSE, FALSE, sizeof(mb_timed_temperature)),
                          .beta_equal_weight = {NAN, NAN},
                          .beta_equal_height = NAN};
    for (guint i = 0; densities && i < densities->len; i++)
        trace(curves, densities->pdata[i]);
    return curves;
}

void mb_curves_free(mb_curves *curves)
{
    if (!curves)
        return;
    if (curves->densities)
        g_ptr_array_unref(curves->densities);
    g_array_unref(curves->points);
    g_array_unref(curves->times);
    g_free(curves);
}

void mb_curves_add_binder(mb_curves *curves, double beta, const mb_propagated *binder)
{
    mb_traced_point point = {nothing_at(beta), 0};
    point.at.of[MB_OBS_BINDER] = *binder;
    g_array_append_val(curves->points, point);
}

bool mb_curves_are_canonical(const mb_curves *curves)
{
    return curves->densities && curves->densities->len &&
           ((const mb_sampled_density *)curves->densities->pdata[0])->independent;
}

const mb_sampled_density *mb_curves_density(const mb_curves *curves, double beta)
{
    for (guint i = 0; curves->densities && i < curves->densities->len; i++) {
        const mb_sampled_density *density = curves->densities->pdata[i];
        if (density->first_beta <= beta && beta <= density->last_beta)
            return density;
    }
    return NULL;
}

static mb_reweighted interpolated(const mb_curves *curves, double beta)
{
    mb_reweighted found = nothing_at(beta);
    for (guint i = 1; i < curves->points->len; i++) {
        const mb_reweighted *a = &mb_curves_point(curves, i - 1)->at;
        const mb_reweighted *b = &mb_curves_point(curves, i)->at;
        if (!(a->beta <= beta && beta <= b->beta))
            continue;
        const double per_beta = 1 / (b->beta - a->beta);
        const mb_propagated slope =
            mb_combined(-per_beta, &a->of[MB_OBS_BINDER], per_beta, &b->of[MB_OBS_BINDER]);
        found.of[MB_OBS_BINDER_DERIVATIVE] = slope;
        found.of[MB_OBS_BINDER] = mb_combined(1, &a->of[MB_OBS_BINDER], beta - a->beta, &slope);
    }
    return found;
}

mb_reweighted mb_curves_at(const mb_curves *curves, double beta)
{
    if (!curves->densities)
        return interpolated(curves, beta);
    const mb_sampled_density *density = mb_curves_density(curves, beta);
    return density ? mb_reweighted_at(density, beta) : nothing_at(beta);
}

mb_with_error mb_with_its_error(const mb_propagated *x)
{
    return (mb_with_error){x->value, mb_propagated_error(x)};
}
