/* Repeats a fit without the smallest sizes, one after another, and chooses among the results. */
#include "physics/finite_size/private.h"

#include <math.h>

/* Wilson and Hilferty's approximation to the χ² that one fit in twenty exceeds. */
static double largest_chi2(unsigned dof)
{
    const double variance = 2.0 / (9 * dof);
    return dof * pow(1 - variance + 1.645 * sqrt(variance), 3);
}

bool mb_fit_all_ranges(const mb_analysis *analysis, const mb_limit *limit)
{
    g_autofree const mb_analysed_size **sizes = g_new(const mb_analysed_size *, analysis->count);
    g_autofree mb_propagated *found = g_new(mb_propagated, analysis->count);
    g_autofree mb_fitted_point *points = g_new(mb_fitted_point, analysis->count);
    g_autoptr(GString) lacking = g_string_new("");
    size_t count = 0;
    for (size_t i = 0; i < analysis->count; i++) {
        sizes[count] = &analysis->sizes[i];
        found[count] = limit->measure(limit, sizes[count], i);
        points[count] =
            (mb_fitted_point){sizes[count]->curves->L, mb_with_its_error(&found[count]), NAN};
        if (points[count].found.error > 0)
            count++;
        else
            g_string_append_printf(lacking, "%s%g", lacking->len ? ", " : "", points[count].L);
    }
    g_autoptr(GArray) fits = g_array_new(FALSE, FALSE, sizeof(mb_fit));
    g_autoptr(GArray) shown = g_array_new(FALSE, FALSE, sizeof(mb_fitted_point));
    size_t chosen = 0;
    for (size_t first = 0; first < count; first++) {
        const mb_one_fit one = limit->fit(limit, sizes, found, first, count, points);
        if (!(mb_propagated_error(&one.result) > 0))
            continue;
        mb_fit fit = {points[first].L, mb_with_its_error(&one.result), one.chi2,
                      .dof = (unsigned)(count - first - one.parameters)};
        fit.poor = fit.dof > 0 && fit.chi2 > largest_chi2(fit.dof);
        if (!fits->len || g_array_index(fits, mb_fit, chosen).poor) {
            chosen = fits->len;
            g_array_append_vals(g_array_set_size(shown, 0), points, (guint)count);
        }
        g_array_append_val(fits, fit);
    }
    if (!fits->len)
        return false;
    const mb_fitted_quantity quantity = {
        limit->quantity,    limit->estimator,  limit->y_label, limit->power_law,
        g_array_ref(shown), g_array_ref(fits), chosen};
    g_array_append_val(analysis->fss->quantities, quantity);
    if (lacking->len)
        mb_fss_omit(analysis->fss, "The fits of %s leave out L = %s, for lack of %s.",
                    limit->quantity, lacking->str, limit->needs);
    if (!g_array_index(fits, mb_fit, chosen).dof)
        g_ptr_array_add(
            analysis->fss->notes,
            g_strdup_printf(
                "The chosen fit of %s has as many parameters as sizes, so nothing tests it. %s",
                limit->quantity,
                chosen ? "The fits with smaller sizes are poor, which shows corrections to "
                         "scaling beyond the errors. Add larger sizes."
                       : "Add more sizes."));
    return true;
}
