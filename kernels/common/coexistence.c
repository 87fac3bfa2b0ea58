/* Two peaks of equal height are the ends of a chord that lies above ln g: an edge of its concave
 * hull. The edge with the deepest valley below it is the transition's. */
#include "kernels/common/coexistence.h"
#include "kernels/common/reweight.h"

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

enum { KERNEL_WIDTHS = 5, NEWTON_STEPS = 20, SIGMA_LIMIT = 3 };

static double side_of(const mb_spectrum *spectrum)
{
    return sqrt((double)spectrum->sites);
}

/* ln P(E) at `beta`, up to a constant, after a Gaussian blur. That evens out the gaps near the
 * ground state, and is narrow beside a peak, whose width also grows as L. */
static void blur(const mb_spectrum *spectrum, const double *ln_g, double beta, double *ln_p)
{
    const double width = fmax(2, side_of(spectrum) / 8);
    const size_t span = (size_t)(KERNEL_WIDTHS * width);
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        ln_p[bin] = -INFINITY;
        for (size_t i = bin - MIN(bin, span); i < MIN(bin + span + 1, spectrum->bins); i++) {
            if (!spectrum->open[i])
                continue;
            double offset = ((double)i - (double)bin) / width;
            double term = ln_g[i] - beta * mb_energy(spectrum, i) - offset * offset / 2;
            ln_p[bin] = fmax(ln_p[bin], term) + log1p(exp(-fabs(ln_p[bin] - term)));
        }
    }
}

typedef struct {
    size_t low, high;
    double slope; /* per bin */
    double depth; /* of the valley below it */
} chord;

static chord chord_of(const double *ln_p, size_t low, size_t high)
{
    return (chord){low, high, (ln_p[high] - ln_p[low]) / (double)(high - low), 0};
}

static chord deepest_chord(const mb_spectrum *spectrum, const double *ln_p)
{
    const size_t last = mb_last_open(spectrum);
    g_assert(last < spectrum->bins);
    g_autofree size_t *hull = g_new(size_t, spectrum->bins);
    size_t count = 0;
    for (size_t bin = mb_first_open(spectrum); bin <= last; bin++) {
        while (count >= 2 && chord_of(ln_p, hull[count - 2], hull[count - 1]).slope <=
                                 chord_of(ln_p, hull[count - 1], bin).slope)
            count--;
        hull[count++] = bin;
    }
    chord deepest = {0};
    for (size_t i = 1; i < count; i++) {
        chord edge = chord_of(ln_p, hull[i - 1], hull[i]);
        for (size_t bin = edge.low + 1; bin < edge.high; bin++)
            edge.depth = fmax(edge.depth,
                              ln_p[edge.low] + edge.slope * (double)(bin - edge.low) - ln_p[bin]);
        deepest = edge.depth > deepest.depth ? edge : deepest;
    }
    return deepest;
}

/* The energy at which a parabola through three bins has the chord's slope. The jackknife needs
 * estimates that do not jump from bin to bin. */
static double peak_near(const mb_spectrum *spectrum, const double *ln_p, size_t bin, double slope)
{
    double shift = 0;
    if (bin > mb_first_open(spectrum) && bin < mb_last_open(spectrum))
        shift = ((ln_p[bin + 1] - ln_p[bin - 1]) / 2 - slope) /
                (2 * ln_p[bin] - ln_p[bin + 1] - ln_p[bin - 1]);
    return mb_energy(spectrum, bin) + shift * (double)spectrum->spacing;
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

static void estimate(const void *data, size_t omitted, double *values)
{
    const mb_density *density = data;
    const mb_spectrum *spectrum = density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    g_autofree double *ln_p = g_new(double, spectrum->bins);
    density->ln_g(density->data, omitted, ln_g);
    blur(spectrum, ln_g, density->transition.beta, ln_p);
    const chord top = deepest_chord(spectrum, ln_p);
    for (size_t i = 0; i < QUANTITIES; i++)
        values[i] = NAN;
    if (!(top.depth > 0))
        return;
    double ordered = peak_near(spectrum, ln_p, top.low, top.slope);
    double disordered = peak_near(spectrum, ln_p, top.high, top.slope);
    values[BETA_EQUAL_HEIGHT] = density->transition.beta + top.slope / (double)spectrum->spacing;
    values[ORDERED_PEAK] = ordered / (double)spectrum->sites;
    values[DISORDERED_PEAK] = disordered / (double)spectrum->sites;
    values[INTERFACE_TENSION] = top.depth / (2 * side_of(spectrum));
    weigh_phases(spectrum, ln_g, (ordered + disordered) / 2, density->transition.ordered_phases,
                 values);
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
    mb_series_add(mb_findings_series(findings, "coexistence", columns->str), row);
}

bool mb_add_coexistence(const mb_density *density, mb_findings *findings)
{
    double values[QUANTITIES];
    double errors[QUANTITIES];
    mb_jackknife(density->groups, estimate, density, QUANTITIES, values, errors);
    if (!(values[INTERFACE_TENSION] > SIGMA_LIMIT * errors[INTERFACE_TENSION]) ||
        !mb_density_fits_window(density, density->transition.beta) ||
        !mb_density_fits_window(density, values[BETA_EQUAL_HEIGHT]) ||
        !mb_density_fits_window(density, values[BETA_EQUAL_WEIGHT])) {
        mb_findings_warn(
            findings,
            "the coexistence of the phases is left out, because P(E) does not show "
            "two %s",
            density->cut_below || density->cut_above
                ? "whole peaks within the energy window. Widen the window"
                : "peaks beyond its errors. Raise simulation.production, or problem.L");
        return false;
    }
    add_results(values, errors, findings);
    mb_density_add_distribution(density, fmin(values[BETA_EQUAL_HEIGHT], values[BETA_EQUAL_WEIGHT]),
                                findings);
    mb_density_add_distribution(density, fmax(values[BETA_EQUAL_HEIGHT], values[BETA_EQUAL_WEIGHT]),
                                findings);
    return true;
}
