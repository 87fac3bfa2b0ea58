/* What the multicanonical method needs to know of the Ising model. */
#include "kernels/muca-ising2d/model.h"

#include <math.h>

/* From the nearer ordered lattice, flip random spins that lead no further from the target. Cooling
 * a random lattice instead would freeze in stripes. */
uint32_t mb_ising_construct(const mb_walk_view *shape, const bool *open, size_t target,
                            mb_walk_draws *draws, uint32_t *spins)
{
    const size_t L = shape->L;
    const long aim = (long)target;
    long bin = 2 * target > shape->sites ? (long)shape->sites : 0;
    for (size_t site = 0; bin > 0 && site < shape->sites; site++)
        if ((site / L + site % L) % 2)
            mb_ising_flip(spins, site);
    while (!open[bin] || labs(bin - aim) > 1) {
        size_t site = mb_walk_draw(draws, shape->sites);
        long next = bin + mb_ising_move(spins, L, site);
        if (labs(next - aim) <= labs(bin - aim)) {
            mb_ising_flip(spins, site);
            bin = next;
        }
    }
    return (uint32_t)bin;
}

static double order(const mb_walk_view *shape, const uint32_t *spins)
{
    long up = 0;
    for (size_t word = 0; word < shape->words; word++)
        up += __builtin_popcount(spins[word]);
    return fabs(2 * (double)up / (double)shape->sites - 1);
}

double mb_ising_relaxation(size_t L)
{
    return (double)(L * L * L * L) * sqrt((double)L) / 2;
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    if (mb_is(given, "acceptance", "threshold"))
        return mb_muca_problem(given, settings, error);
    mb_refuse(error,
              "problem.acceptance" MB_CAUSE "with an exponential on the device, a resumed run "
              "would not repeat its bits" MB_REMEDY "Use threshold");
    return NULL;
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    static const mb_walk_method method = {&mb_ising_model, mb_ising_construct, order};
    mb_muca_model model;
    if (!mb_walk_muca_model(&method, problem, checkpoint, &model, error))
        return NULL;
    size_t sites = model.spectrum.sites;
    model.spectrum.lowest = -2 * (int64_t)sites;
    model.spectrum.spacing = 4;
    model.relaxation = mb_ising_relaxation((size_t)mb_int(problem, "L"));
    model.relaxation_is_known = true;
    model.transition = MB_ISING_TRANSITION;
    return mb_muca_new(&model, settings, checkpoint, error);
}

const mb_simulation mb_muca_ising2d_simulation = {
    .workload = &mb_muca_ising2d,
    .problem = problem_of,
    .create = create,
    MB_MUCA_MEMBERS,
};
