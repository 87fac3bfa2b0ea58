/* What the multicanonical method needs to know of the Potts model. */
#include "kernels/muca-potts2d/model.h"

#include <math.h>

static bool fix(mb_problem *problem, const void *settings, mb_error *error)
{
    return mb_walk_fix(problem, 2, settings, error);
}

/* Most of the error arises where droplets of the ordered phase form and evaporate, on the
 * disordered side of the valley. The numbers are empirical, and affect only the run's length. */
static double visits(const mb_muca_model *model, size_t bin)
{
    const mb_walk *walk = mb_walk_of(model->problem);
    const double root = sqrt(walk->states);
    const double energy = mb_energy(&model->spectrum, bin) / (double)model->spectrum.sites;
    const double centre = -0.45 - 2.2 / root;
    const double width = 0.5 - 0.83 / root;
    const double height = fmin((double)walk->L / 5, 4);
    return 1 + height * exp(-pow((energy - centre) / width, 2) / 2);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    const double L = (double)mb_walk_of(problem)->L;
    const unsigned q = mb_walk_of(problem)->states;
    const mb_potts_transition infinite = mb_potts_transition_of(q);
    mb_muca_model model = mb_walk_muca_model(problem, checkpoint->state);
    model.relaxation = pow(L, 4.5) * (q - 1) / 2;
    if (q > 4 && mb_muca_iterates_briefly(settings)) {
        model.visits = visits;
        model.least_thermalisation = model.relaxation / 3;
    }
    /* The valley is two interfaces deep, and half as much again allows for a finite lattice. */
    model.transition = (mb_transition){.last_beta = 2 * infinite.beta,
                                       .ordered_phases = q > 4 ? q : 0,
                                       .beta = infinite.beta,
                                       .barrier = 3 * infinite.interface_tension * L};
    return mb_muca_new(&model, settings, checkpoint, error);
}

/* Give each quantity of the findings' `coexistence` its exact value on the infinite lattice. */
static bool compare(const mb_problem *problem, mb_findings *findings, G_GNUC_UNUSED mb_error *error)
{
    const mb_potts_transition exact = mb_potts_transition_of(mb_walk_of(problem)->states);
    const struct {
        const char *name;
        double value;
    } limits[] = {
        {"beta_equal_weight", exact.beta},
        {"ordered_energy", exact.ordered_energy},
        {"disordered_energy", exact.disordered_energy},
        {"latent_heat", exact.disordered_energy - exact.ordered_energy},
        {"beta_equal_height", exact.beta},
        {"ordered_peak", exact.ordered_energy},
        {"disordered_peak", exact.disordered_energy},
        {"interface_tension", exact.interface_tension},
    };
    const json_t *found = json_object_get(findings->summary, "coexistence");
    for (size_t i = 0; found && i < G_N_ELEMENTS(limits); i++)
        json_object_set_new(json_object_get(found, limits[i].name), "infinite",
                            json_real(limits[i].value));
    return true;
}

static mb_transition_kind transition_of(const mb_problem *problem)
{
    return mb_potts_transition_kind(mb_walk_of(problem)->states);
}

const mb_simulation mb_muca_potts2d_simulation = {
    MB_MUCA_MEMBERS,
    .transition_of = transition_of,
    .snapshots = &mb_walk_snapshots,
    .fix = fix,
    .create = create,
    .compare = compare,
};
