/* The parameters of the Heisenberg model's Markov chain, which the reference and the device
 * share. */
#include "kernels/heisenberg2d/model.h"

#include <math.h>

enum { PART_SITES = 1 << 13, MAX_PARTS = 1024 };

void mb_heisenberg_derive(mb_problem *problem)
{
    mb_heisenberg *model = problem->values;
    mb_precision_derive(&model->precision, problem);
    model->sites = model->L * model->L;
    if (model->hits == 1)
        model->tile_width = model->tile_height = model->L;
    model->passes = model->hits > 1 ? 4 * model->hits : 2;
    model->parts = CLAMP(model->sites / PART_SITES, 1, MAX_PARTS);
    model->rounding = 64 * model->precision.roundoff;
    model->tolerance = model->precision.kind == MB_FAST ? 3 * MB_NATIVE_ERROR : model->rounding;
    problem->work = model->sites * model->hits;
}

mb_fields mb_heisenberg_fields(const mb_problem *problem)
{
    const mb_heisenberg *model = problem->values;
    const size_t schedule_words = sizeof(mb_heisenberg_schedule) / sizeof(uint64_t);
    return (mb_fields){{
        [MB_HEISENBERG_BETA] = {MB_FIELD("beta", MB_SHARED, double, 1)},
        [MB_HEISENBERG_SCHEDULE] = {MB_FIELD("schedule", MB_SHARED, uint64_t, schedule_words)},
        [MB_HEISENBERG_SPINS] = {MB_FIELD("spins", MB_LATTICE, double, 3 * model->sites)},
        [MB_HEISENBERG_SUMS] = {MB_FIELD("sums", MB_SUMMARY, int64_t, MB_SUMS)},
        [MB_HEISENBERG_PASSES] = {MB_COUNTER("passes", model->passes)},
        [MB_HEISENBERG_BOUNDS] = {MB_FIELD("bounds", MB_LATTICE, float, model->sites),
                                  .for_verifying = true},
    }};
}

/* At low temperature a spin strays from its field by 1/√(4β) along each axis, and moves about twice
 * that. */
double mb_heisenberg_narrowness(double beta)
{
    return beta / sqrt(1 + 1.5 * beta);
}

/* Nothing has a period, so no spin wave can be in resonance with the order of the steps. */
mb_heisenberg_step mb_heisenberg_step_at(const mb_heisenberg *model,
                                         const mb_heisenberg_schedule *schedule, uint64_t number)
{
    if (schedule->scripted)
        return number + 1 == MB_HEISENBERG_VERIFIED_STEPS ? MB_METROPOLIS_AND_REFLECTION
                                                          : MB_METROPOLIS_STEP;
    const mb_block counter =
        mb_sweep_counter(MB_SWEEP_TAG, model->seed, number, MB_SWEEP_BLOCK(1, 0, 0));
    return mb_stream_block(model->rounds, 0, counter).word[0] < schedule->threshold
               ? MB_OVER_RELAXATION_STEP
               : MB_METROPOLIS_STEP;
}
