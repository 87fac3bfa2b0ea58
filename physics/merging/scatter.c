/* The sum of squares is compared with its expectation. Dividing each run's deviation by its own
 * error would let an error that is small by chance raise an alarm. */
#include "physics/merging/scatter.h"

#include <math.h>

static const double sigma_limit = 4.5;
static const double rounding = 1e-12; /* of the stored values, with some room */

void mb_scatter_add(mb_scatter *scatter, double weight, double value, double error, size_t groups)
{
    if (!(weight > 0) || !isfinite(value) || !isfinite(error))
        return;
    const double offset = value - scatter->mean;
    scatter->weight += weight;
    scatter->mean += weight / scatter->weight * offset;
    scatter->squares += weight * offset * (value - scatter->mean);
    const double spread = weight * pow(fmax(error, rounding * fabs(value)), 2);
    scatter->spread += spread;
    scatter->spread_weighted += weight * spread;
    scatter->spread_squares += spread * spread;
    scatter->spread_noise += spread * spread / (double)(groups - 1);
    scatter->runs++;
}

/* Paulson's normal deviate of a ratio of variances with these degrees of freedom. */
static double sigmas_of(double ratio, double upper, double lower)
{
    const double a = 2 / (9 * upper);
    const double b = 2 / (9 * lower);
    const double root = cbrt(ratio);
    return ((1 - b) * root - (1 - a)) / sqrt(a + b * root * root);
}

mb_agreement mb_agreement_of(const mb_scatter *scatters, size_t count)
{
    /* With fewer degrees of freedom in the errors, that deviate could never pass the limit. */
    const double fewest = 10;
    double known = 0;
    double ratio = 0;
    double upper = 0;
    double lower = 0;
    for (const mb_scatter *at = scatters; at < scatters + count; at++) {
        const double expected = at->spread - at->spread_weighted / at->weight;
        if (at->runs < 2 || !(expected > 0) || !isnormal(at->spread_noise))
            continue;
        known++;
        ratio += at->squares / expected;
        upper += fmax(1, at->spread * at->spread / at->spread_squares - 1);
        lower += fmax(fewest, at->spread * at->spread / at->spread_noise);
    }
    if (known == 0)
        return (mb_agreement){NAN, false};
    return (mb_agreement){ratio / known,
                          sigmas_of(ratio / known, upper / known, lower / known) > sigma_limit};
}
