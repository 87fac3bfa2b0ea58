/* What the canonical method needs to know of the Heisenberg model. */
#include "kernels/heisenberg2d/model.h"
#include "physics/methods/canonical/canonical.h"

#include <math.h>

static const mb_setting own_settings[] = {
    {"over_relaxation", MB_REAL, "auto", 0, 1e4, .words = "auto",
     .help = "steps of over-relaxation for each Metropolis step, on average; auto follows β and L"},
    MB_CANONICAL_SETTINGS,
    {0},
};

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_heisenberg_start(model->problem, model->state, ordered);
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
    const json_t *chosen = model->data;
    const double ratio = mb_is(chosen, "over_relaxation", "auto")
                             ? automatic_over_relaxation(beta, mb_real(model->problem, "L"))
                             : mb_real(chosen, "over_relaxation");
    *(double *)mb_state_field(model->state, "beta")->data = beta;
    mb_heisenberg_schedule_of(model->state)->threshold = (uint64_t)(0x1p32 * ratio / (1 + ratio));
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    double means[MB_SUMS];
    mb_heisenberg_means(model->problem, model->state, chain, means);
    double order = sqrt(means[0] * means[0] + means[1] * means[1] + means[2] * means[2]);
    mb_magnet_moments(means[MB_SUM_ENERGY], order, moments);
}

static json_t *fix_problem(const json_t *given, const json_t *settings, mb_error *error)
{
    return mb_canonical_problem(given, settings, mb_heisenberg_of(given).sites, error);
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    checkpoint->state = mb_heisenberg_state(problem, error);
    if (!checkpoint->state)
        return NULL;
    mb_canonical_model model =
        mb_magnet_model(problem, checkpoint->state, 2, mb_heisenberg_of(problem).sites);
    model.data = settings;
    model.algorithm = "checkerboard sweeps of Metropolis updates and of over-relaxation";
    model.start = start;
    model.set_beta = set_beta;
    model.migrate_shared = set_beta;
    model.measure = measure;
    return mb_canonical_new(&model, settings, checkpoint, error);
}

const mb_simulation mb_heisenberg2d_simulation = {
    .workload = &mb_heisenberg2d,
    .settings = own_settings,
    .problem = fix_problem,
    .create = create,
    MB_CANONICAL_MEMBERS,
};
