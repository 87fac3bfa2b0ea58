/* The XY model, for the canonical method. */
#include "kernels/checkerboard/canonical.h"
#include "kernels/xy-hmc/model.h"

#include <math.h>

static const double LOW_ACCEPTANCE = 0.3;
static const double UNBALANCED_SIGMAS = 5;

/* After those of a magnet. */
enum { CURRENT = MB_MAGNET_MOMENTS, ACCEPTED, WEIGHT, SQUARE_CHANGE, STEP_SIZE, MOMENTS };

#define OBSERVABLES \
  MB_MAGNET_OBSERVABLES ",structure_factor,helicity,acceptance,exp_minus_dh,rms_dh,step_size"

static const mb_setting settings[] = {
    {"acceptance", MB_REAL, "0.8", 0.4, 0.99, .words = "none",
     .help = "the share of accepted trajectories to which the thermalisation adapts the step size"},
    MB_CANONICAL_SETTINGS,
    {0},
};

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_xy_start(model->problem, model->state, ordered);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    *mb_xy_motion_of(model->state) = mb_xy_first_motion(model->problem, beta);
}

/* Far from equilibrium ΔH grows with the volume, and a test would reject everything. So the first
 * quarter has none. Then the step size follows the acceptance, with a gain that dies away. */
static void adapt(const mb_canonical_model *model, uint64_t round, uint64_t rounds)
{
    const json_t *chosen = model->data;
    const uint64_t untested = (rounds + 3) / 4;
    mb_xy_motion *motion = mb_xy_motion_of(model->state);
    motion->rule = round < untested ? MB_XY_ALWAYS : MB_XY_METROPOLIS;
    if (round <= untested || mb_is(chosen, "acceptance", "none"))
        return;
    double chance = 0;
    for (size_t w = 0; w < model->chains; w++)
        chance += exp(-fmax(mb_xy_change(model->state, w), 0)) / (double)model->chains;
    double gain = 1 / sqrt((double)(round - untested + 3));
    motion->step_size =
        fmin(motion->step_size * exp(gain * (chance - mb_real(chosen, "acceptance"))),
             mb_xy_largest_step(model->problem, motion->beta));
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    double means[MB_XY_SUMS];
    for (size_t k = 0; k < MB_XY_SUMS; k++)
        means[k] = (double)mb_xy_sums(model->state, chain)[k] / MB_XY_UNIT / (double)model->sites;
    mb_magnet_moments(means[MB_XY_ENERGY], hypot(means[MB_XY_M_X], means[MB_XY_M_Y]), moments);
    double change = mb_xy_change(model->state, chain);
    moments[CURRENT] = (pow(means[MB_XY_CURRENT_X], 2) + pow(means[MB_XY_CURRENT_Y], 2)) / 2;
    moments[ACCEPTED] = (double)mb_xy_outcome(model->state, chain)[MB_XY_MOVED];
    moments[WEIGHT] = exp(-change);
    moments[SQUARE_CHANGE] = change * change;
    moments[STEP_SIZE] = mb_xy_motion_of(model->state)->step_size;
}

static void derive(const mb_canonical_model *model, double beta, const double *means,
                   double *observables)
{
    const double sites = (double)model->sites;
    mb_magnet_derive(model, beta, means, observables);
    observables += MB_MAGNET_MOMENTS;
    *observables++ = sites * means[3];
    *observables++ = -means[0] / 2 - beta * sites * means[CURRENT];
    *observables++ = means[ACCEPTED];
    *observables++ = means[WEIGHT];
    *observables++ = sqrt(means[SQUARE_CHANGE]);
    *observables = (float)means[STEP_SIZE]; /* a constant: rounding must not give it an error */
}

static void conclude(G_GNUC_UNUSED const mb_canonical_model *model, mb_findings *findings)
{
    const mb_series *thermo = mb_findings_find(findings, "thermo");
    size_t column = 0;
    while (!g_str_equal(thermo->columns[column], "acceptance"))
        column++;
    for (size_t i = 0; i < mb_series_rows(thermo); i++) {
        const double *row = mb_series_row(thermo, i);
        const double acceptance = row[column];
        const double *weight = &row[column + 2];
        if (acceptance < LOW_ACCEPTANCE)
            mb_findings_warn(findings,
                             "at beta = %g, only %.0f%% of the trajectories were accepted. Lower "
                             "problem.step_size, or let a longer thermalisation adapt it",
                             row[0], 100 * acceptance);
        else if (!(fabs(weight[0] - 1) <= UNBALANCED_SIGMAS * weight[1] + 1e-6))
            mb_findings_warn(findings,
                             "at beta = %g, the mean of exp(-dH) is %.4g +- %.2g rather than 1, so "
                             "the run was not in equilibrium. Raise simulation.thermalisation",
                             row[0], weight[0], weight[1]);
    }
}

static json_t *fix_problem(const json_t *given, const json_t *chosen, mb_error *error)
{
    size_t i = 0;
    const json_t *beta = NULL;
    json_array_foreach (json_object_get(chosen, "betas"), i, beta) {
        if (!mb_xy_check_step(given, json_number_value(beta), error)) {
            mb_error_prefix(error, "problem.");
            return NULL;
        }
    }
    return mb_canonical_problem(given, chosen, mb_xy_of(given).sites, error);
}

static void *create(const json_t *problem, const json_t *chosen, mb_checkpoint *kept,
                    mb_error *error)
{
    kept->state = mb_xy_state(problem, error);
    if (!kept->state)
        return NULL;
    mb_canonical_model model = mb_magnet_model(problem, kept->state, 2, mb_xy_of(problem).sites);
    model.data = chosen;
    model.algorithm = "hybrid Monte Carlo trajectories";
    model.moments = MOMENTS;
    model.observables = OBSERVABLES;
    model.start = start;
    model.set_beta = set_beta;
    model.adapt = adapt;
    model.measure = measure;
    model.derive = derive;
    model.conclude = conclude;
    return mb_canonical_new(&model, chosen, kept, error);
}

const mb_simulation mb_xy_hmc_simulation = {
    .workload = &mb_xy_hmc,
    .settings = settings,
    .problem = fix_problem,
    .create = create,
    MB_CANONICAL_MEMBERS,
};
