/* The tables of thermodynamics and of P(E), with jackknife errors. */
#include "kernels/common/density.h"

#include "kernels/common/coexistence.h"
#include "kernels/common/reweight.h"

#include <math.h>

#define THERMO_COLUMNS                                                                        \
  "beta,energy,energy_error,specific_heat,specific_heat_error,free_energy,free_energy_error," \
  "entropy,entropy_error"
#define ORDER_COLUMNS ",abs_m,abs_m_error,susceptibility,susceptibility_error,binder,binder_error"

enum { ENERGY, SPECIFIC_HEAT, FREE_ENERGY, ENTROPY, ORDER, SUSCEPTIBILITY, BINDER, QUANTITIES };

typedef struct {
    const mb_density *density;
    const double *betas;
    size_t count;
} request;

static double *moments_without(const mb_density *density, size_t omitted)
{
    size_t cells = density->spectrum->bins * MB_MOMENTS;
    double *sums = g_new0(double, cells);
    for (size_t group = 0; group < mb_group_count(density->groups); group++)
        for (size_t cell = 0; group != omitted && cell < cells; cell++)
            sums[cell] += density->moments[group * cells + cell];
    return sums;
}

/* Each bin's own mean is weighted by P(E). It is NaN if bins that matter have no samples. */
static void reweight_order(const mb_spectrum *spectrum, const double *moments,
                           const double *probability, double beta, double *values)
{
    double means[MB_MOMENTS] = {0};
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        const double *sums = moments + bin * MB_MOMENTS;
        for (size_t i = 0; probability[bin] > 0 && sums[0] > 0 && i < MB_MOMENTS; i++)
            means[i] += probability[bin] * sums[i] / sums[0];
    }
    double covered = means[0] > 0.999 ? means[0] : NAN;
    double m = means[1] / covered;
    double m2 = means[2] / covered;
    values[ORDER] = m;
    values[SUSCEPTIBILITY] = beta * (double)spectrum->sites * (m2 - m * m);
    values[BINDER] = 1 - means[3] / covered / (3 * m2 * m2);
}

static void estimate_thermodynamics(const void *data, size_t omitted, double *values)
{
    const request *wanted = data;
    const mb_density *density = wanted->density;
    const mb_spectrum *spectrum = density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    g_autofree double *probability = g_new(double, spectrum->bins);
    g_autofree double *moments = density->moments ? moments_without(density, omitted) : NULL;
    density->ln_g(density->data, omitted, ln_g);
    for (size_t i = 0; i < wanted->count; i++, values += QUANTITIES) {
        mb_thermo thermo = mb_reweight(spectrum, ln_g, wanted->betas[i], probability);
        values[ENERGY] = thermo.energy;
        values[SPECIFIC_HEAT] = thermo.specific_heat;
        values[FREE_ENERGY] = density->cut_below ? NAN : thermo.free_energy;
        values[ENTROPY] = density->cut_below ? NAN : thermo.entropy;
        values[ORDER] = values[SUSCEPTIBILITY] = values[BINDER] = NAN;
        if (moments)
            reweight_order(spectrum, moments, probability, wanted->betas[i], values);
    }
}

static void estimate_distribution(const void *data, size_t omitted, double *probability)
{
    const request *wanted = data;
    const mb_spectrum *spectrum = wanted->density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    wanted->density->ln_g(wanted->density->data, omitted, ln_g);
    mb_ln_z(spectrum, ln_g, wanted->betas[0], probability);
}

bool mb_density_fits_window(const mb_density *density, double beta)
{
    const mb_spectrum *spectrum = density->spectrum;
    if (!density->cut_below && !density->cut_above)
        return true;
    g_autofree double *probability = g_new(double, spectrum->bins);
    estimate_distribution(&(request){density, &beta, 1}, density->groups.walkers, probability);
    return !(density->cut_below && probability[mb_first_open(spectrum)] > 1e-6) &&
           !(density->cut_above && probability[mb_last_open(spectrum)] > 1e-6);
}

static double last_beta(const json_t *settings, mb_transition transition)
{
    if (json_is_number(json_object_get(settings, "beta_max")))
        return mb_real(settings, "beta_max");
    return transition.beta > 0 ? 2 * transition.beta : 1;
}

bool mb_density_check(const json_t *settings, mb_transition transition, mb_error *error)
{
    return mb_real(settings, "beta_min") <= last_beta(settings, transition) ||
           mb_refuse(error,
                     "simulation.beta_min: it is above beta_max, which is %g. Lower the one or "
                     "raise the other",
                     last_beta(settings, transition));
}

static size_t choose_betas(const mb_density *density, double *betas, mb_findings *findings)
{
    const json_t *settings = density->settings;
    size_t points = (size_t)mb_int(settings, "beta_points");
    double low = mb_real(settings, "beta_min");
    double step = (last_beta(settings, density->transition) - low) / (double)MAX(points - 1, 1);
    size_t count = 0;
    for (size_t i = 0; i < points; i++) {
        betas[count] = low + (double)i * step;
        count += mb_density_fits_window(density, betas[count]);
    }
    if (count < points)
        mb_findings_warn(
            findings,
            "thermo.csv leaves out %zu of %zu temperatures, at which P(E) reaches past "
            "the energy window. Widen the window to have them",
            points - count, points);
    return count;
}

void mb_density_add_distribution(const mb_density *density, double beta, mb_findings *findings)
{
    const mb_spectrum *spectrum = density->spectrum;
    mb_series *series = (mb_series *)mb_findings_find(findings, "distributions");
    if (!series)
        series = mb_findings_series(findings, "distributions", "beta,E,probability,error");
    g_autofree double *probability = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    mb_jackknife(density->groups, estimate_distribution, &(request){density, &beta, 1},
                 spectrum->bins, probability, errors);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (probability[bin] > 1e-12)
            mb_series_add(
                series, (double[]){beta, mb_energy(spectrum, bin), probability[bin], errors[bin]});
}

static void add_distributions_around(const mb_density *density, double peak, mb_findings *findings)
{
    for (int side = -1; side <= 1; side++) {
        double beta = peak * (1 + 0.15 * side);
        if (mb_density_fits_window(density, beta) && (side == 0 || peak > 0))
            mb_density_add_distribution(density, beta, findings);
    }
}

void mb_density_add_thermodynamics(const mb_density *density, mb_findings *findings)
{
    size_t points = (size_t)mb_int(density->settings, "beta_points");
    g_autofree double *betas = g_new(double, points);
    g_autofree double *values = g_new(double, points *QUANTITIES);
    g_autofree double *errors = g_new(double, points *QUANTITIES);
    const request wanted = {density, betas, choose_betas(density, betas, findings)};
    mb_jackknife(density->groups, estimate_thermodynamics, &wanted, wanted.count * QUANTITIES,
                 values, errors);

    mb_series *series = mb_findings_series(
        findings, "thermo", density->moments ? THERMO_COLUMNS ORDER_COLUMNS : THERMO_COLUMNS);
    size_t peak = 0;
    size_t unsampled = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        double row[1 + 2 * QUANTITIES] = {betas[i]};
        for (size_t quantity = 0; quantity < QUANTITIES; quantity++) {
            double error = errors[i * QUANTITIES + quantity];
            row[1 + 2 * quantity] = isnan(error) ? NAN : values[i * QUANTITIES + quantity];
            row[2 + 2 * quantity] = error;
        }
        mb_series_add(series, row);
        unsampled += density->moments && isnan(errors[i * QUANTITIES + ORDER]);
        if (values[i * QUANTITIES + SPECIFIC_HEAT] > values[peak * QUANTITIES + SPECIFIC_HEAT])
            peak = i;
    }
    if (unsampled > 0)
        mb_findings_warn(findings,
                         "at %zu temperatures the magnetisation has too few samples, and is left "
                         "empty. Raise simulation.production",
                         unsampled);
    bool coexist = density->transition.ordered_phases && mb_add_coexistence(density, findings);
    if (!coexist && wanted.count > 0)
        add_distributions_around(density, betas[peak], findings);
}
