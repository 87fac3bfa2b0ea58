/* Two peaks of equal height are the ends of a chord that lies above ln g: an edge of its concave
 * hull. The widest edge is the transition's; the gaps and steps of ln g near the ground state make
 * short ones, however deep. Nothing is smoothed, because a peak may be a single level. */
#include "physics/density_of_states/coexistence.h"
#include "physics/density_of_states/reweight.h"

#include <math.h>

enum {
    BETA_EQUAL_WEIGHT,
    ORDERED_ENERGY,
    DISORDERED_ENERGY,
    LATENT_HEAT,
    BETA_EQUAL_HEIGHT,
    ORDERED_PEAK,
    DISORDERED_PEAK,
    INTERFACE_TENSION,
    QUANTITIES
};

static const char *const names[QUANTITIES] = {
    "beta_equal_weight", "ordered_energy", "disordered_energy", "latent_heat",
    "beta_equal_height", "ordered_peak",   "disordered_peak",   "interface_tension"};

enum { NEWTON_STEPS = 20, SIGMA_LIMIT = 3 };

enum { ORDERED, DISORDERED, PHASES };

/* The bins are chosen once, from all groups, because the jackknife needs estimates that do not
 * jump. The error of that choice is estimated separately. */
typedef struct {
    const mb_density *density;
    size_t peak[PHASES], valley;
    double cut; /* the energy that separates the phases */
} landscape;

static double slope_of(const double *ln_g, size_t low, size_t high)
{
    return (ln_g[high] - ln_g[low]) / (double)(high - low);
}

/* How far ln P(E) lies below its peaks, where those have equal height. */
static double depth_at(const landscape *self, const double *ln_g, size_t bin)
{
    const size_t low = self->peak[ORDERED];
    return ln_g[low] + slope_of(ln_g, low, self->peak[DISORDERED]) * ((double)bin - (double)low) -
           ln_g[bin];
}

/* Returns whether there are two peaks that no single move joins. */
static bool find_peaks(landscape *self, const double *ln_g)
{
    const mb_spectrum *spectrum = self->density->spectrum;
    g_autofree size_t *hull = g_new(size_t, spectrum->bins);
    size_t count = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        if (!spectrum->open[bin])
            continue;
        while (count >= 2 && slope_of(ln_g, hull[count - 2], hull[count - 1]) <=
                                 slope_of(ln_g, hull[count - 1], bin))
            count--;
        hull[count++] = bin;
    }
    for (size_t i = 1; i < count; i++) {
        if (hull[i] - hull[i - 1] >= self->peak[DISORDERED] - self->peak[ORDERED]) {
            self->peak[ORDERED] = hull[i - 1];
            self->peak[DISORDERED] = hull[i];
        }
    }
    return self->peak[DISORDERED] - self->peak[ORDERED] > spectrum->reach;
}

/* The lowest level that a walker must come down to on its way between the peaks. The sparse levels
 * near the ground state lie lower, but one move passes over them. */
static void find_valley(landscape *self, const double *ln_g)
{
    const mb_spectrum *spectrum = self->density->spectrum;
    const size_t start = self->peak[ORDERED];
    self->valley = start;
    for (size_t first = start + 1; first + spectrum->reach <= self->peak[DISORDERED]; first++) {
        size_t highest = start;
        for (size_t bin = first; bin < first + spectrum->reach; bin++)
            if (spectrum->open[bin] &&
                (highest == start || depth_at(self, ln_g, bin) < depth_at(self, ln_g, highest)))
                highest = bin;
        if (depth_at(self, ln_g, highest) > depth_at(self, ln_g, self->valley))
            self->valley = highest;
    }
}

static void estimate_depths(const void *data, size_t omitted, double *depths)
{
    const landscape *self = data;
    const mb_density *density = self->density;
    g_autofree double *ln_g = g_new(double, density->spectrum->bins);
    density->ln_g(density->data, omitted, ln_g);
    for (size_t bin = 0; bin < density->spectrum->bins; bin++)
        depths[bin] = density->spectrum->open[bin] ? depth_at(self, ln_g, bin) : NAN;
}

/* Any bin on a phase's side of the valley may be its true peak, as far as the error of its depth
 * allows. Gives the mean and the standard deviation of those energies, weighted by that chance. */
static void locate_peaks(const landscape *self, double *energies, double *peak_errors)
{
    const mb_spectrum *spectrum = self->density->spectrum;
    g_autofree double *depths = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    mb_jackknife(self->density->groups, estimate_depths, self, spectrum->bins, depths, errors);
    double sums[PHASES][3] = {{1}, {1}};
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        const int phase = bin > self->valley;
        if (bin == self->peak[phase] || !(errors[bin] > 0))
            continue;
        double chance = erfc(depths[bin] / errors[bin] / G_SQRT2);
        double offset = mb_energy(spectrum, bin) - mb_energy(spectrum, self->peak[phase]);
        sums[phase][0] += chance;
        sums[phase][1] += chance * offset;
        sums[phase][2] += chance * offset * offset;
    }
    for (int phase = 0; phase < PHASES; phase++) {
        double shift = sums[phase][1] / sums[phase][0];
        energies[phase] = mb_energy(spectrum, self->peak[phase]) + shift;
        peak_errors[phase] = sqrt(sums[phase][2] / sums[phase][0] - shift * shift);
    }
}

/* Newton's method for the β at which the energies below `cut` have `ratio` times the weight of
 * those above. The bin of the cut is shared. */
static void weigh_phases(const mb_spectrum *spectrum, const double *ln_g, double cut, double ratio,
                         double *values)
{
    g_autofree double *probability = g_new(double, spectrum->bins);
    double beta = values[BETA_EQUAL_HEIGHT];
    double mean[2] = {0};
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double weight[2] = {0};
        double energy[2] = {0};
        mb_ln_z(spectrum, ln_g, beta, probability);
        for (size_t bin = 0; bin < spectrum->bins; bin++) {
            double above = (mb_energy(spectrum, bin) - cut) / (double)spectrum->spacing + 0.5;
            above = CLAMP(above, 0, 1);
            for (int phase = 0; phase < 2; phase++) {
                double share = (phase ? above : 1 - above) * probability[bin];
                weight[phase] += share;
                energy[phase] += share * mb_energy(spectrum, bin);
            }
        }
        mean[0] = energy[0] / weight[0];
        mean[1] = energy[1] / weight[1];
        beta += log(ratio * weight[1] / weight[0]) / (mean[1] - mean[0]);
    }
    values[BETA_EQUAL_WEIGHT] = beta;
    values[ORDERED_ENERGY] = mean[0] / (double)spectrum->sites;
    values[DISORDERED_ENERGY] = mean[1] / (double)spectrum->sites;
    values[LATENT_HEAT] = values[DISORDERED_ENERGY] - values[ORDERED_ENERGY];
}

/* All but the peaks' energies. */
static void estimate(const void *data, size_t omitted, double *values)
{
    const landscape *self = data;
    const mb_density *density = self->density;
    const mb_spectrum *spectrum = density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    density->ln_g(density->data, omitted, ln_g);
    values[BETA_EQUAL_HEIGHT] =
        slope_of(ln_g, self->peak[ORDERED], self->peak[DISORDERED]) / (double)spectrum->spacing;
    values[ORDERED_PEAK] = values[DISORDERED_PEAK] = 0;
    values[INTERFACE_TENSION] =
        depth_at(self, ln_g, self->valley) / (2 * sqrt((double)spectrum->sites));
    weigh_phases(spectrum, ln_g, self->cut, density->transition.ordered_phases, values);
}

static void measure(landscape *self, double *values, double *errors)
{
    const mb_density *density = self->density;
    double energies[PHASES];
    double peak_errors[PHASES];
    locate_peaks(self, energies, peak_errors);
    self->cut = (energies[ORDERED] + energies[DISORDERED]) / 2;
    mb_jackknife(density->groups, estimate, self, QUANTITIES, values, errors);

    double shifted[QUANTITIES];
    self->cut += hypot(peak_errors[ORDERED], peak_errors[DISORDERED]) / 2;
    estimate(self, mb_group_count(density->groups), shifted);
    for (size_t i = 0; i < QUANTITIES; i++)
        errors[i] = hypot(errors[i], shifted[i] - values[i]);

    /* A bin places a peak only to within its own width. */
    const double resolution = (double)density->spectrum->spacing / sqrt(12);
    const double sites = (double)density->spectrum->sites;
    for (int phase = 0; phase < PHASES; phase++) {
        values[ORDERED_PEAK + phase] = energies[phase] / sites;
        errors[ORDERED_PEAK + phase] = hypot(peak_errors[phase], resolution) / sites;
    }
}

static void add_results(const double *values, const double *errors, mb_findings *findings)
{
    json_t *object = json_object();
    g_autoptr(GString) columns = g_string_new("");
    double row[2 * QUANTITIES];
    for (size_t i = 0; i < QUANTITIES; i++) {
        json_object_set_new(object, names[i],
                            json_pack("{so so}", "value", mb_json_real(values[i]), "error",
                                      mb_json_real(errors[i])));
        g_string_append_printf(columns, "%s%s,%s_error", i ? "," : "", names[i], names[i]);
        row[2 * i] = values[i];
        row[2 * i + 1] = errors[i];
    }
    json_object_set_new(findings->summary, "coexistence", object);
    mb_result_table_add(mb_findings_add_table(findings, "coexistence", columns->str), row);
}

bool mb_add_coexistence(const mb_density *density, mb_findings *findings)
{
    double values[QUANTITIES] = {0};
    double errors[QUANTITIES] = {0};
    g_autofree double *ln_g = mb_density_ln_g(density);
    landscape found = {.density = density};
    if (find_peaks(&found, ln_g)) {
        find_valley(&found, ln_g);
        measure(&found, values, errors);
    }
    if (!(values[INTERFACE_TENSION] > SIGMA_LIMIT * errors[INTERFACE_TENSION]) ||
        !mb_density_fits_window(density, ln_g, density->transition.beta) ||
        !mb_density_fits_window(density, ln_g, values[BETA_EQUAL_HEIGHT]) ||
        !mb_density_fits_window(density, ln_g, values[BETA_EQUAL_WEIGHT])) {
        const bool cut = density->cut_below || density->cut_above;
        mb_findings_warn(findings,
                         "the coexistence of the phases is left out, because P(E) does not show "
                         "two %s%s%s in another folder",
                         cut ? "whole peaks within the energy window. "
                             : "peaks beyond its errors. Raise simulation.production and ",
                         cut ? "" : mb_phrase->resume,
                         cut ? "Run a wider window" : ", or run a larger problem.L");
        return false;
    }
    add_results(values, errors, findings);
    mb_density_add_distribution(density, fmin(values[BETA_EQUAL_HEIGHT], values[BETA_EQUAL_WEIGHT]),
                                findings);
    mb_density_add_distribution(density, fmax(values[BETA_EQUAL_HEIGHT], values[BETA_EQUAL_WEIGHT]),
                                findings);
    return true;
}
