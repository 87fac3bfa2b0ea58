#include "physics/density_of_states/reweight.h"

#include <math.h>

/* Terms this far below the largest underflow, and on a large lattice most do. No other may be
 * dropped: at low temperature, the whole variance comes from terms that are too small to change
 * Z. */
static const double negligible = -708;

mb_thermo mb_thermo_of(double beta, double sites, double ln_z, double mean, double variance)
{
    return (mb_thermo){.energy = mean / sites,
                       .specific_heat = beta * beta * variance / sites,
                       .free_energy = -ln_z / (beta * sites),
                       .entropy = (ln_z + beta * mean) / sites};
}

double mb_ln_z(const mb_spectrum *spectrum, const double *ln_g, double beta, double *probability)
{
    double peak = -INFINITY;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (spectrum->open[bin])
            peak = MAX(peak, ln_g[bin] - beta * mb_energy(spectrum, bin));
    double sum = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        double exponent =
            spectrum->open[bin] ? ln_g[bin] - beta * mb_energy(spectrum, bin) - peak : -INFINITY;
        double term = exponent < negligible ? 0 : exp(exponent);
        sum += term;
        if (probability)
            probability[bin] = term;
    }
    for (size_t bin = 0; probability && bin < spectrum->bins; bin++)
        probability[bin] /= sum;
    return peak + log(sum);
}

mb_thermo mb_reweight(const mb_spectrum *spectrum, const double *ln_g, double beta,
                      double *probability)
{
    double ln_z = mb_ln_z(spectrum, ln_g, beta, probability);
    double mean = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        mean += probability[bin] * mb_energy(spectrum, bin);
    double variance = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        double offset = mb_energy(spectrum, bin) - mean;
        variance += probability[bin] * offset * offset;
    }
    return mb_thermo_of(beta, (double)spectrum->sites, ln_z, mean, variance);
}
