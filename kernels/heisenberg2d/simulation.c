/* The Heisenberg model, for the canonical method. */
#include "kernels/checkerboard/canonical.h"
#include "kernels/heisenberg2d/model.h"

#include <math.h>

static void start(const mb_canonical_model *model, bool ordered)
{
    mb_heisenberg_start(model->problem, model->state, ordered);
}

static void set_beta(const mb_canonical_model *model, double beta)
{
    *(double *)mb_state_field(model->state, "beta")->data = beta;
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

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *kept,
                    mb_error *error)
{
    kept->state = mb_heisenberg_state(problem, error);
    if (!kept->state)
        return NULL;
    mb_canonical_model model =
        mb_magnet_model(problem, kept->state, 2, mb_heisenberg_of(problem).sites);
    model.start = start;
    model.set_beta = set_beta;
    model.measure = measure;
    return mb_canonical_new(&model, settings, kept, error);
}

const mb_simulation mb_heisenberg2d_simulation = {
    .workload = &mb_heisenberg2d,
    .settings = mb_canonical_settings,
    .problem = fix_problem,
    .create = create,
    MB_CANONICAL_MEMBERS,
};
