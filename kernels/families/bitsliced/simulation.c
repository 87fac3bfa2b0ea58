/* What the canonical method needs to know of the bit-sliced models. */
#include "kernels/families/bitsliced/private.h"
#include "physics/methods/canonical/rounding.h"
#include "physics/statistics/autocorrelation.h"

static mb_spin_shape shape_of(const mb_canonical_model *canonical)
{
    return mb_spin_shape_of(canonical->data, canonical->problem);
}

static void start(const mb_canonical_model *canonical, bool ordered)
{
    const mb_spin_shape shape = shape_of(canonical);
    mb_spin_start(&shape, canonical->state, ordered);
}

static void set_beta(const mb_canonical_model *canonical, double beta)
{
    const mb_spin_shape shape = shape_of(canonical);
    mb_spin_set_beta(&shape, canonical->state, beta);
}

static void measure(const mb_canonical_model *canonical, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    const mb_spin_model *model = canonical->data;
    mb_discrete_moments(canonical, chain, model->unlike_energy, moments);
}

static void excitation(const mb_canonical_model *canonical, double beta, const double *means,
                       mb_excitation *found)
{
    const mb_spin_shape shape = shape_of(canonical);
    mb_discrete_excitation(canonical, beta, means, shape.model->unlike_energy, found);
    found->lifetime = shape.states - 1; /* until the neighbours' state is proposed */
}

static mb_spin_rule rule_of(const mb_spin_shape *shape, double beta)
{
    const mb_spin_model *model = shape->model;
    const unsigned per_level = model->proposes ? 1 : 2; /* a flip mends what it does not break */
    mb_spin_rule rule = {.beta = beta,
                         .dimensions = model->dimensions,
                         .states = shape->states,
                         .bits = shape->bits,
                         .sites = shape->lattice.sites,
                         .bond_energy = 1 + model->unlike_energy,
                         .heat_bath = shape->heat_bath};
    for (unsigned rise = per_level; rise <= 2 * model->dimensions; rise += per_level)
        rule.chance[rise] = model->probability(shape, beta, rise / per_level);
    return rule;
}

static const mb_withholding too_few_bits = MB_ROUNDING_WITHHOLDING;

static const mb_withholding *reason_to_withhold(const mb_canonical_model *canonical, double beta,
                                                const double *observables, const double *errors)
{
    const mb_spin_shape shape = shape_of(canonical);
    const mb_spin_rule rule = rule_of(&shape, beta);
    return mb_rounding_bias_too_large(&rule, observables, errors) ? &too_few_bits : NULL;
}

static double error_factor(const mb_canonical_model *canonical, double beta,
                           const double *observables, const double *errors)
{
    const mb_spin_shape shape = shape_of(canonical);
    const mb_spin_rule rule = rule_of(&shape, beta);
    return mb_rounding_error_factor(&rule, observables, errors);
}

static bool check_bits(const mb_spin_shape *shape, const json_t *problem, const json_t *settings,
                       mb_error *error)
{
    const json_t *listed = json_object_get(settings, "betas");
    const size_t count = MAX(json_array_size(listed), 1);
    g_autofree mb_spin_rule *rules = g_new(mb_spin_rule, count);
    for (size_t i = 0; i < count; i++) {
        const json_t *beta = json_array_get(listed, i);
        rules[i] = rule_of(shape, beta ? json_number_value(beta) : shape->beta);
    }
    return mb_rounding_check(rules, count, settings, (uint64_t)mb_int(problem, "walkers"), 0,
                             error);
}

json_t *mb_spin_problem(const mb_spin_model *model, const json_t *given, const json_t *settings,
                        mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, given);
    json_auto_t *fixed = mb_json_with(given, "beta", json_real(shape.beta));
    json_auto_t *problem = mb_canonical_problem(fixed, settings, shape.lattice.sites, error);
    return problem && check_bits(&shape, problem, settings, error) ? json_incref(problem) : NULL;
}

void *mb_spin_simulate(const mb_spin_model *model, const json_t *problem, const json_t *settings,
                       mb_checkpoint *checkpoint, mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    checkpoint->state = mb_spin_state_new(&shape, problem, error);
    if (!checkpoint->state)
        return NULL;
    mb_canonical_model canonical = mb_discrete_model(problem, checkpoint->state, model->dimensions,
                                                     shape.lattice.sites, model->unlike_energy);
    canonical.data = model;
    canonical.start = start;
    canonical.set_beta = set_beta;
    canonical.migrate_shared = set_beta;
    canonical.measure = measure;
    canonical.excitation = excitation;
    canonical.reasons = &too_few_bits;
    canonical.reason_count = 1;
    canonical.reason_to_withhold = reason_to_withhold;
    canonical.error_factor = error_factor;
    return mb_canonical_new(&canonical, settings, checkpoint, error);
}

bool mb_spin_autocorrelation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                             const json_t *knobs, double seconds, double *value,
                             double *uncertainty, mb_error *error)
{
    return mb_autocorrelation(mb_unlike_bonds, workload, queue, problem, knobs, seconds, value,
                              uncertainty, error);
}
