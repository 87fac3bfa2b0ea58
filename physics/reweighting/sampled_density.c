#include "physics/reweighting/sampled_density.h"

#include <math.h>

const char *const mb_observable_names[MB_OBSERVABLES] = {
    [MB_OBS_ENERGY] = "energy",
    [MB_OBS_SPECIFIC_HEAT] = "specific_heat",
    [MB_OBS_ABS_M] = "abs_m",
    [MB_OBS_SUSCEPTIBILITY] = "susceptibility",
    [MB_OBS_BINDER] = "binder",
    [MB_OBS_BINDER_DERIVATIVE] = "binder_derivative",
    [MB_OBS_LN_M_DERIVATIVE] = "ln_abs_m_derivative"};

/* A level this far in ln P below the second highest adds nothing, not even to a variance. */
static const double NEGLIGIBLE = 40;

/* docs/analysis.md explains these limits of the support. */
static const double FEWEST_MEASUREMENTS = 50, OUTERMOST = 10, OUTERMOST_SHARE = 1.0 / 3;
static const double FEWEST_ORDER_SAMPLES = 25, MOST_UNSAMPLED = 1e-3;

void mb_sampled_density_free(mb_sampled_density *density)
{
    if (!density)
        return;
    g_free(density->energies);
    g_free(density->cells);
    g_free(density->widths);
    g_free(density->independent);
    g_free(density);
}

static const double *cell(const mb_sampled_density *density, size_t sample, size_t level)
{
    return density->cells + (sample * density->levels + level) * density->columns;
}

/* The levels that matter at one β, and their probabilities in the sample last weighed. */
typedef struct {
    const mb_sampled_density *density;
    double beta, highest;
    size_t first, end, mode;
    double *probability;
} ensemble;

static void clear_ensemble(ensemble *self)
{
    g_free(self->probability);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ensemble, clear_ensemble)

static double ln_weight(const ensemble *self, size_t sample, size_t level)
{
    return cell(self->density, sample, level)[MB_LEVEL_LN_G] -
           self->beta * self->density->energies[level];
}

static ensemble ensemble_at(const mb_sampled_density *density, double beta)
{
    ensemble self = {density, beta, -INFINITY, .end = density->levels,
                     .probability = g_new0(double, density->levels)};
    double second = -INFINITY;
    for (size_t level = 0; level < density->levels; level++) {
        const double weight = ln_weight(&self, 0, level);
        second = fmax(second, fmin(weight, self.highest));
        self.mode = weight > self.highest ? level : self.mode;
        self.highest = fmax(self.highest, weight);
    }
    while (ln_weight(&self, 0, self.first) < second - NEGLIGIBLE)
        self.first++;
    while (ln_weight(&self, 0, self.end - 1) < second - NEGLIGIBLE)
        self.end--;
    return self;
}

/* Returns ln Z. */
static double weigh(const ensemble *self, size_t sample)
{
    double sum = 0;
    for (size_t level = self->first; level < self->end; level++)
        sum += self->probability[level] = exp(ln_weight(self, sample, level) - self->highest);
    for (size_t level = self->first; level < self->end; level++)
        self->probability[level] /= sum;
    return self->highest + log(sum);
}

/* Sums start from the most probable level, or else they would cancel at low temperature. */
static double above_mode(const ensemble *self, size_t level)
{
    return self->density->energies[level] - self->density->energies[self->mode];
}

static void observe_order(const ensemble *self, size_t sample, double *values)
{
    double mean[MB_LEVEL_COLUMNS] = {0}, with_energy[MB_LEVEL_COLUMNS] = {0};
    double weight = 0, energy = 0;
    for (size_t level = self->first; level < self->end; level++) {
        const double *own = cell(self->density, sample, level);
        const double p = own[MB_LEVEL_SAMPLES] > 0 ? self->probability[level] : 0;
        weight += p;
        energy += p * above_mode(self, level);
        for (size_t i = MB_LEVEL_ABS_M; p > 0 && i < MB_LEVEL_COLUMNS; i++) {
            mean[i] += p * own[i];
            with_energy[i] += p * own[i] * above_mode(self, level);
        }
    }
    double ln_slope[MB_LEVEL_COLUMNS] = {0};
    for (size_t i = MB_LEVEL_ABS_M; i < MB_LEVEL_COLUMNS; i++) {
        ln_slope[i] = energy / weight - with_energy[i] / mean[i];
        mean[i] /= weight;
    }
    const double m = mean[MB_LEVEL_ABS_M], m2 = mean[MB_LEVEL_M2];
    const double kurtosis = mean[MB_LEVEL_M4] / (m2 * m2);
    values[MB_OBS_ABS_M] = m;
    values[MB_OBS_SUSCEPTIBILITY] = self->beta * self->density->sites * fmax(m2 - m * m, 0);
    values[MB_OBS_BINDER] = 1 - kurtosis / 3;
    values[MB_OBS_BINDER_DERIVATIVE] =
        kurtosis / 3 * (2 * ln_slope[MB_LEVEL_M2] - ln_slope[MB_LEVEL_M4]);
    values[MB_OBS_LN_M_DERIVATIVE] = ln_slope[MB_LEVEL_ABS_M];
}

/* The first `count` observables. Returns the standard deviation of the energy. */
static double observe(const ensemble *self, size_t sample, size_t count, double *values)
{
    weigh(self, sample);
    double mean = 0, variance = 0;
    for (size_t level = self->first; level < self->end; level++)
        mean += self->probability[level] * above_mode(self, level);
    for (size_t level = self->first; level < self->end; level++)
        variance += self->probability[level] * pow(above_mode(self, level) - mean, 2);
    const double sites = self->density->sites;
    values[MB_OBS_ENERGY] = (self->density->energies[self->mode] + mean) / sites;
    values[MB_OBS_SPECIFIC_HEAT] = self->beta * self->beta * variance / sites;
    if (count > MB_OBS_ABS_M)
        observe_order(self, sample, values);
    return sqrt(variance);
}

/* What a level adds to the squared relative error of a variance, if it has one measurement. For a
 * Gaussian at its own temperature, these add up to 1 / measurements. */
static double noise_of(const ensemble *self, size_t level, double mean, double spread)
{
    const double z = (self->density->energies[level] - mean) / spread;
    return pow(self->probability[level] * (1 + z * z) / self->density->independent[level], 2) / 6;
}

/* The jackknife knows nothing of energies that were never seen. They matter as soon as much of the
 * noise comes from the last few measurements at either end. */
static bool histograms_support(const ensemble *self, double mean, double spread)
{
    const mb_sampled_density *density = self->density;
    double noise = 0;
    for (size_t level = self->first; level < self->end; level++)
        noise += density->independent[level] * noise_of(self, level, mean, spread);
    for (int side = 0; side < 2; side++) {
        double left = OUTERMOST, outermost = 0;
        for (size_t i = 0; i < density->levels && left > 0; i++) {
            const size_t level = side ? density->levels - 1 - i : i;
            const double taken = fmin(left, density->independent[level]);
            outermost += taken * noise_of(self, level, mean, spread);
            left -= taken;
        }
        if (outermost > OUTERMOST_SHARE * noise)
            return false;
    }
    return FEWEST_MEASUREMENTS * noise <= 1;
}

static bool order_is_sampled(const ensemble *self)
{
    double others = 0, missing = 0, inverse_count = 0;
    for (size_t level = self->first; level < self->end; level++) {
        const double count = cell(self->density, 0, level)[MB_LEVEL_SAMPLES];
        const double p = self->probability[level];
        others += level == self->mode ? 0 : p;
        missing += count > 0 ? 0 : p;
        inverse_count += count > 0 ? p * p / count : 0;
    }
    return missing <= MOST_UNSAMPLED * others && FEWEST_ORDER_SAMPLES * inverse_count <= 1;
}

/* How many of the observables the data gives, once the whole of it has been weighed. */
static size_t supported(const ensemble *self, double mean, double spread)
{
    const mb_sampled_density *density = self->density;
    if (self->beta < density->first_beta || self->beta > density->last_beta ||
        (density->independent && !histograms_support(self, mean, spread)))
        return 0;
    return density->columns > 1 && order_is_sampled(self) ? MB_OBSERVABLES : MB_OBS_ABS_M;
}

mb_reweighted mb_reweighted_at(const mb_sampled_density *density, double beta)
{
    g_auto(ensemble) self = ensemble_at(density, beta);
    double values[MB_OBSERVABLES] = {0};
    mb_reweighted found = {beta, .spread = observe(&self, 0, MB_OBS_ABS_M, values)};
    const size_t count = supported(&self, density->sites * values[MB_OBS_ENERGY], found.spread);
    if (count > MB_OBS_ABS_M)
        observe_order(&self, 0, values);
    for (size_t i = 0; i < MB_OBSERVABLES; i++)
        found.of[i].value = i < count ? values[i] : NAN;
    for (size_t k = 0; count && k < density->groups; k++) {
        observe(&self, k + 1, count, values);
        for (size_t i = 0; i < count; i++)
            found.of[i].shift[k] = sqrt(density->factors[k]) * (values[i] - found.of[i].value);
    }
    return found;
}

mb_propagated *mb_ln_distribution(const mb_sampled_density *density, double beta)
{
    g_auto(ensemble) self = ensemble_at(density, beta);
    mb_propagated *ln_p = g_new0(mb_propagated, density->levels);
    for (size_t sample = 0; sample <= density->groups; sample++) {
        const double ln_z = weigh(&self, sample);
        for (size_t level = 0; level < density->levels; level++) {
            const double value = ln_weight(&self, sample, level) - ln_z -
                                 (density->widths ? log(density->widths[level]) : 0);
            if (sample == 0)
                ln_p[level].value = value;
            else
                ln_p[level].shift[sample - 1] =
                    sqrt(density->factors[sample - 1]) * (value - ln_p[level].value);
        }
    }
    return ln_p;
}
