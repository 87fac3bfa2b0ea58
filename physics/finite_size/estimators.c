/* What is extrapolated to the infinite lattice, and how. Every fit takes one number from each size,
 * so its χ² has the usual meaning. */
#include "physics/finite_size/private.h"

#include <math.h>

enum { MOST_STEPS = 50 };

#define A_PEAK "a clear peak"

static const mb_propagated unknown = {.value = NAN};

typedef const mb_analysed_size *const *size_list;

static mb_linear_fit fit_from(const mb_datum *data, size_t first, size_t count, size_t parameters,
                              mb_fitted_point *points)
{
    const mb_linear_fit fit = mb_least_squares(data + first, count - first, parameters);
    for (size_t i = 0; i < count; i++)
        points[i].fitted = mb_fitted(&fit, &data[i]);
    return fit;
}

static mb_propagated peak_height(const mb_limit *self, const mb_analysed_size *size,
                                 G_GNUC_UNUSED size_t place)
{
    return size->peaks[self->observable].value;
}

static mb_propagated peak_position(const mb_limit *self, const mb_analysed_size *size,
                                   G_GNUC_UNUSED size_t place)
{
    return size->peaks[self->observable].beta;
}

static mb_one_fit exponent(G_GNUC_UNUSED const mb_limit *self, size_list sizes,
                           const mb_propagated *found, size_t first, size_t count,
                           mb_fitted_point *points)
{
    g_autofree mb_datum *data = g_new(mb_datum, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (mb_datum){mb_function_of(&found[i], log(found[i].value), 1 / found[i].value),
                             {1, log(sizes[i]->curves->L)}};
    const mb_linear_fit fit = fit_from(data, first, count, 2, points);
    for (size_t i = 0; i < count; i++)
        points[i].fitted = exp(points[i].fitted);
    return (mb_one_fit){fit.parameter[1], fit.chi2, 2};
}

static mb_one_fit inverse_exponent(const mb_limit *self, size_list sizes,
                                   const mb_propagated *found, size_t first, size_t count,
                                   mb_fitted_point *points)
{
    mb_one_fit fit = exponent(self, sizes, found, first, count, points);
    const double slope = fit.result.value;
    fit.result = mb_significance(&fit.result) > 3
                     ? mb_function_of(&fit.result, 1 / slope, -1 / (slope * slope))
                     : unknown;
    return fit;
}

static mb_propagated binder(const mb_limit *self, const mb_analysed_size *size,
                            G_GNUC_UNUSED size_t place)
{
    return mb_curves_at(size->curves, self->beta).of[MB_OBS_BINDER];
}

/* Near β_c, U(β) = U* − U′ · (β_c − β) at every size. */
static mb_one_fit common_crossing(const mb_limit *self, size_list sizes,
                                  G_GNUC_UNUSED const mb_propagated *found, size_t first,
                                  size_t count, mb_fitted_point *points)
{
    g_autofree mb_datum *data = g_new(mb_datum, count);
    double beta = self->beta;
    for (int step = 0; step < MOST_STEPS && !isnan(beta); step++) {
        for (size_t i = 0; i < count; i++) {
            const mb_reweighted at = mb_curves_at(sizes[i]->curves, beta);
            data[i] = (mb_datum){at.of[MB_OBS_BINDER], {1, -at.of[MB_OBS_BINDER_DERIVATIVE].value}};
            points[i].found = mb_with_its_error(&data[i].y);
        }
        const mb_linear_fit fit = fit_from(data, first, count, 2, points);
        beta += fit.parameter[1].value;
        if (fabs(mb_significance(&fit.parameter[1])) < 1e-3)
            return (mb_one_fit){mb_function_of(&fit.parameter[1], beta, 1), fit.chi2, 2};
    }
    return (mb_one_fit){.result = unknown};
}

/* β = β_c + a · L^−x is linear in β_c and a, and its derivative by x gives a third term, whose
 * coefficient is a times the change that x needs. */
static mb_one_fit shifted_peaks(G_GNUC_UNUSED const mb_limit *self, size_list sizes,
                                const mb_propagated *found, size_t first, size_t count,
                                mb_fitted_point *points)
{
    const double least = 0.3, most = 4, largest_step = 0.2;
    g_autofree mb_datum *data = g_new(mb_datum, count);
    double x = 1;
    for (int step = 0; step < MOST_STEPS && x > least && x < most; step++) {
        for (size_t i = 0; i < count; i++) {
            const double L = sizes[i]->curves->L / sizes[first]->curves->L;
            data[i] = (mb_datum){found[i], {1, pow(L, -x), -log(L) * pow(L, -x)}};
        }
        const mb_linear_fit fit = fit_from(data, first, count, 3, points);
        const double change = fit.parameter[2].value / fit.parameter[1].value;
        if (fabs(change) < 1e-6)
            return (mb_one_fit){fit.parameter[0], fit.chi2, 3};
        x += CLAMP(change, -largest_step, largest_step);
    }
    return (mb_one_fit){.result = unknown};
}

/* ln τ is a polynomial in β, fitted to the temperatures near β_c. The higher its degree, the
 * farther they may be, in units of 1 / spread. */
static mb_propagated critical_time(const mb_limit *self, const mb_analysed_size *size, size_t place)
{
    static const double reach[MB_MOST_PARAMETERS] = {0.1, 0.5, 1.75};
    const GArray *times = size->curves->times;
    const double spread = mb_curves_at(size->curves, self->beta).spread;
    g_autofree mb_datum *data = g_new(mb_datum, times->len);
    for (size_t parameters = MB_MOST_PARAMETERS; parameters > 0; parameters--) {
        size_t count = 0;
        double lowest = INFINITY, highest = -INFINITY;
        for (guint i = 0; i < times->len; i++) {
            const mb_timed_temperature *one = &g_array_index(times, mb_timed_temperature, i);
            const double x = spread * (one->beta - self->beta), tau = one->tau.value;
            if (!(fabs(x) <= reach[parameters - 1]))
                continue;
            data[count] =
                (mb_datum){mb_independent(log(tau), one->tau.error / tau, count), {1, x, x * x}};
            count++;
            lowest = fmin(lowest, x);
            highest = fmax(highest, x);
        }
        const mb_propagated ln_tau = mb_least_squares(data, count, parameters).parameter[0];
        const double tau = exp(ln_tau.value);
        if (tau > 0 && lowest <= reach[0] && highest >= -reach[0])
            return mb_independent(tau, tau * mb_propagated_error(&ln_tau), place);
    }
    return unknown;
}

static void fit_critical_point(const mb_analysis *analysis)
{
    const GArray *crossings = analysis->fss->crossings;
    const mb_limit crossing = {
        "beta_c",
        "β_c is where the Binder cumulants of all fitted sizes come closest to one common value.",
        "Binder cumulant at β_c",
        .measure = binder,
        .fit = common_crossing,
        .needs = "a Binder cumulant at β_c",
        .beta = crossings->len
                    ? g_array_index(crossings, mb_crossing, crossings->len - 1).beta.value
                    : NAN};
    const mb_limit shift = {"beta_c",
                            "β_c is the limit of the positions of the peaks of the specific heat, "
                            "whose distance from it is fitted by a free power of L.",
                            "β at the peak of the specific heat",
                            .measure = peak_position,
                            .fit = shifted_peaks,
                            .observable = MB_OBS_SPECIFIC_HEAT,
                            .needs = A_PEAK};
    if (!mb_fit_all_ranges(analysis, &crossing) && !mb_fit_all_ranges(analysis, &shift))
        mb_fss_omit(analysis->fss,
                    "There is no beta_c. It needs a crossing of the Binder cumulants, or else "
                    "precise peaks of the specific heat at three sizes.");
}

static void fit_dynamic_exponent(const mb_analysis *analysis)
{
    const mb_fit *critical = mb_fss_chosen(analysis->fss, "beta_c");
    if (!critical || !mb_curves_are_canonical(analysis->sizes[0].curves))
        return;
    const mb_limit z = {"z",
                        "z is from the integrated autocorrelation times of the order parameter at "
                        "β_c, which grow as L to that power. It belongs to the update algorithm.",
                        "τ at β_c, steps",
                        .power_law = true,
                        .measure = critical_time,
                        .fit = exponent,
                        .beta = critical->result.value,
                        .needs = "tau_order near β_c"};
    if (!mb_fit_all_ranges(analysis, &z))
        mb_fss_omit(analysis->fss,
                    "There is no z, which needs tau_order near β_c at two sizes. "
                    "Add %.6g to simulation.betas, and resume.",
                    z.beta);
}

void mb_fit_continuous(const mb_analysis *analysis)
{
    static const mb_limit exponents[] = {
        {"nu",
         "ν is from the heights of the peaks of d ln⟨|m|⟩ / dβ, which grow as L to the power 1/ν.",
         "peak of d ln |{/:Italic m}| / dβ", true, peak_height, inverse_exponent,
         .observable = MB_OBS_LN_M_DERIVATIVE, .needs = A_PEAK},
        {"gamma_over_nu",
         "γ/ν is from the heights of the peaks of the susceptibility, which grow as L to that "
         "power.",
         "peak of the susceptibility", true, peak_height, exponent,
         .observable = MB_OBS_SUSCEPTIBILITY, .needs = A_PEAK}};
    fit_critical_point(analysis);
    if (!analysis->sizes[0].curves->densities) {
        mb_fss_omit(analysis->fss, "No exponent is fitted, because samples of disorder are not "
                                   "reweighted, and so give no peaks.");
        return;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(exponents); i++)
        if (!mb_fit_all_ranges(analysis, &exponents[i]))
            mb_fss_omit(analysis->fss, "There is no %s, which needs peaks of %s at two sizes.",
                        exponents[i].quantity, mb_observable_names[exponents[i].observable]);
    fit_dynamic_exponent(analysis);
}

static mb_propagated equal_weight(G_GNUC_UNUSED const mb_limit *self, const mb_analysed_size *size,
                                  size_t place)
{
    const mb_with_error beta = size->curves->beta_equal_weight;
    return mb_independent(beta.value, beta.error, place);
}

static mb_one_fit constant(G_GNUC_UNUSED const mb_limit *self, G_GNUC_UNUSED size_list sizes,
                           const mb_propagated *found, size_t first, size_t count,
                           mb_fitted_point *points)
{
    g_autofree mb_datum *data = g_new(mb_datum, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (mb_datum){found[i], {1}};
    const mb_linear_fit fit = fit_from(data, first, count, 1, points);
    return (mb_one_fit){fit.parameter[0], fit.chi2, 1};
}

/* Two phases of equal weight give the energy per site the variance (latent heat / 2)². */
static mb_propagated twice_the_spread(G_GNUC_UNUSED const mb_limit *self,
                                      const mb_analysed_size *size, G_GNUC_UNUSED size_t place)
{
    const mb_feature *peak = &size->peaks[MB_OBS_SPECIFIC_HEAT];
    const double width = 2 * sqrt(peak->value.value / size->curves->sites) / peak->beta.value;
    const mb_propagated relative =
        mb_combined(0.5 / peak->value.value, &peak->value, -1 / peak->beta.value, &peak->beta);
    return mb_function_of(&relative, width, width);
}

static mb_one_fit line_in_inverse_volume(G_GNUC_UNUSED const mb_limit *self, size_list sizes,
                                         const mb_propagated *found, size_t first, size_t count,
                                         mb_fitted_point *points)
{
    g_autofree mb_datum *data = g_new(mb_datum, count);
    for (size_t i = 0; i < count; i++)
        data[i] = (mb_datum){found[i], {1, 1 / sizes[i]->curves->sites}};
    const mb_linear_fit fit = fit_from(data, first, count, 2, points);
    return (mb_one_fit){fit.parameter[0], fit.chi2, 2};
}

/* On lattices below the correlation length, the spread falls as a power of N, as it does at a
 * continuous transition. A line through such sizes would end far too high. */
static mb_one_fit limit_of_spread(const mb_limit *self, size_list sizes, const mb_propagated *found,
                                  size_t first, size_t count, mb_fitted_point *points)
{
    const double steepest = -0.08;
    const double power = log(found[count - 1].value / found[first].value) /
                         log(sizes[count - 1]->curves->sites / sizes[first]->curves->sites);
    return power >= steepest ? line_in_inverse_volume(self, sizes, found, first, count, points)
                             : (mb_one_fit){.result = unknown};
}

void mb_fit_first_order(const mb_analysis *analysis)
{
    static const mb_limit weights = {
        "beta_c",
        "β_c is the mean of the β at which the ordered phases have q times the weight of the "
        "disordered one. That approaches its limit exponentially.",
        "β of equal weights",
        .measure = equal_weight,
        .fit = constant,
        .needs = "beta_equal_weight"};
    static const mb_limit peaks = {
        "beta_c",
        "β_c is from a line in 1/N through the positions of the peaks of the specific heat.",
        "β at the peak of the specific heat",
        .measure = peak_position,
        .fit = line_in_inverse_volume,
        .observable = MB_OBS_SPECIFIC_HEAT,
        .needs = A_PEAK};
    static const mb_limit latent_heat = {
        "latent_heat",
        "The latent heat is from a line in 1/N through 2 √(C/N) / β at the peaks of the specific "
        "heat C, where N is the number of sites.",
        "2 ({/:Italic C}/{/:Italic N})^{1/2} / β at the peak",
        .measure = twice_the_spread,
        .fit = limit_of_spread,
        .needs = A_PEAK};
    if (!mb_fit_all_ranges(analysis, &weights) && !mb_fit_all_ranges(analysis, &peaks))
        mb_fss_omit(analysis->fss,
                    "There is no beta_c, which needs peaks of the specific heat at two sizes.");
    if (!mb_fit_all_ranges(analysis, &latent_heat))
        mb_fss_omit(analysis->fss,
                    "There is no latent_heat. It needs two sizes that are so large that the peak "
                    "of the specific heat grows nearly as the number of sites.");
}
