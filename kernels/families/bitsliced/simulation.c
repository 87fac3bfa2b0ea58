/* What the canonical method needs to know of the bit-sliced models. */
#include "kernels/families/bitsliced/workload.h"
#include "physics/methods/canonical/rounding.h"

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_spin_start(model->problem->values, model->state, ordered);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    mb_spin_set_shared(model->problem->values, model->state, beta);
}

static void excitation(const mb_canonical_model *model, double beta, const double *means,
                       mb_excitation *found)
{
    const mb_spin_shape *shape = model->problem->values;
    mb_discrete_excitation(model, beta, means, found);
    found->lifetime = shape->magnet.states - 1; /* until the neighbours' state is proposed */
}

static mb_spin_rule rule_of(const mb_spin_shape *shape, double beta)
{
    const mb_spin_model *model = shape->model;
    const unsigned per_level = model->proposes ? 1 : 2; /* a flip mends what it does not break */
    mb_spin_rule rule = {.beta = beta,
                         .dimensions = model->dimensions,
                         .states = shape->magnet.states,
                         .bits = shape->bits,
                         .sites = shape->magnet.sites,
                         .bond_energy = 1 + shape->magnet.unlike_energy,
                         .heat_bath = shape->heat_bath};
    for (unsigned rise = per_level; rise <= 2 * model->dimensions; rise += per_level)
        rule.chance[rise] = model->probability(shape, beta, rise / per_level);
    return rule;
}

static const mb_withholding too_few_bits = MB_ROUNDING_WITHHOLDING;

static const mb_withholding *reason_to_withhold(const mb_canonical_model *model, double beta,
                                                const double *observables, const double *errors)
{
    const mb_spin_rule rule = rule_of(model->problem->values, beta);
    return mb_rounding_bias_too_large(&rule, observables, errors) ? &too_few_bits : NULL;
}

static double error_factor(const mb_canonical_model *model, double beta, const double *observables,
                           const double *errors)
{
    const mb_spin_rule rule = rule_of(model->problem->values, beta);
    return mb_rounding_error_factor(&rule, observables, errors);
}

static double rounding_factor(const mb_problem *problem, double beta, const double *observables,
                              const double *errors)
{
    const mb_spin_rule rule = rule_of(problem->values, beta);
    return mb_rounding_merged_factor(&rule, observables, errors);
}

static bool check_bits(const mb_problem *problem, const mb_canonical_values *settings,
                       mb_error *error)
{
    const mb_spin_shape *shape = problem->values;
    const mb_reals listed = settings->betas;
    const size_t count = MAX(listed.count, 1);
    g_autofree mb_spin_rule *rules = g_new(mb_spin_rule, count);
    for (size_t i = 0; i < count; i++)
        rules[i] = rule_of(shape, listed.count ? mb_reals_at(listed, i) : shape->magnet.beta);
    return mb_rounding_check(rules, count, settings, problem->walkers, 0, error);
}

static bool fix(mb_problem *problem, const void *settings, mb_error *error)
{
    return mb_discrete_fix(problem, settings, error) && check_bits(problem, settings, error);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    mb_canonical_model model = mb_discrete_model(problem, checkpoint->state);
    model.start = start;
    model.set_beta = set_beta;
    model.migrate_shared = set_beta;
    model.excitation = excitation;
    model.reasons = &too_few_bits;
    model.reason_count = 1;
    model.reason_to_withhold = reason_to_withhold;
    model.error_factor = error_factor;
    set_beta(&model, model.beta);
    return mb_canonical_new(&model, settings, checkpoint, error);
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_spin_shape *shape = problem->values;
    const size_t L = shape->magnet.L;
    uint8_t *site = sites;
    for (size_t row = 0; row < L * shape->sheets; row++) {
        for (size_t x = 0; x < L; x++) {
            const unsigned colour = (x + row % L + row / L) % 2;
            const uint32_t *planes =
                mb_cell_planes(shape, mb_data(state, MB_SPINS), snapshot->walker, colour,
                               row * shape->row_cells + x / 2 / 32);
            *site++ = mb_discrete_site(&shape->magnet, planes, x / 2 % 32);
        }
    }
    snapshot->energy = mb_discrete_energy(problem, state, snapshot->walker);
}

static const mb_snapshot_reader snapshots = {mb_discrete_snapshot_shape, .read = read_snapshot};

const mb_simulation mb_spin_simulation = {
    .method = &mb_canonical_method,
    .settings = mb_canonical_settings,
    .settings_size = sizeof(mb_canonical_values),
    .transition_of = mb_discrete_transition,
    .snapshots = &snapshots,
    .fix = fix,
    .create = create,
    .rounding_factor = rounding_factor,
    .compare = mb_discrete_compare,
};
