/* The parameters of the Heisenberg model's Markov chain, which the reference and the device
 * share. */
#include "kernels/heisenberg2d/model.h"

#include <math.h>

mb_heisenberg mb_heisenberg_of(const json_t *problem)
{
    size_t L = (size_t)mb_int(problem, "L");
    unsigned hits = (unsigned)mb_int(problem, "hits");
    const mb_precision precision = mb_precision_of(problem);
    double rounding = 64 * precision.roundoff;
    return (mb_heisenberg){
        .L = L,
        .sites = L * L,
        .rounds = (unsigned)mb_int(problem, "rounds"),
        .hits = hits,
        .seed = (uint32_t)mb_int(problem, "seed"),
        .tile_width = hits > 1 ? (size_t)mb_int(problem, "tile_width") : L,
        .tile_height = hits > 1 ? (size_t)mb_int(problem, "tile_height") : L,
        .passes = hits > 1 ? 4 * hits : 2,
        .real_bytes = precision.bytes,
        .roundoff = precision.roundoff,
        .rounding = rounding,
        .tolerance = precision.native ? 3 * MB_NATIVE_ERROR : rounding,
    };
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
