/* What the canonical method needs to know of these models. */
#include "kernels/bitsliced/private.h"
#include "kernels/checkerboard/autocorrelation.h"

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
    mb_counted_moments(canonical, chain, model->unlike_energy, moments);
}

static void excitation(const mb_canonical_model *canonical, double beta, const double *means,
                       mb_excitation *found)
{
    const mb_spin_shape shape = shape_of(canonical);
    mb_counted_excitation(canonical, beta, means, shape.model->unlike_energy, found);
    found->lifetime = shape.states - 1; /* until the neighbours' state is proposed */
}

static double rounding(const mb_canonical_model *canonical, double beta)
{
    const mb_spin_shape shape = shape_of(canonical);
    return mb_spin_rounding(&shape, beta);
}

static void conclude(const mb_canonical_model *canonical, mb_findings *findings)
{
    const mb_spin_shape shape = shape_of(canonical);
    double largest_move = 2 * canonical->dimensions * (1 + shape.model->unlike_energy);
    mb_warn_of_rounding(canonical, rounding, largest_move, findings);
}

json_t *mb_spin_problem(const mb_spin_model *model, const json_t *given, const json_t *settings,
                        mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, given);
    json_auto_t *fixed = mb_json_with(given, "beta", json_real(shape.beta));
    return mb_canonical_problem(fixed, settings, shape.lattice.sites, error);
}

void *mb_spin_simulate(const mb_spin_model *model, const json_t *problem, const json_t *settings,
                       mb_checkpoint *kept, mb_error *error)
{
    const mb_spin_shape shape = mb_spin_shape_of(model, problem);
    kept->state = mb_spin_state_new(&shape, problem, error);
    if (!kept->state)
        return NULL;
    mb_canonical_model canonical = mb_counted_model(problem, kept->state, model->dimensions,
                                                    shape.lattice.sites, model->unlike_energy);
    canonical.data = model;
    canonical.start = start;
    canonical.set_beta = set_beta;
    canonical.renew = set_beta;
    canonical.measure = measure;
    canonical.excitation = excitation;
    canonical.conclude = conclude;
    return mb_canonical_new(&canonical, settings, kept, error);
}

bool mb_spin_autocorrelation(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                             const json_t *knobs, double seconds, double *value,
                             double *uncertainty, mb_error *error)
{
    return mb_autocorrelation(mb_unlike_bonds, workload, queue, problem, knobs, seconds, value,
                              uncertainty, error);
}
