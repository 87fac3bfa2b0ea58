/* What the canonical method needs to know of the XY model. */
#include "kernels/xy-hmc/model.h"
#include "physics/methods/canonical/canonical.h"

#include <math.h>

enum { INTERVAL = 2 }; /* between measurements, as a few trajectories renew a lattice */

static const double LOW_ACCEPTANCE = 0.25;
static const double SIGMAS = 5;
static const double ROUNDING = 1e-9; /* of a mean near 1 */

/* In the ordered phase βΥ is at least 2/π, and a winding takes up to 2π²(βΥ)² from it. Nearer to
 * the transition than this β, windings come and go. */
static const double LEAST_STIFFNESS = 0.6;
static const double TRAPPING_BETA = 1.3;

/* In equilibrium exp(−ΔH) − 1 averages to 0 over any range of ΔH that is symmetric about 0. Beyond
 * this one, its rare large values would make the error too small. */
static const double LARGEST_WEIGHED_CHANGE = 2;

/* After those of a magnet. */
enum { CURRENT = MB_MAGNET_MOMENTS, ACCEPTED, WEIGHT, SQUARE_CHANGE, STEP_SIZE, MOMENTS };

#define OBSERVABLES \
  MB_MAGNET_OBSERVABLES ",structure_factor,helicity,acceptance,exp_minus_dh,rms_dh,step_size"

enum {
    OF_STRUCTURE_FACTOR = MB_MAGNET_MOMENTS,
    OF_HELICITY,
    OF_ACCEPTANCE,
    OF_WEIGHT,
    OF_CHANGE,
    OF_STEP_SIZE
};

enum { REJECTING, TRAPPED_WINDINGS, UNBALANCED };
static const mb_withholding reasons[] = {
    [REJECTING] = {"too few trajectories are accepted",
                   "Leave out problem.step_size, simulation.acceptance and "
                   "simulation.thermalisation, in another folder",
                   false},
    [TRAPPED_WINDINGS] = {"vortices or windings are trapped",
                          "Leave out simulation.start and simulation.restart, in another folder",
                          false},
    [UNBALANCED] = {"the mean of exp(-dH) is not 1", NULL, true},
};

typedef struct {
    mb_canonical_values canonical;
    double acceptance; /* NaN for `none` */
} own_values;

static const mb_setting settings[] = {
    {MB_SETTING(own_values, acceptance), MB_REAL, "0.8", 0.4, 0.99, .words = "none",
     .help = "the share of accepted trajectories to which the thermalisation adapts the step size"},
    MB_CANONICAL_SETTINGS,
    {0},
};

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_xy_start(model->problem->values, model->state, ordered);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    *mb_xy_motion_of(model->state) = mb_xy_first_motion(model->problem->values, beta);
}

static double chance_of(double change)
{
    return exp(-fmax(change, 0));
}

/* Far from equilibrium ΔH grows with the volume, and a test would reject everything. So the first
 * quarter has none. Then the step size follows the acceptance, with a gain that dies away. */
static void adapt(const mb_canonical_model *model, uint64_t round, uint64_t rounds)
{
    const own_values *chosen = model->data;
    const uint64_t untested = (rounds + 3) / 4;
    mb_xy_motion *motion = mb_xy_motion_of(model->state);
    motion->rule = round < untested ? MB_XY_ALWAYS : MB_XY_METROPOLIS;
    if (round <= untested || isnan(chosen->acceptance))
        return;
    double chance = 0;
    for (size_t w = 0; w < model->chains; w++)
        chance += chance_of(mb_xy_delta_h(model->state, w)) / (double)model->chains;
    double gain = 1 / sqrt((double)(round - untested + 3));
    motion->step_size = fmin(motion->step_size * exp(gain * (chance - chosen->acceptance)),
                             mb_xy_largest_step(model->problem->values, motion->beta));
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    double means[MB_XY_SUMS];
    for (size_t k = 0; k < MB_XY_SUMS; k++)
        means[k] = (double)mb_xy_sums(model->state, chain)[k] / MB_XY_UNIT / (double)model->sites;
    mb_magnet_moments(means[MB_XY_ENERGY], hypot(means[MB_XY_M_X], means[MB_XY_M_Y]), moments);
    double change = mb_xy_delta_h(model->state, chain);
    moments[CURRENT] = (pow(means[MB_XY_CURRENT_X], 2) + pow(means[MB_XY_CURRENT_Y], 2)) / 2;
    moments[ACCEPTED] = chance_of(change);
    moments[WEIGHT] = fabs(change) <= LARGEST_WEIGHED_CHANGE ? exp(-change) : 1;
    moments[SQUARE_CHANGE] = change * change;
    moments[STEP_SIZE] = mb_xy_motion_of(model->state)->step_size;
}

static void derive(const mb_canonical_model *model, double beta, const double *means,
                   double *observables)
{
    const double sites = (double)model->sites;
    mb_magnet_derive(model, beta, means, observables);
    observables[OF_STRUCTURE_FACTOR] = sites * means[3];
    observables[OF_HELICITY] = -means[0] / 2 - beta * sites * means[CURRENT];
    observables[OF_ACCEPTANCE] = means[ACCEPTED];
    observables[OF_WEIGHT] = means[WEIGHT];
    observables[OF_CHANGE] = sqrt(means[SQUARE_CHANGE]);
    observables[OF_STEP_SIZE] = means[STEP_SIZE];
}

static const mb_withholding *reason_to_withhold(G_GNUC_UNUSED const mb_canonical_model *model,
                                                double beta, const double *values,
                                                const double *errors)
{
    if (values[OF_ACCEPTANCE] + 2 * errors[OF_ACCEPTANCE] < LOW_ACCEPTANCE)
        return &reasons[REJECTING];
    if (beta > TRAPPING_BETA &&
        beta * (values[OF_HELICITY] + 2 * errors[OF_HELICITY]) < LEAST_STIFFNESS)
        return &reasons[TRAPPED_WINDINGS];
    const double allowed = SIGMAS * errors[OF_WEIGHT] + ROUNDING;
    return fabs(values[OF_WEIGHT] - 1) > allowed ? &reasons[UNBALANCED] : NULL;
}

/* The step size is chosen and not measured, so it has no error. */
static void conclude(G_GNUC_UNUSED const mb_canonical_model *model, mb_findings *findings)
{
    const mb_result_table *thermo = mb_findings_find(findings, "thermo");
    const size_t columns = g_strv_length(thermo->columns);
    for (size_t cell = 0; cell < thermo->cells->len; cell++)
        if (g_str_equal(thermo->columns[cell % columns], "step_size_error"))
            g_array_index(thermo->cells, double, cell) = NAN;
}

static bool fix(mb_problem *problem, const void *chosen, mb_error *error)
{
    const mb_xy *xy = problem->values;
    const mb_reals betas = ((const own_values *)chosen)->canonical.betas;
    double coldest = betas.count ? 0 : xy->beta;
    for (size_t i = 0; i < betas.count; i++)
        coldest = fmax(coldest, mb_reals_at(betas, i));
    if (!mb_xy_check_step(xy, coldest, error))
        return mb_error_in_section(error, "problem");
    if (!xy->given_leaps)
        mb_problem_set(problem, &xy->given_leaps, json_integer(mb_xy_mixing_leaps(xy, coldest)));
    if (!xy->given_measure_every)
        mb_problem_set(problem, &xy->given_measure_every, json_integer(INTERVAL));
    return mb_canonical_fix(problem, chosen, xy->sites, error);
}

static void *create(const mb_problem *problem, const void *chosen, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    const mb_xy *xy = problem->values;
    mb_xy_first_state(problem, checkpoint->state);
    mb_canonical_model model = mb_magnet_model(problem, checkpoint->state, 2, xy->sites);
    model.beta = xy->beta;
    model.measure_every = xy->measure_every;
    model.data = chosen;
    model.algorithm = "hybrid Monte Carlo trajectories";
    model.moments = MOMENTS;
    model.observables = OBSERVABLES;
    model.start = start;
    model.set_beta = set_beta;
    model.adapt = adapt;
    model.measure = measure;
    model.derive = derive;
    model.coldest_quench = MB_XY_CRITICAL_BETA;
    model.reasons = reasons;
    model.reason_count = G_N_ELEMENTS(reasons);
    model.reason_to_withhold = reason_to_withhold;
    model.conclude = conclude;
    return mb_canonical_new(&model, chosen, checkpoint, error);
}

static mb_snapshot_shape snapshot_shape(const mb_problem *problem)
{
    const mb_xy *lattice = problem->values;
    return (mb_snapshot_shape){MB_ANGLES, 2, lattice->L, lattice->sites};
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_xy *lattice = problem->values;
    const uint64_t *angles = mb_data(state, MB_XY_ANGLES_FIELD);
    for (size_t site = 0; site < lattice->sites; site++)
        ((float *)sites)[site] =
            (float)mb_xy_radians(angles[snapshot->walker * lattice->sites + site]);
    snapshot->energy = (double)mb_xy_sums(state, snapshot->walker)[MB_XY_ENERGY] / MB_XY_UNIT;
}

static const mb_snapshot_reader snapshots = {snapshot_shape, .read = read_snapshot};

const mb_simulation mb_xy_simulation = {
    .method = &mb_canonical_method,
    .settings = settings,
    .settings_size = sizeof(own_values),
    .transition = MB_KOSTERLITZ_THOULESS,
    .snapshots = &snapshots,
    .fix = fix,
    .create = create,
};
