/* What the canonical method needs to know of the spin glass. */
#include "kernels/spinglass/ladder.h"
#include "kernels/spinglass/overlap.h"
#include "kernels/spinglass/samples.h"
#include "kernels/spinglass/tempering.h"
#include "physics/methods/canonical/rounding.h"

#include <math.h>
#include <string.h>

enum {
    AUTO_SAMPLES = 512,
    AUTO_COPIES = 32,   /* of the one sample of a file */
    FEWEST_SHARES = 16, /* independent sets of samples, for errors that can be trusted */
};

/* Beyond this β, sweeps alone can stay in one valley while all the method's checks pass. */
static const double FROZEN_BETA = 1.2;

static const mb_setting settings_table[] = {
    {MB_SETTING(mb_glass_settings, beta_min), MB_REAL, "0.5", 0, 100,
     .help = "the hottest of evenly spaced inverse temperatures"},
    {MB_SETTING(mb_glass_settings, beta_max), MB_REAL, "1", 0, 100,
     .help = "the coldest of evenly spaced inverse temperatures"},
    {MB_SETTING(mb_canonical_values, betas), MB_REAL, "", 0, 100, .list = true, .changeable = true,
     .help = "inverse temperatures in any order, in place of evenly spaced ones"},
    {MB_SETTING(mb_glass_settings, bonds), MB_PATH, "",
     .help = "a file of lines `i j J`: every walker runs this one sample"},
    MB_CANONICAL_LENGTHS,
    {0},
};

static bool is_one_sample(const mb_problem *problem, const mb_glass_settings *settings)
{
    return *settings->bonds || problem->walkers == 1;
}

static mb_spin_rule rule_of(const mb_problem *problem, double beta)
{
    const mb_glass *glass = problem->values;
    const unsigned dimensions = glass->lattice.dimensions;
    mb_spin_rule rule = {.beta = beta,
                         .dimensions = dimensions,
                         .states = 2,
                         .bits = glass->bits,
                         .sites = glass->lattice.sites,
                         .bond_energy = 2,
                         .heat_bath = glass->heat_bath,
                         .frustrated = true};
    for (size_t level = 1; level <= dimensions; level++)
        rule.chance[2 * level] = mb_glass_flip_chance(glass, beta, dimensions - (unsigned)level);
    return rule;
}

static bool check_bits(const mb_problem *problem, const mb_glass_settings *settings,
                       const mb_glass_ladder *ladder, mb_error *error)
{
    const mb_glass *glass = problem->values;
    g_autofree mb_spin_rule *rules = g_new(mb_spin_rule, ladder->rungs);
    size_t count = 0;
    for (size_t t = 0; t < ladder->rungs; t++)
        if (!ladder->helpers[t])
            rules[count++] = rule_of(problem, ladder->betas[t]);
    const uint64_t sets = mb_divide_up(problem->walkers, glass->share);
    return mb_rounding_check(rules, count, &settings->canonical, MB_GLASS_REPLICAS * sets,
                             is_one_sample(problem, settings) ? 0 : problem->walkers, error);
}

static bool fix(mb_problem *problem, const void *values, mb_error *error)
{
    const mb_glass *glass = problem->values;
    const mb_glass_settings *settings = values;
    mb_glass_ladder ladder;
    if (!mb_glass_make_ladder(glass, settings, &ladder, error))
        return false;
    if (*settings->bonds && glass->share > 1)
        return mb_refuse(
            error,
            "problem.share" MB_CAUSE "with simulation.bonds all walkers are the same "
            "sample, and shared random numbers would make them the same chain" MB_REMEDY "Use 1");
    const json_int_t helpers = (json_int_t)ladder.helper_count;
    mb_problem_set(problem, &glass->helpers, json_integer(helpers));
    mb_problem_set(problem, &glass->wanted, json_integer((json_int_t)ladder.rungs - helpers));
    mb_problem_set(problem, &glass->bond_seed, json_integer((json_int_t)glass->bond_seed));
    const json_int_t walkers =
        *settings->bonds ? AUTO_COPIES : MAX(AUTO_SAMPLES, FEWEST_SHARES * glass->share);
    if (!problem->walkers)
        mb_problem_set(problem, &problem->walkers, json_integer(walkers));
    return check_bits(problem, settings, &ladder, error);
}

static void drop_unused(const mb_problem *problem, const void *values, json_t *stored_problem,
                        json_t *stored_settings)
{
    const mb_glass *glass = problem->values;
    const mb_glass_settings *settings = values;
    const bool listed = ((const mb_canonical_values *)values)->betas.count > 0;
    if (listed)
        json_object_del(stored_settings, MB_KEY(mb_glass_settings, beta_max));
    if (listed || glass->wanted == 1)
        json_object_del(stored_settings, MB_KEY(mb_glass_settings, beta_min));
    if (*settings->bonds)
        json_object_del(stored_problem, MB_KEY(mb_glass, bond_seed));
}

/* A new state's spins are ordered already, and a ladder starts only once. */
static void start(const mb_canonical_model *model, bool ordered)
{
    if (!ordered)
        mb_glass_randomise(model->problem->values, model->state);
}

static void migrate_shared(const mb_canonical_model *model, G_GNUC_UNUSED double beta)
{
    mb_glass_set_ladder(model->problem->values, model->ladder, model->state);
}

enum { ENERGY, ABS_Q, ENERGY_VARIANCE, Q2, Q4, MOMENTS };

/* The replicas are independent, so half their squared difference estimates one sample's variance
 * without the bias of ⟨e²⟩ − ⟨e⟩². */
static void measure(const mb_canonical_model *model, size_t chain, size_t rung, double *moments)
{
    const mb_glass_reading *readings = mb_data(model->state, MB_GLASS_READINGS_FIELD);
    const mb_glass_reading *reading = &readings[chain * model->rungs + rung];
    const double per_site = 1 / (double)model->sites;
    double gap = 2 * ((double)reading->broken[0] - reading->broken[1]) * per_site;
    double q = 1 - 2 * per_site * reading->different;
    moments[ENERGY] = (reading->broken[0] + reading->broken[1]) * per_site - model->dimensions;
    moments[ABS_Q] = fabs(q);
    moments[ENERGY_VARIANCE] = gap * gap / 2;
    moments[Q2] = q * q;
    moments[Q4] = q * q * q * q;
}

static void derive(const mb_canonical_model *model, double beta, const double *means,
                   double *observables)
{
    observables[0] = means[ENERGY];
    observables[1] = beta * beta * (double)model->sites * means[ENERGY_VARIANCE];
    observables[2] = means[ABS_Q];
    observables[3] = (double)model->sites * means[Q2];
    observables[4] = (3 - means[Q4] / (means[Q2] * means[Q2])) / 2;
}

/* One spin of one replica flips, at the least cost that there is. */
static void excitation(const mb_canonical_model *model, G_GNUC_UNUSED double beta,
                       const double *means, mb_excitation *found)
{
    const double gap = 4 / (double)model->sites;
    const double q = means[ABS_Q];
    const double excited = q - 2 / (double)model->sites;
    *found = (mb_excitation){.change = {[ENERGY] = gap / MB_GLASS_REPLICAS,
                                        [ABS_Q] = excited - q,
                                        [ENERGY_VARIANCE] = gap * gap / 2,
                                        [Q2] = pow(excited, 2) - pow(q, 2),
                                        [Q4] = pow(excited, 4) - pow(q, 4)},
                             .lifetime = 1};
}

enum { TOO_FEW_BITS, TOO_FEW_SETS, NO_HOT_END, BLOCKED, TOO_FEW_TRIPS, REASONS };

static const mb_withholding reasons[REASONS] = {
    [TOO_FEW_BITS] = MB_ROUNDING_WITHHOLDING,
    [TOO_FEW_SETS] = {"too few independent samples for an error",
                      "Set problem.walkers to 16 times problem.share or more, in another folder",
                      false},
    [NO_HOT_END] = {"the ladder has no hot end",
                    "Set problem.helper_temperatures to auto, in another folder", false},
    [BLOCKED] = {"the ladder has a gap that swaps do not cross",
                 "Set problem.helper_temperatures to auto, or else list more temperatures where "
                 "swaps.csv shows the gap, in another folder",
                 false},
    [TOO_FEW_TRIPS] = {"too few round trips of the tempering", NULL, true},
};

static const mb_withholding *reason_to_withhold(const mb_canonical_model *model, double beta,
                                                const double *observables, const double *errors)
{
    const mb_spin_rule rule = rule_of(model->problem, beta);
    if (model->disordered && mb_divide_up(model->chains, model->related) < FEWEST_SHARES)
        return &reasons[TOO_FEW_SETS];
    if (model->ladder[0] > FROZEN_BETA)
        return &reasons[NO_HOT_END];
    if (beta > MB_GLASS_WARM && !mb_glass_has_enough_round_trips(model, false))
        return &reasons[mb_glass_is_blocked(model) ? BLOCKED : TOO_FEW_TRIPS];
    return mb_rounding_bias_too_large(&rule, observables, errors) ? &reasons[TOO_FEW_BITS] : NULL;
}

/* An automatic thermalisation is cheap to extend, so it must contain the round trips itself. */
static const mb_withholding *strict_reason_to_withhold(const mb_canonical_model *model, double beta,
                                                       const double *observables,
                                                       const double *errors)
{
    const mb_withholding *found = reason_to_withhold(model, beta, observables, errors);
    const bool early =
        !found && beta > MB_GLASS_WARM && !mb_glass_has_enough_round_trips(model, true);
    return early ? &reasons[TOO_FEW_TRIPS] : found;
}

static double rounding_factor(const mb_problem *problem, double beta, const double *observables,
                              const double *errors)
{
    const mb_spin_rule rule = rule_of(problem, beta);
    return mb_rounding_merged_factor(&rule, observables, errors);
}

static double error_factor(const mb_canonical_model *model, double beta, const double *observables,
                           const double *errors)
{
    const mb_spin_rule rule = rule_of(model->problem, beta);
    return mb_rounding_error_factor(&rule, observables, errors);
}

/* Each column is linear in the moments, so that its mean over the samples is the disorder average.
 */
static void report_samples(const mb_canonical_model *model, mb_findings *findings)
{
    g_autoptr(GArray) passed = mb_canonical_passed_rows(model);
    if (passed->len == 0)
        return;
    mb_result_table *table =
        mb_findings_add_table(findings, "samples", "beta,sample,energy,specific_heat,abs_q,q2,q4");
    for (guint i = 0; i < passed->len; i++) {
        const mb_passed_row row = g_array_index(passed, mb_passed_row, i);
        for (size_t chain = 0; chain < model->chains; chain++) {
            double means[MB_MAX_MOMENTS], observables[MB_MAX_MOMENTS];
            mb_canonical_chain_means(model, row.index, chain, means);
            derive(model, row.beta, means, observables);
            mb_result_table_add(table,
                                (double[]){row.beta, (double)chain, means[ENERGY], observables[1],
                                           means[ABS_Q], means[Q2], means[Q4]});
        }
    }
}

static void conclude(const mb_canonical_model *model, mb_findings *findings)
{
    mb_glass_report_tempering(model, findings);
    mb_glass_report_overlaps(model, findings);
    report_samples(model, findings);
    mb_glass_report_lowest(model, findings);
    if (!model->disordered)
        json_object_set_new(findings->summary, "errors_from",
                            json_sprintf("%s of one sample, so they leave out the disorder",
                                         mb_text(findings->summary, "errors_from")));
}

static void *create(const mb_problem *problem, const void *values, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    const mb_glass *glass = problem->values;
    const mb_glass_settings *settings = values;
    const bool one_sample = is_one_sample(problem, settings);
    const bool strict = settings->canonical.thermalisation == MB_AUTOMATIC;
    mb_glass_ladder ladder;
    if (!mb_glass_make_ladder(glass, settings, &ladder, error))
        return NULL;
    if (!mb_glass_check(problem, NULL, error)) {
        mb_error_in_section(error, "problem");
        return NULL;
    }
    mb_glass_first_state(glass, ladder.betas, checkpoint->state);
    const mb_canonical_model model = {
        .problem = problem,
        .state = checkpoint->state,
        .data = mb_checkpoint_list(checkpoint, "overlaps", sizeof(uint64_t)),
        .measure_every = glass->measure_every,
        .dimensions = glass->lattice.dimensions,
        .sites = glass->lattice.sites,
        .chains = checkpoint->state->walkers,
        .related = glass->share,
        .disordered = !one_sample,
        .ok_status = one_sample ? "one sample: errors are thermal only" : NULL,
        .ladder = ladder.betas,
        .rungs = ladder.rungs,
        .helper_rungs = ladder.helpers,
        .moments = MOMENTS,
        .observables = "energy,specific_heat,abs_q,glass_susceptibility,glass_binder",
        .start = start,
        .migrate_shared = migrate_shared,
        .measure = measure,
        .measured = mb_glass_count_overlaps,
        .derive = derive,
        .excitation = excitation,
        .reasons = reasons,
        .reason_count = REASONS,
        .reason_to_withhold = strict ? strict_reason_to_withhold : reason_to_withhold,
        .error_factor = error_factor,
        .conclude = conclude,
    };
    return mb_canonical_new(&model, &settings->canonical, checkpoint, error);
}

static bool read_bonds(void *method, const char *text, mb_error *error)
{
    const mb_canonical_model *model = mb_canonical_model_of(method);
    return mb_glass_read_bonds(model->problem->values, text, model->state, error);
}

static const char *const ladder_settings[] = {
    "problem.temperatures", "problem.helper_temperatures", "simulation.betas",
    "simulation.beta_min",  "simulation.beta_max",         NULL,
};

static void inherit(void *method, const void *earlier)
{
    static const size_t kept[] = {MB_GLASS_BONDS_FIELD, MB_GLASS_LOWEST_FIELD,
                                  MB_GLASS_LOWEST_SPINS_FIELD};
    const mb_canonical_model *model = mb_canonical_model_of(method);
    const mb_canonical_model *shorter = mb_canonical_model_of(earlier);
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        const mb_field *from = &shorter->state->fields[kept[i]];
        memcpy(mb_data(model->state, kept[i]), from->data, from->count * from->size);
    }
    mb_glass_inherit_overlaps(model, shorter);
    mb_canonical_inherit(method, earlier);
}

static const mb_method tempering = {
    MB_CANONICAL_MEMBERS, .start_setting = "bonds",   .start_from = read_bonds,
    .inherit = inherit,   .drop_unused = drop_unused,
};

static mb_transition_kind transition_of(const mb_problem *problem)
{
    const mb_glass *glass = problem->values;
    return glass->lattice.dimensions > 2 ? MB_CONTINUOUS : MB_NO_TRANSITION;
}

const mb_simulation mb_glass_simulation = {
    .method = &tempering,
    .settings = settings_table,
    .settings_size = sizeof(mb_glass_settings),
    .transition_of = transition_of,
    .snapshots = &mb_glass_snapshots,
    .fix = fix,
    .create = create,
    .rounding_factor = rounding_factor,
    .shaping_settings = ladder_settings,
};
