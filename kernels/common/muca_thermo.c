/* The tables of thermodynamics and of P(E), with jackknife errors. */
#include "kernels/common/muca_private.h"
#include "kernels/common/reweight.h"

#include <math.h>

#define THERMO_COLUMNS                                                                        \
  "beta,energy,energy_error,specific_heat,specific_heat_error,free_energy,free_energy_error," \
  "entropy,entropy_error"
#define ORDER_COLUMNS ",abs_m,abs_m_error,susceptibility,susceptibility_error,binder,binder_error"

enum { ENERGY, SPECIFIC_HEAT, FREE_ENERGY, ENTROPY, ORDER, SUSCEPTIBILITY, BINDER, QUANTITIES };

typedef struct {
    const mb_muca_sample *sample;
    const double *betas;
    size_t count;
} request;

static double *moments_without(const mb_muca *self, size_t omitted)
{
    size_t cells = self->model.spectrum.bins * MB_MOMENTS;
    double *sums = g_new0(double, cells);
    for (size_t group = 0; group < mb_group_count(self->groups); group++)
        for (size_t cell = 0; group != omitted && cell < cells; cell++)
            sums[cell] += self->moments[group * cells + cell];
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
    const mb_muca *self = wanted->sample->muca;
    const mb_spectrum *spectrum = &self->model.spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    g_autofree double *probability = g_new(double, spectrum->bins);
    g_autofree double *moments = self->moments ? moments_without(self, omitted) : NULL;
    mb_muca_ln_g(wanted->sample, omitted, ln_g);
    for (size_t i = 0; i < wanted->count; i++, values += QUANTITIES) {
        mb_thermo thermo = mb_reweight(spectrum, ln_g, wanted->betas[i], probability);
        values[ENERGY] = thermo.energy;
        values[SPECIFIC_HEAT] = thermo.specific_heat;
        values[FREE_ENERGY] = self->cut_below ? NAN : thermo.free_energy;
        values[ENTROPY] = self->cut_below ? NAN : thermo.entropy;
        values[ORDER] = values[SUSCEPTIBILITY] = values[BINDER] = NAN;
        if (moments)
            reweight_order(spectrum, moments, probability, wanted->betas[i], values);
    }
}

static void estimate_distribution(const void *data, size_t omitted, double *probability)
{
    const request *wanted = data;
    const mb_spectrum *spectrum = &wanted->sample->muca->model.spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    mb_muca_ln_g(wanted->sample, omitted, ln_g);
    mb_ln_z(spectrum, ln_g, wanted->betas[0], probability);
}

/* Whether P(E) has died out where the window cuts it off. */
static bool fits_window(const mb_muca_sample *sample, double beta)
{
    const mb_muca *self = sample->muca;
    const mb_spectrum *spectrum = &self->model.spectrum;
    if (!mb_muca_windowed(self))
        return true;
    g_autofree double *probability = g_new(double, spectrum->bins);
    estimate_distribution(&(request){sample, &beta, 1}, MB_MAX_GROUPS, probability);
    return !(self->cut_below && probability[mb_first_open(spectrum)] > 1e-6) &&
           !(self->cut_above && probability[mb_last_open(spectrum)] > 1e-6);
}

static size_t choose_betas(const mb_muca_sample *sample, double *betas, mb_findings *findings)
{
    const json_t *settings = sample->muca->settings;
    size_t points = (size_t)mb_int(settings, "beta_points");
    double low = mb_real(settings, "beta_min");
    double step = (mb_real(settings, "beta_max") - low) / (double)MAX(points - 1, 1);
    size_t count = 0;
    for (size_t i = 0; i < points; i++) {
        betas[count] = low + (double)i * step;
        count += fits_window(sample, betas[count]);
    }
    if (count < points)
        mb_findings_warn(
            findings,
            "thermo.csv leaves out %zu of %zu temperatures, at which P(E) reaches past "
            "the energy window. Widen the window to have them",
            points - count, points);
    return count;
}

static void add_distributions(const mb_muca_sample *sample, double peak, mb_findings *findings)
{
    const mb_spectrum *spectrum = &sample->muca->model.spectrum;
    mb_series *series = mb_findings_series(findings, "distributions", "beta,E,probability,error");
    g_autofree double *probability = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    for (int side = -1; side <= 1; side++) {
        double beta = peak * (1 + 0.15 * side);
        if (!fits_window(sample, beta) || (side != 0 && peak == 0))
            continue;
        mb_jackknife(sample->muca->groups, estimate_distribution, &(request){sample, &beta, 1},
                     spectrum->bins, probability, errors);
        for (size_t bin = 0; bin < spectrum->bins; bin++)
            if (probability[bin] > 1e-12)
                mb_series_add(series, (double[]){beta, mb_energy(spectrum, bin), probability[bin],
                                                 errors[bin]});
    }
}

void mb_muca_add_thermodynamics(const mb_muca_sample *sample, mb_findings *findings)
{
    const mb_muca *self = sample->muca;
    size_t points = (size_t)mb_int(self->settings, "beta_points");
    g_autofree double *betas = g_new(double, points);
    g_autofree double *values = g_new(double, points *QUANTITIES);
    g_autofree double *errors = g_new(double, points *QUANTITIES);
    const request wanted = {sample, betas, choose_betas(sample, betas, findings)};
    mb_jackknife(self->groups, estimate_thermodynamics, &wanted, wanted.count * QUANTITIES, values,
                 errors);

    mb_series *series = mb_findings_series(
        findings, "thermo", self->moments ? THERMO_COLUMNS ORDER_COLUMNS : THERMO_COLUMNS);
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
        unsampled += self->moments && isnan(errors[i * QUANTITIES + ORDER]);
        if (values[i * QUANTITIES + SPECIFIC_HEAT] > values[peak * QUANTITIES + SPECIFIC_HEAT])
            peak = i;
    }
    if (unsampled > 0)
        mb_findings_warn(findings,
                         "at %zu temperatures the magnetisation has too few samples, and is left "
                         "empty. Raise simulation.production",
                         unsampled);
    if (wanted.count > 0)
        add_distributions(sample, betas[peak], findings);
}
