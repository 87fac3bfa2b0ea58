/* What the multicanonical method needs to know of the Ising model. */
#include "kernels/muca-ising2d/model.h"
#include "physics/exact/ising_cache.h"

#include <math.h>

double mb_ising_relaxation(size_t L)
{
    return (double)(L * L * L * L) * sqrt((double)L) / 2;
}

static bool fix(mb_problem *problem, const void *settings, mb_error *error)
{
    return mb_walk_fix(problem, 0.7, settings, error);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    mb_muca_model model = mb_walk_muca_model(problem, checkpoint->state);
    model.relaxation = mb_ising_relaxation(mb_walk_of(problem)->L);
    model.relaxation_is_known = true;
    if (mb_walk_of(problem)->site_order == MB_WALK_CHECKERBOARD)
        model.least_thermalisation = model.relaxation / 4;
    model.transition = MB_ISING_TRANSITION;
    return mb_muca_new(&model, settings, checkpoint, error);
}

static bool compare(const mb_problem *problem, mb_findings *findings, mb_error *error)
{
    return mb_exact_check(mb_walk_of(problem)->L, findings, error);
}

const mb_simulation mb_muca_ising2d_simulation = {
    MB_MUCA_MEMBERS,  .transition = MB_CONTINUOUS, .snapshots = &mb_walk_snapshots, .fix = fix,
    .create = create, .compare = compare,
};
