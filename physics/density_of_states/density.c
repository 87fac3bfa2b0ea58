/* The tables of thermodynamics and of P(E), with jackknife errors. */
#include "physics/density_of_states/density.h"

#include "physics/density_of_states/coexistence.h"
#include "physics/density_of_states/reweight.h"

#include <math.h>

#define THERMO_COLUMNS                                                                        \
  "beta,energy,energy_error,specific_heat,specific_heat_error,free_energy,free_energy_error," \
  "entropy,entropy_error"
#define ORDER_COLUMNS                                                           \
  ",abs_m,abs_m_error,susceptibility,susceptibility_error,binder,binder_error," \
  "susceptibility_hot,susceptibility_hot_error"

enum {
    ENERGY,
    SPECIFIC_HEAT,
    FREE_ENERGY,
    ENTROPY,
    ORDER,
    SUSCEPTIBILITY,
    BINDER,
    SUSCEPTIBILITY_HOT,
    QUANTITIES
};

enum { FEWEST_SAMPLES = 25 }; /* of the order parameter, weighted by P(E) */

/* No error is below what rounding or underflow can do to a value. */
static const double rounding = 1e-13;
static const double underflow = 1e-290;

typedef struct {
    const mb_density *density;
    const double *betas;
    size_t count;
} beta_list;

static double *moments_without(const mb_density *density, size_t omitted)
{
    size_t cells = density->spectrum->bins * MB_MOMENTS;
    double *sums = g_new0(double, cells);
    for (size_t group = 0; group < mb_group_count(density->groups); group++)
        for (size_t cell = 0; group != omitted && cell < cells; cell++)
            sums[cell] += density->moments[group * cells + cell];
    return sums;
}

/* Whether the bins that matter have samples. At low temperature one bin has nearly all the weight
 * and the others all the fluctuations, so the missing weight is compared with that of the
 * others. */
static bool order_is_sampled(const mb_spectrum *spectrum, const double *moments,
                             const double *probability)
{
    size_t mode = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        mode = probability[bin] > probability[mode] ? bin : mode;
    double others = 0;
    double missing = 0;
    double inverse_count = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        double count = moments[bin * MB_MOMENTS];
        others += bin == mode ? 0 : probability[bin];
        missing += count > 0 ? 0 : probability[bin];
        inverse_count += count > 0 ? probability[bin] * probability[bin] / count : 0;
    }
    return missing <= 1e-3 * others && FEWEST_SAMPLES * inverse_count <= 1;
}

/* Each bin's own mean is weighted by P(E). The variance is summed within and between the bins,
 * because ⟨m²⟩ − ⟨|m|⟩² cancels at low temperature. */
static void reweight_order(const mb_spectrum *spectrum, const double *moments,
                           const double *probability, double beta, double *values)
{
    double means[MB_MOMENTS] = {0};
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        const double *sums = moments + bin * MB_MOMENTS;
        for (size_t i = 0; probability[bin] > 0 && sums[0] > 0 && i < MB_MOMENTS; i++)
            means[i] += probability[bin] * (sums[i] / sums[0]);
    }
    const double m = means[1] / means[0];
    const double m2 = means[2] / means[0];
    double variance = 0;
    for (size_t bin = 0; bin < spectrum->bins; bin++) {
        const double *sums = moments + bin * MB_MOMENTS;
        if (probability[bin] == 0 || sums[0] == 0)
            continue;
        double own = sums[1] / sums[0];
        double within = sums[2] / sums[0] - own * own;
        if (within < 1e-9 * own * own) /* all samples are equal, and their sums are rounded */
            within = 0;
        variance += probability[bin] * (within + (own - m) * (own - m));
    }
    values[ORDER] = m;
    values[SUSCEPTIBILITY] = beta * (double)spectrum->sites * variance / means[0];
    values[BINDER] = 1 - means[3] / means[0] / (3 * m2 * m2);
    values[SUSCEPTIBILITY_HOT] = beta * (double)spectrum->sites * m2;
}

static void estimate_thermodynamics(const void *data, size_t omitted, double *values)
{
    const beta_list *wanted = data;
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
        values[ORDER] = values[SUSCEPTIBILITY] = values[BINDER] = values[SUSCEPTIBILITY_HOT] = NAN;
        if (moments)
            reweight_order(spectrum, moments, probability, wanted->betas[i], values);
    }
}

static void estimate_distribution(const void *data, size_t omitted, double *probability)
{
    const beta_list *wanted = data;
    const mb_spectrum *spectrum = wanted->density->spectrum;
    g_autofree double *ln_g = g_new(double, spectrum->bins);
    wanted->density->ln_g(wanted->density->data, omitted, ln_g);
    mb_ln_z(spectrum, ln_g, wanted->betas[0], probability);
}

void mb_density_add_distribution(const mb_density *density, double beta, mb_findings *findings)
{
    const mb_spectrum *spectrum = density->spectrum;
    mb_result_table *series = (mb_result_table *)mb_findings_find(findings, "distributions");
    if (!series)
        series = mb_findings_add_table(findings, "distributions", "beta,E,probability,error");
    g_autofree double *probability = g_new(double, spectrum->bins);
    g_autofree double *errors = g_new(double, spectrum->bins);
    mb_jackknife(density->groups, estimate_distribution, &(beta_list){density, &beta, 1},
                 spectrum->bins, probability, errors);
    for (size_t bin = 0; bin < spectrum->bins; bin++)
        if (probability[bin] > 1e-12)
            mb_result_table_add(series, (double[]){beta, mb_energy(spectrum, bin), probability[bin],
                                                   fmax(errors[bin], rounding * probability[bin])});
}

static void add_distributions_around(const mb_density *density, const double *ln_g, double peak,
                                     mb_findings *findings)
{
    for (int side = -1; side <= 1; side++) {
        double beta = peak * (1 + 0.15 * side);
        if (mb_density_fits_window(density, ln_g, beta) && (side == 0 || peak > 0))
            mb_density_add_distribution(density, beta, findings);
    }
}

/* How many of the quantities the data can give at this β. `moments` are those of all groups. */
static size_t known_quantities(const mb_density *density, const double *ln_g, const double *moments,
                               double beta)
{
    if (!ln_g || !mb_density_fits_window(density, ln_g, beta))
        return 0;
    if (!moments)
        return QUANTITIES;
    g_autofree double *probability = g_new(double, density->spectrum->bins);
    mb_ln_z(density->spectrum, ln_g, beta, probability);
    return order_is_sampled(density->spectrum, moments, probability) ? QUANTITIES : ORDER;
}

static double *all_moments(const mb_density *density)
{
    return density->moments ? moments_without(density, mb_group_count(density->groups)) : NULL;
}

bool mb_density_lacks_samples(const mb_density *density)
{
    g_autofree double *moments = all_moments(density);
    if (!moments)
        return false;
    g_autofree double *ln_g = mb_density_ln_g(density);
    g_autoptr(GArray) betas = mb_density_betas(density, ln_g);
    for (guint i = 0; i < betas->len; i++)
        if (known_quantities(density, ln_g, moments, g_array_index(betas, double, i)) == ORDER)
            return true;
    return false;
}

static void add_row(mb_result_table *thermo, double beta, size_t known, const double *values,
                    const double *errors)
{
    double row[1 + 2 * QUANTITIES] = {beta};
    for (size_t i = 0; i < QUANTITIES; i++) {
        row[1 + 2 * i] = row[2 + 2 * i] = NAN;
        if (i >= known || !isfinite(errors[i]))
            continue;
        /* The entropy is the small difference of ln Z and βE. */
        double size = fabs(values[i]) + (i == ENTROPY ? beta * fabs(values[ENERGY]) : 0);
        row[1 + 2 * i] = values[i];
        row[2 + 2 * i] = fmax(errors[i], fmax(rounding * size, underflow));
    }
    mb_result_table_add_status(thermo, row,
                               known == QUANTITIES ? MB_ROW_OK
                               : known == ORDER    ? "too few samples of the magnetisation"
                                                   : "outside the energy window");
}

static bool some_temperature_fits(const mb_density *density, const double *ln_g)
{
    mb_density automatic = *density;
    automatic.betas.min = automatic.betas.max = NAN;
    g_autoptr(GArray) betas = mb_density_betas(&automatic, ln_g);
    return betas->len > 0;
}

static void report_gaps(const mb_density *density, const double *ln_g, size_t rows, size_t outside,
                        size_t unsampled, mb_findings *findings)
{
    const size_t points = density->betas.points;
    if (rows < points)
        mb_findings_warn(findings,
                         "thermo.csv leaves out %zu of %zu temperatures, at which P(E) reaches "
                         "past the energy window. For those, run a wider window in another folder",
                         points - rows, points);
    if (outside > 0) {
        mb_fail(&findings->failure,
                "%zu temperatures have no values, because P(E) reaches past the energy window",
                outside);
        if (some_temperature_fits(density, ln_g))
            mb_error_add_remedy(&findings->failure,
                                "Set simulation.beta_min and beta_max to auto and %s, or run a "
                                "wider window in another folder",
                                mb_phrase->resume);
        else
            mb_error_add_remedy(
                &findings->failure,
                "It does at every temperature, so run a wider window in another folder");
    }
    if (unsampled > 0)
        mb_fail(&findings->failure,
                "at %zu temperatures the magnetisation has too few samples, and is left "
                "empty" MB_REMEDY "Raise simulation.production, and %s",
                unsampled, mb_phrase->resume);
}

void mb_density_add_thermodynamics(const mb_density *density, mb_findings *findings)
{
    g_autofree double *ln_g = density->ln_g ? mb_density_ln_g(density) : NULL;
    g_autofree double *moments = all_moments(density);
    g_autoptr(GArray) betas = mb_density_betas(density, ln_g);
    const beta_list wanted = {density, (const double *)betas->data, betas->len};
    g_autofree double *values = g_new0(double, wanted.count *QUANTITIES);
    g_autofree double *errors = g_new0(double, wanted.count *QUANTITIES);
    if (ln_g)
        mb_jackknife(density->groups, estimate_thermodynamics, &wanted, wanted.count * QUANTITIES,
                     values, errors);

    mb_result_table *thermo = mb_findings_add_table(
        findings, "thermo", density->moments ? THERMO_COLUMNS ORDER_COLUMNS : THERMO_COLUMNS);
    double peak = NAN;
    double highest = -INFINITY;
    size_t outside = 0;
    size_t unsampled = 0;
    for (size_t i = 0; i < wanted.count; i++) {
        size_t known = known_quantities(density, ln_g, moments, wanted.betas[i]);
        add_row(thermo, wanted.betas[i], known, values + i * QUANTITIES, errors + i * QUANTITIES);
        outside += known == 0;
        unsampled += known == ORDER;
        if (known > 0 && values[i * QUANTITIES + SPECIFIC_HEAT] > highest) {
            highest = values[i * QUANTITIES + SPECIFIC_HEAT];
            peak = wanted.betas[i];
        }
    }
    mb_density_note_model(density, findings);
    if (!ln_g)
        return;
    mb_density_add_samples(density, findings);
    report_gaps(density, ln_g, wanted.count, outside, unsampled, findings);
    bool coexist = density->transition.ordered_phases && mb_add_coexistence(density, findings);
    if (!coexist && !isnan(peak))
        add_distributions_around(density, ln_g, peak, findings);
}

bool mb_density_check_target(double target_error, size_t groups, const char *what, mb_error *error)
{
    enum { FEWEST = 4 }; /* fewer widen the errors so much that a run would hardly end */
    return !(target_error > 0) || groups >= FEWEST ||
           mb_refuse(error,
                     "simulation.target_error" MB_CAUSE "the errors from %zu %s are too uncertain "
                     "to meet a target" MB_REMEDY
                     "Use 10 or more of them, or set the target to none",
                     groups, what);
}

void mb_density_note_widening(size_t groups, const char *what, const char *remedy,
                              mb_findings *findings)
{
    if (mb_error_widening(groups) > 1)
        mb_findings_warn(findings,
                         "the errors come from only %zu %s, so they are widened by a factor of "
                         "%.3g. For smaller ones, %s, in another folder",
                         groups, what, mb_error_widening(groups), remedy);
}

/* All but the first column. */
static void empty_cells(const mb_result_table *series)
{
    for (guint i = 0; series && i < series->cells->len; i++)
        if (i % g_strv_length(series->columns) != 0)
            g_array_index(series->cells, double, i) = NAN;
}

static void drop_rows(const mb_result_table *series)
{
    if (series)
        g_array_set_size(series->cells, 0);
}

void mb_density_withhold(mb_findings *findings, const char *status)
{
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    empty_cells(thermo);
    for (guint row = 0; row < thermo->statuses->len; row++) {
        g_free(thermo->statuses->pdata[row]);
        thermo->statuses->pdata[row] = g_strdup(status);
    }
    empty_cells(mb_findings_find(findings, "dos"));
    empty_cells(mb_findings_find(findings, "moments"));
    mb_density_drop_samples(findings);
    drop_rows(mb_findings_find(findings, "distributions"));
    drop_rows(mb_findings_find(findings, "coexistence"));
    json_object_del(findings->summary, "coexistence");
}
