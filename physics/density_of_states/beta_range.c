/* The temperatures at which a density of states is evaluated. */
#include "physics/density_of_states/density.h"
#include "physics/density_of_states/reweight.h"

#include <math.h>

static const double usual_first_beta = 0.01;
static const double edge_probability = 1e-6;

bool mb_density_check(mb_beta_range betas, mb_transition transition, mb_error *error)
{
    bool given = !isnan(betas.max);
    double last = given ? betas.max : transition.last_beta;
    return (!given && last == 0) || !(betas.min > last) ||
           mb_refuse(error,
                     "simulation.beta_min" MB_CAUSE "it is above beta_max, which is %g" MB_REMEDY
                     "Lower the one or raise the other",
                     last);
}

double *mb_density_ln_g(const mb_density *density)
{
    double *ln_g = g_new(double, density->spectrum->bins);
    density->ln_g(density->data, mb_group_count(density->groups), ln_g);
    return ln_g;
}

/* An edge that lies in the valley between two phases may hide the heavier one. */
bool mb_density_fits_window(const mb_density *density, const double *ln_g, double beta)
{
    const mb_spectrum *spectrum = density->spectrum;
    if (!density->cut_below && !density->cut_above)
        return true;
    g_autofree double *probability = g_new(double, spectrum->bins);
    mb_ln_z(spectrum, ln_g, beta, probability);
    double limit = edge_probability * exp(-density->transition.barrier);
    return !(density->cut_below && probability[mb_first_open(spectrum)] > limit) &&
           !(density->cut_above && probability[mb_last_open(spectrum)] > limit);
}

/* The first of 1, 2, 5, 10, … in any decade that is twice the β of the largest specific heat. */
static double beyond_the_peak(const mb_spectrum *spectrum, const double *ln_g)
{
    g_autofree double *probability = g_new(double, spectrum->bins);
    double peak = 0;
    double highest = 0;
    for (int step = -240; step <= 68; step++) { /* from 10⁻⁶ to 50 */
        double beta = pow(10, step / 40.0);
        double heat = mb_reweight(spectrum, ln_g, beta, probability).specific_heat;
        peak = heat > highest ? beta : peak;
        highest = fmax(highest, heat);
    }
    double decade = pow(10, floor(log10(2 * peak)));
    double digit = 2 * peak / decade;
    return fmin(decade * (digit <= 2 ? 2 : digit <= 5 ? 5 : 10), 100);
}

static double last_beta(const mb_density *density, const double *ln_g)
{
    if (!isnan(density->betas.max))
        return density->betas.max;
    if (density->transition.last_beta > 0)
        return density->transition.last_beta;
    return fmax(ln_g ? beyond_the_peak(density->spectrum, ln_g) : 1, 2 * density->betas.min);
}

GArray *mb_density_betas(const mb_density *density, const double *ln_g)
{
    const mb_beta_range given = density->betas;
    const size_t points = given.points;
    const double high = last_beta(density, ln_g);
    const double low = isnan(given.min) ? fmin(usual_first_beta, high / 100) : given.min;
    const double step = (high - low) / (double)MAX(points - 1, 1);
    size_t first = 0;
    size_t end = points;
    while (ln_g && isnan(given.min) && first < end &&
           !mb_density_fits_window(density, ln_g, low + (double)first * step))
        first++;
    while (ln_g && isnan(given.max) && first < end &&
           !mb_density_fits_window(density, ln_g, low + (double)(end - 1) * step))
        end--;
    /* What the user asked for has a row, even if it stays empty. */
    if (first == end && (!isnan(given.min) || !isnan(given.max))) {
        first = 0;
        end = points;
    }
    GArray *betas = g_array_new(false, false, sizeof(double));
    for (size_t i = first; i < end; i++)
        g_array_append_vals(betas, &(double){low + (double)i * step}, 1);
    return betas;
}
