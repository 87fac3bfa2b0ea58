/* What the multicanonical method needs to know of the Potts model. */
#include "kernels/muca-potts2d/model.h"

#include <math.h>

static double order(const mb_walk_view *shape, const uint32_t *spins)
{
    uint32_t counts[256] = {0};
    uint32_t most = 0;
    for (size_t site = 0; site < shape->sites; site++)
        counts[mb_walk_site(shape, spins, site)]++;
    for (unsigned state = 0; state < shape->states; state++)
        most = MAX(most, counts[state]);
    return ((double)shape->states * most / (double)shape->sites - 1) / (shape->states - 1);
}

static double relaxation(double L, double q)
{
    return pow(L, 4.5) * (q - 1) / 2;
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    static const mb_walk_method method = {&mb_muca_potts_model, mb_muca_potts_construct, order};
    mb_muca_model model;
    if (!mb_walk_muca_model(&method, problem, checkpoint, &model, error))
        return NULL;
    unsigned q = (unsigned)mb_int(problem, "q");
    model.spectrum.lowest = -2 * (int64_t)model.spectrum.sites;
    model.spectrum.spacing = 1;
    model.relaxation = relaxation(mb_real(problem, "L"), q);
    const mb_potts_transition infinite = mb_potts_transition_of(q);
    /* The valley is two interfaces deep, and half as much again allows for a finite lattice. */
    model.transition =
        (mb_transition){.last_beta = 2 * infinite.beta,
                        .ordered_phases = q > 4 ? q : 0,
                        .beta = infinite.beta,
                        .barrier = 3 * infinite.interface_tension * mb_real(problem, "L")};
    return mb_muca_new(&model, settings, checkpoint, error);
}

const mb_simulation mb_muca_potts2d_simulation = {
    .workload = &mb_muca_potts2d,
    .problem = mb_muca_problem,
    .create = create,
    MB_MUCA_MEMBERS,
};
