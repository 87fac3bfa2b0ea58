/* What the canonical method needs to know of the Heisenberg model. */
#include "kernels/heisenberg2d/model.h"
#include "physics/methods/canonical/canonical.h"

#include <math.h>

typedef struct {
    mb_canonical_values canonical;
    double over_relaxation; /* NaN for `auto` */
} own_values;

static const mb_setting own_settings[] = {
    {MB_SETTING(own_values, over_relaxation), MB_REAL, "auto", 0, 1e4, .words = "auto",
     .help = "steps of over-relaxation for each Metropolis step, on average; auto follows β and L"},
    MB_CANONICAL_SETTINGS,
    {0},
};

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_heisenberg_start(model->problem->values, model->state, ordered);
}

/* Metropolis steps spread a change by diffusion, and over-relaxation as a wave. The wave should
 * cross the correlation length, or the lattice, before they damp it. A rough length will do. */
static double automatic_over_relaxation(double beta, double L)
{
    const double correlation_length = beta + exp(5.6 * (beta - 1.07));
    return fmin(correlation_length / 4, L / 12);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    const mb_heisenberg *lattice = model->problem->values;
    double ratio = ((const own_values *)model->data)->over_relaxation;
    if (isnan(ratio))
        ratio = automatic_over_relaxation(beta, (double)lattice->L);
    *mb_heisenberg_beta(model->state) = beta;
    mb_heisenberg_schedule_of(model->state)->threshold = (uint64_t)(0x1p32 * ratio / (1 + ratio));
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    double means[MB_SUMS];
    mb_heisenberg_means(model->problem->values, model->state, chain, means);
    double order = sqrt(means[0] * means[0] + means[1] * means[1] + means[2] * means[2]);
    mb_magnet_moments(means[MB_SUM_ENERGY], order, moments);
}

static bool fix(mb_problem *problem, const void *settings, mb_error *error)
{
    const mb_heisenberg *lattice = problem->values;
    return mb_canonical_fix(problem, settings, lattice->sites, error);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    const mb_heisenberg *lattice = problem->values;
    mb_heisenberg_first_state(problem, checkpoint->state);
    mb_canonical_model model = mb_magnet_model(problem, checkpoint->state, 2, lattice->sites);
    model.beta = lattice->beta;
    model.measure_every = lattice->measure_every;
    model.data = settings;
    model.algorithm = "checkerboard sweeps of Metropolis updates and of over-relaxation";
    model.start = start;
    model.set_beta = set_beta;
    model.migrate_shared = set_beta;
    model.measure = measure;
    return mb_canonical_new(&model, settings, checkpoint, error);
}

static mb_snapshot_shape snapshot_shape(const mb_problem *problem)
{
    const mb_heisenberg *lattice = problem->values;
    return (mb_snapshot_shape){MB_UNIT_VECTORS, 2, lattice->L, lattice->sites};
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_heisenberg *lattice = problem->values;
    const double *spins = mb_data(state, MB_HEISENBERG_SPINS);
    const size_t count = 3 * lattice->sites;
    for (size_t i = 0; i < count; i++)
        ((float *)sites)[i] = (float)spins[snapshot->walker * count + i];
    double means[MB_SUMS];
    mb_heisenberg_means(lattice, state, snapshot->walker, means);
    snapshot->energy = means[MB_SUM_ENERGY] * (double)lattice->sites;
}

static const mb_snapshot_reader snapshots = {snapshot_shape, .read = read_snapshot};

const mb_simulation mb_heisenberg_simulation = {
    .method = &mb_canonical_method,
    .settings = own_settings,
    .settings_size = sizeof(own_values),
    .transition = MB_NO_TRANSITION,
    .snapshots = &snapshots,
    .fix = fix,
    .create = create,
};
