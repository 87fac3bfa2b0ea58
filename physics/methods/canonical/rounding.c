#include "physics/methods/canonical/rounding.h"

#include "physics/lattice/thresholds.h"

#include <math.h>

enum {
    MOST_BITS = 32,
    SURE_SIGMAS = 3,               /* of a predicted bias */
    AUTOMATIC_MEASUREMENTS = 1024, /* at least */
};

/* Of the bonds in a ground state of the ±J glass: 0.85 in two dimensions, and 0.80 in three. */
static const double FRUSTRATED_ORDER = 0.8;

/* The share of the proposals that break `rise` more bonds than they mend, if each bond is satisfied
 * on its own with this probability. */
static double share_of(const mb_spin_rule *rule, double satisfied, unsigned bonds, int rise)
{
    if (bonds == 0)
        return rise == 0;
    const double mended = (1 - satisfied) / (rule->states - 1);
    return satisfied * share_of(rule, satisfied, bonds - 1, rise - 1) +
           mended * share_of(rule, satisfied, bonds - 1, rise + 1) +
           (1 - satisfied - mended) * share_of(rule, satisfied, bonds - 1, rise);
}

typedef struct {
    double net, gross; /* shifts of β, with the errors of the probabilities signed and not */
    double response;   /* Σ f p ΔE² */
    double cost;       /* the mean ΔE of its terms */
} shift;

static shift shift_of(const mb_spin_rule *rule, double satisfied)
{
    const unsigned bonds = 2 * rule->dimensions;
    shift sums = {0};
    for (unsigned rise = 1; rise <= bonds; rise++) {
        const double share = share_of(rule, satisfied, bonds, (int)rise);
        const double cost = rise * rule->bond_energy;
        const double p = rule->chance[rise];
        const double excess = ldexp(mb_threshold(p, rule->bits), -(int)rule->bits) - p;
        const double power = share * cost * excess / (rule->heat_bath ? 1 - p : 1);
        sums.net += power;
        sums.gross += fabs(power);
        sums.response += share * p * cost * cost;
        sums.cost += share * p * cost * cost * cost;
    }
    if (!(sums.response > 0))
        return (shift){0};
    return (shift){fabs(sums.net) / sums.response, sums.gross / sums.response, sums.response,
                   sums.cost / sums.response};
}

/* The bias, in units of the errors. A shift of β moves an average by its covariance with the
 * energy, so for its spread none moves farther than the energy. The specific heat stands in where
 * errors are mostly the disorder's. */
static double bias_of(const mb_spin_rule *rule, const double *observables, const double *errors)
{
    const double satisfied = 1 - (1 + observables[0] / rule->dimensions) / rule->bond_energy;
    const shift moved = shift_of(rule, CLAMP(satisfied, 0, 1));
    /* Var(E) / N. A run misses excitations whose probability was rounded to 0, and those of an
     * ordered lattice last until its state is proposed. Trapped walkers show far too much. */
    const double lifetime = 1 + (rule->states - 2) * pow(satisfied, 2 * rule->dimensions);
    const double variance =
        fmin(fmax(observables[1] / (rule->beta * rule->beta), moved.response * lifetime),
             moved.response * (double)rule->sites * rule->states);
    const double energy = moved.gross * variance;
    const double heat = energy * moved.cost * rule->beta * rule->beta;
    return fmax(errors[0] > 0 ? energy / errors[0] : 0, errors[1] > 0 ? heat / errors[1] : 0);
}

bool mb_rounding_bias_too_large(const mb_spin_rule *rule, const double *observables,
                                const double *errors)
{
    return rule->bits < MOST_BITS && bias_of(rule, observables, errors) > 1;
}

double mb_rounding_error_factor(const mb_spin_rule *rule, const double *observables,
                                const double *errors)
{
    return rule->bits < MOST_BITS ? 1 : hypot(1, bias_of(rule, observables, errors));
}

double mb_rounding_merged_factor(const mb_spin_rule *rule, const double *observables,
                                 const double *errors)
{
    return mb_rounding_bias_too_large(rule, observables, errors)
               ? NAN
               : mb_rounding_error_factor(rule, observables, errors);
}

/* The least and the most bias, in errors, that `site_samples` measurements of each site can be
 * expected to show. Its bonds are satisfied at least as often as a chain's are, and at most as a
 * ground state's. Slow relaxation raises bias and error alike, so only the count matters. */
static void predict_bias(const mb_spin_rule *rule, double site_samples, uint64_t samples,
                         double *least, double *most)
{
    const double cold = rule->frustrated ? FRUSTRATED_ORDER : 1;
    const double hot = 1 / (1 + (rule->states - 1) * exp(-rule->beta * rule->bond_energy));
    *least = INFINITY;
    *most = 0;
    for (int ordered = 0; ordered < 2; ordered++) {
        const shift moved = shift_of(rule, ordered ? cold : fmin(hot, cold));
        double precision = sqrt(moved.response * site_samples * (double)rule->sites); /* of β */
        if (samples > 0)
            precision = fmin(precision, moved.cost * sqrt((double)samples));
        *least = fmin(*least, moved.net * precision);
        *most = fmax(*most, moved.gross * precision);
    }
}

bool mb_rounding_check(const mb_spin_rule *rules, size_t count, const mb_canonical_values *settings,
                       uint64_t lattices, uint64_t samples, mb_error *error)
{
    const double measurements = settings->measurements == MB_AUTOMATIC
                                    ? AUTOMATIC_MEASUREMENTS
                                    : (double)settings->measurements;
    g_autoptr(GString) biased = g_string_new(NULL);
    g_autoptr(GString) maybe_biased = g_string_new(NULL);
    for (size_t i = 0; i < count && rules[i].bits < MOST_BITS; i++) {
        double least = 0;
        double most = 0;
        predict_bias(&rules[i], measurements * (double)lattices, samples, &least, &most);
        GString *list = least > SURE_SIGMAS ? biased : maybe_biased;
        if (least > SURE_SIGMAS || most > 1)
            g_string_append_printf(list, "%s%g", list->len ? ", " : "", rules[i].beta);
    }
    return biased->len == 0 ||
           mb_refuse(error,
                     "problem.bits" MB_CAUSE "%u are too few for this precision" MB_REMEDY
                     "Use %d. Rounding would move the results by more than their errors at beta = "
                     "%s%s%s",
                     rules->bits, MOST_BITS, biased->str,
                     maybe_biased->len ? ", and perhaps at " : "", maybe_biased->str);
}
