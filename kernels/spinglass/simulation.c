/* What the canonical method needs to know of the spin glass, and how well the tempering went. */
#include "engine/base/integers.h"
#include "kernels/checkerboard/discrete.h"
#include "kernels/spinglass/model.h"
#include "kernels/spinglass/spinglass.h"

#include <math.h>
#include <stdlib.h>

enum {
    AUTO_SAMPLES = 512,
    AUTO_COPIES = 32,   /* of the one sample of a file */
    FEWEST_SHARES = 16, /* independent sets of samples, for errors that can be trusted */
};

static const double LOWEST_SWAP_RATE = 0.05;

static const mb_setting settings_table[] = {
    {"beta_min", MB_REAL, "0.5", 0, 100,
     .help = "the hottest of evenly spaced inverse temperatures"},
    {"beta_max", MB_REAL, "1", 0, 100, .help = "the coldest"},
    {"betas", MB_REAL, "", 0, 100, .list = true,
     .help = "inverse temperatures in any order, in place of evenly spaced ones"},
    {"bonds", MB_PATH, "", .help = "a file of lines `i j J`: every walker runs this one sample"},
    MB_CANONICAL_LENGTHS,
    {0},
};

static bool bonds_from_file(const json_t *settings)
{
    return *mb_text(settings, "bonds");
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns the number of temperatures, or 0. */
static size_t make_ladder(const json_t *problem, const json_t *settings,
                          double betas[MB_GLASS_MAX_TEMPERATURES], mb_error *error)
{
    const json_t *listed = json_object_get(settings, "betas");
    size_t count = json_array_size(listed);
    if (count > MB_GLASS_MAX_TEMPERATURES)
        return mb_refuse(error, "simulation.betas: the limit is %d temperatures. Use fewer",
                         MB_GLASS_MAX_TEMPERATURES);
    for (size_t t = 0; t < count; t++)
        betas[t] = json_number_value(json_array_get(listed, t));
    qsort(betas, count, sizeof *betas, ascending);
    for (size_t t = 1; t < count; t++)
        if (betas[t] == betas[t - 1])
            return mb_refuse(error, "simulation.betas: %g is listed twice. List it once", betas[t]);
    if (count)
        return count;

    count = (size_t)mb_int(problem, "temperatures");
    double hottest = mb_real(settings, "beta_min");
    double coldest = mb_real(settings, "beta_max");
    if (count > 1 && hottest >= coldest)
        return mb_refuse(error,
                         "simulation.beta_min: the ladder has no length. Use less than beta_max, "
                         "which is %g",
                         coldest);
    mb_glass_even_ladder(hottest, coldest, count, betas);
    return count;
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    double betas[MB_GLASS_MAX_TEMPERATURES];
    size_t temperatures = make_ladder(given, settings, betas, error);
    if (!temperatures)
        return NULL;
    int64_t share = mb_int(given, "share");
    if (bonds_from_file(settings) && share > 1) {
        mb_refuse(error, "problem.share: with simulation.bonds all walkers are the same sample, "
                         "and shared random numbers would make them the same chain. Use 1");
        return NULL;
    }
    json_t *problem = mb_json_with(given, "temperatures", json_integer((json_int_t)temperatures));
    int64_t walkers =
        bonds_from_file(settings) ? AUTO_COPIES : MAX(AUTO_SAMPLES, FEWEST_SHARES * share);
    if (mb_is(given, "walkers", "auto"))
        json_object_set_new(problem, "walkers", json_integer(walkers));
    return problem;
}

/* A new state's spins are ordered already, and a ladder starts only once. */
static void start(const mb_canonical_model *model, bool ordered)
{
    const mb_glass glass = mb_glass_of(model->problem);
    if (!ordered)
        mb_glass_randomise(&glass, model->state);
}

enum { ENERGY, ABS_Q, ENERGY_VARIANCE, Q2, Q4, MOMENTS };

/* The replicas are independent, so half their squared difference estimates one sample's variance
 * without the bias of ⟨e²⟩ − ⟨e⟩². */
static void measure(const mb_canonical_model *model, size_t chain, size_t rung, double *moments)
{
    const mb_glass_reading *reading =
        (const mb_glass_reading *)model->data + chain * model->rungs + rung;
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

static void report_swaps(const mb_canonical_model *model, mb_findings *findings)
{
    const mb_glass_view view = mb_glass_view_of(model->state);
    mb_series *table = mb_findings_series(findings, "swaps", "beta,next_beta,tries,swap_rate");
    double lowest = NAN;
    size_t worst = 0;
    for (size_t t = 0; t + 1 < model->rungs; t++) {
        double tries = (double)view.tries[t];
        double rate = (double)view.swaps[t] / tries;
        mb_series_add(table, (double[]){model->ladder[t], model->ladder[t + 1], tries, rate});
        worst = rate >= lowest ? worst : t;
        lowest = fmin(lowest, rate);
    }
    mb_findings_note(findings, "lowest_swap_rate", lowest);
    if (lowest < LOWEST_SWAP_RATE)
        mb_findings_warn(findings,
                         "only %.2g%% of the swaps between beta = %g and %g were accepted. Put "
                         "more temperatures there",
                         100 * lowest, model->ladder[worst], model->ladder[worst + 1]);
}

static void report_trips(const mb_canonical_model *model, mb_findings *findings)
{
    const uint32_t *trips = mb_glass_view_of(model->state).trips;
    const size_t configurations = MB_GLASS_REPLICAS * model->rungs;
    mb_series *table = mb_findings_series(findings, "round_trips", "walker,round_trips");
    double all = 0;
    size_t slow = 0;
    for (size_t chain = 0; chain < model->chains; chain++) {
        mb_series_add(table, (double[]){(double)chain, trips[chain]});
        all += trips[chain];
        slow += trips[chain] < configurations;
    }
    double steps = (double)model->state->step * (double)(configurations * model->chains);
    mb_findings_note(findings, "round_trips_seen", all);
    mb_findings_note(findings, "round_trip_steps", all > 0 ? steps / all : NAN);
    if (slow)
        mb_findings_warn(findings,
                         "%zu of %zu walkers made less than one round trip per configuration, so "
                         "they may not be in equilibrium. Run longer, or lower problem.swap_every",
                         slow, model->chains);
}

static double rounding(const mb_canonical_model *model, double beta)
{
    const mb_glass glass = mb_glass_of(model->problem);
    return mb_glass_rounding(&glass, beta);
}

static void conclude(const mb_canonical_model *model, mb_findings *findings)
{
    mb_warn_of_rounding(model, rounding, 4 * model->dimensions, findings);
    if (model->rungs > 1) {
        report_swaps(model, findings);
        report_trips(model, findings);
    }
    size_t sets = mb_divide_up(model->chains, model->related);
    if (model->disordered && model->chains > 1 && sets < FEWEST_SHARES)
        mb_findings_warn(findings,
                         "the errors rest on sets of samples that share no random numbers, and "
                         "there are only %zu. Use %zu walkers or more, or a lower problem.share",
                         sets, FEWEST_SHARES * model->related);
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *kept,
                    mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    double betas[MB_GLASS_MAX_TEMPERATURES];
    if (!make_ladder(problem, settings, betas, error))
        return NULL;
    if (!mb_glass_check(problem, NULL, error)) {
        mb_error_prefix(error, "problem.");
        return NULL;
    }
    kept->state = mb_glass_state_new(problem, betas, error);
    if (!kept->state)
        return NULL;
    const mb_canonical_model model = {
        .problem = problem,
        .state = kept->state,
        .data = mb_glass_view_of(kept->state).readings,
        .dimensions = glass.lattice.dimensions,
        .sites = glass.lattice.sites,
        .chains = kept->state->walkers,
        .related = glass.share,
        .disordered = !bonds_from_file(settings),
        .ladder = betas,
        .rungs = glass.temperatures,
        .moments = MOMENTS,
        .observables = "energy,specific_heat,abs_q,glass_susceptibility,glass_binder",
        .start = start,
        .measure = measure,
        .derive = derive,
        .conclude = conclude,
    };
    return mb_canonical_new(&model, settings, kept, error);
}

static bool read_bonds(void *method, const char *text, mb_error *error)
{
    const mb_canonical_model *model = mb_canonical_model_of(method);
    const mb_glass glass = mb_glass_of(model->problem);
    return mb_glass_read_bonds(&glass, text, model->state, error);
}

const mb_simulation mb_spinglass_simulation = {
    .workload = &mb_spinglass,
    .settings = settings_table,
    .problem = problem_of,
    .create = create,
    .start_setting = "bonds",
    .start_from = read_bonds,
    MB_CANONICAL_MEMBERS,
};
