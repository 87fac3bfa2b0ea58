#include "physics/finite_size/private.h"

#include <math.h>

enum { MOST_NAMED_STRETCHES = 6, MOST_DISTRIBUTION_POINTS = 1000 };
static const double DEEPEST_TAIL = 8, LARGEST_ERROR = 0.5; /* of ln P */

static const mb_observable peaked[] = {MB_OBS_SPECIFIC_HEAT, MB_OBS_SUSCEPTIBILITY,
                                       MB_OBS_BINDER_DERIVATIVE, MB_OBS_LN_M_DERIVATIVE};

void mb_fss_omit(mb_fss *fss, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(fss->notes, note);
    g_ptr_array_add(fss->omissions, note);
}

static void add_curves(mb_fss *fss, const mb_curves *curves)
{
    for (size_t i = 0; i < curves->points->len; i++) {
        const mb_traced_point *traced = mb_curves_point(curves, i);
        mb_curve_point point = {curves->L, traced->at.beta, .stretch = traced->stretch};
        for (size_t j = 0; j < MB_OBSERVABLES; j++)
            point.of[j] = mb_with_its_error(&traced->at.of[j]);
        g_array_append_val(fss->curves, point);
    }
}

static const mb_sampled_density *first_density(const mb_curves *curves)
{
    return curves->densities->pdata[0];
}

static void note_support(mb_fss *fss, const mb_curves *curves)
{
    g_autoptr(GString) ranges = g_string_new("");
    size_t count = 0;
    for (size_t i = 0; i < curves->points->len; i++) {
        const mb_traced_point *point = mb_curves_point(curves, i);
        if ((i + 1 < curves->points->len && point[1].stretch == point->stretch) ||
            count++ >= MOST_NAMED_STRETCHES)
            continue;
        g_string_append_printf(ranges, "%s%.5g to %.5g", ranges->len ? ", " : "",
                               mb_curves_point(curves, point->stretch)->at.beta, point->at.beta);
    }
    if (count > MOST_NAMED_STRETCHES)
        g_string_append_printf(ranges, " and in %zu more ranges", count - MOST_NAMED_STRETCHES);
    g_ptr_array_add(
        fss->notes,
        g_strdup_printf(
            "L = %g: the histograms give support only at β = %s, so the curves stop there.%s",
            curves->L, ranges->str,
            count > 1 ? " To close a gap, add temperatures within it." : ""));
}

static void add_peaks(mb_fss *fss, mb_analysed_size *size)
{
    const mb_curves *curves = size->curves;
    const bool magnetic = first_density(curves)->columns > 1;
    g_autoptr(GString) missing = g_string_new("");
    for (size_t i = 0; i < (magnetic ? G_N_ELEMENTS(peaked) : 1); i++) {
        const mb_feature *found = &size->peaks[peaked[i]];
        size->peaks[peaked[i]] = mb_find_peak(curves, peaked[i]);
        const mb_peak peak = {curves->L, peaked[i], mb_with_its_error(&found->beta),
                              mb_with_its_error(&found->value)};
        if (isnan(peak.beta.value))
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                                   mb_observable_names[peaked[i]]);
        else
            g_array_append_val(fss->peaks, peak);
    }
    if (missing->len)
        mb_fss_omit(fss,
                    "L = %g: there is no clear peak of %s within the curves. Widen the range of "
                    "temperatures, or run longer.",
                    curves->L, missing->str);
    if (!magnetic)
        mb_fss_omit(fss,
                    "L = %g: the run did not sample the order parameter. A multicanonical one does "
                    "with simulation.magnetisation: true.",
                    curves->L);
}

static double beta_of_distribution(const mb_analysed_size *size)
{
    const mb_curves *curves = size->curves;
    if (mb_curves_density(curves, curves->beta_equal_height))
        return curves->beta_equal_height;
    const double peak = size->peaks[MB_OBS_SPECIFIC_HEAT].beta.value;
    return isnan(peak) ? mb_curves_point(curves, curves->points->len / 2)->at.beta : peak;
}

static void add_distribution(mb_fss *fss, const mb_analysed_size *size)
{
    const mb_curves *curves = size->curves;
    const double beta = beta_of_distribution(size);
    const mb_sampled_density *density = mb_curves_density(curves, beta);
    g_autofree mb_propagated *ln_p = mb_ln_distribution(density, beta);
    double highest = -INFINITY;
    for (size_t level = 0; level < density->levels; level++)
        if (mb_propagated_error(&ln_p[level]) < LARGEST_ERROR)
            highest = fmax(highest, ln_p[level].value);
    size_t first = 0, end = density->levels;
    while (first < end && ln_p[first].value < highest - DEEPEST_TAIL)
        first++;
    while (first < end && ln_p[end - 1].value < highest - DEEPEST_TAIL)
        end--;
    for (size_t level = first; level < end; level += 1 + (end - first) / MOST_DISTRIBUTION_POINTS) {
        const mb_distribution_point point = {
            curves->L,
            beta,
            density->energies[level] / density->sites,
            {ln_p[level].value - highest, mb_propagated_error(&ln_p[level])}};
        if (point.ln_p.error < LARGEST_ERROR)
            g_array_append_val(fss->distributions, point);
    }
}

static void analyse_size(mb_fss *fss, mb_analysed_size *size)
{
    for (size_t i = 0; i < MB_OBSERVABLES; i++)
        size->peaks[i].beta.value = size->peaks[i].value.value = NAN;
    if (!size->curves->densities || !size->curves->points->len)
        return;
    add_curves(fss, size->curves);
    if (mb_curves_are_canonical(size->curves))
        note_support(fss, size->curves);
    add_peaks(fss, size);
    add_distribution(fss, size);
}

static bool has_binder(const mb_curves *curves)
{
    for (size_t i = 0; i < curves->points->len; i++)
        if (!isnan(mb_curves_point(curves, i)->at.of[MB_OBS_BINDER].value))
            return true;
    return false;
}

static void add_crossings(const mb_analysis *analysis)
{
    for (size_t i = 1; i < analysis->count; i++) {
        const mb_curves *smaller = analysis->sizes[i - 1].curves,
                        *larger = analysis->sizes[i].curves;
        if (!has_binder(smaller) || !has_binder(larger))
            continue;
        const mb_feature found = mb_find_crossing(smaller, larger);
        const mb_crossing crossing = {smaller->L, larger->L, mb_with_its_error(&found.beta),
                                      mb_with_its_error(&found.value)};
        if (isnan(crossing.beta.value))
            mb_fss_omit(analysis->fss,
                        "L = %g and %g: the Binder cumulants do not clearly cross within the "
                        "curves. Widen the range of temperatures, or run longer.",
                        smaller->L, larger->L);
        else
            g_array_append_val(analysis->fss->crossings, crossing);
    }
}

static void extrapolate(const mb_analysis *analysis)
{
    static const char *const why_not[MB_TRANSITION_KINDS] = {
        [MB_UNKNOWN_TRANSITION] = "Nothing is fitted, because the kind of this model's transition "
                                  "is not known.",
        [MB_NO_TRANSITION] = "Nothing is fitted, because this model has no transition at a finite "
                             "temperature.",
        [MB_KOSTERLITZ_THOULESS] = "Nothing is fitted, because a Kosterlitz-Thouless transition "
                                   "has no power laws in the temperature."};
    const mb_transition_kind kind = analysis->sizes[0].curves->transition;
    if (kind != MB_NO_TRANSITION && kind != MB_KOSTERLITZ_THOULESS)
        add_crossings(analysis);
    if (kind == MB_CONTINUOUS)
        mb_fit_continuous(analysis);
    else if (kind == MB_FIRST_ORDER)
        mb_fit_first_order(analysis);
    else
        mb_fss_omit(analysis->fss, "%s", why_not[kind]);
}

static void clear_quantity(void *data)
{
    const mb_fitted_quantity *quantity = data;
    g_array_unref(quantity->points);
    g_array_unref(quantity->fits);
}

mb_fss *mb_fss_analyse(const GPtrArray *sizes)
{
    mb_fss *fss = g_new(mb_fss, 1);
    *fss = (mb_fss){.curves = g_array_new(FALSE, FALSE, sizeof(mb_curve_point)),
                    .peaks = g_array_new(FALSE, FALSE, sizeof(mb_peak)),
                    .crossings = g_array_new(FALSE, FALSE, sizeof(mb_crossing)),
                    .quantities = g_array_new(FALSE, FALSE, sizeof(mb_fitted_quantity)),
                    .distributions = g_array_new(FALSE, FALSE, sizeof(mb_distribution_point)),
                    .notes = g_ptr_array_new_with_free_func(g_free),
                    .omissions = g_ptr_array_new()};
    g_array_set_clear_func(fss->quantities, clear_quantity);
    g_autofree mb_analysed_size *analysed = g_new0(mb_analysed_size, sizes->len);
    for (guint i = 0; i < sizes->len; i++) {
        analysed[i].curves = sizes->pdata[i];
        analyse_size(fss, &analysed[i]);
    }
    if (sizes->len > 1)
        extrapolate(&(mb_analysis){analysed, sizes->len, fss});
    return fss;
}

void mb_fss_free(mb_fss *fss)
{
    if (!fss)
        return;
    g_array_unref(fss->curves);
    g_array_unref(fss->peaks);
    g_array_unref(fss->crossings);
    g_array_unref(fss->quantities);
    g_array_unref(fss->distributions);
    g_ptr_array_unref(fss->notes);
    g_ptr_array_unref(fss->omissions);
    g_free(fss);
}

const mb_fit *mb_fss_chosen(const mb_fss *fss, const char *quantity)
{
    for (guint i = 0; i < fss->quantities->len; i++) {
        const mb_fitted_quantity *one = &g_array_index(fss->quantities, mb_fitted_quantity, i);
        if (g_str_equal(one->quantity, quantity))
            return &g_array_index(one->fits, mb_fit, one->chosen);
    }
    return NULL;
}
