/* Measures the trade-offs of the settings that save random numbers, `share` and `bits`. */
#include "kernels/spinglass/model.h"
#include "physics/lattice/thresholds.h"
#include "physics/statistics/binning.h"
#include "physics/statistics/pilot_run.h"

#include <inttypes.h>
#include <math.h>

static bool rounding(const mb_task *task, mb_tradeoff_value *found, G_GNUC_UNUSED mb_error *error)
{
    const mb_glass *glass = task->problem->values;
    double betas[MB_GLASS_MAX_TEMPERATURES];
    mb_glass_typical_ladder(glass, betas);
    found->value = 0;
    for (size_t t = 0; t < glass->temperatures; t++)
        found->value = fmax(found->value, mb_glass_rounding(glass, betas[t]));
    return true;
}

/* The difference of a sample's two energies is thermal noise alone. */
typedef struct {
    double together, together_squared; /* the square of its sum over the samples */
    double apart;                      /* the sum of its squares */
    double pending[MB_MAX_LEVELS], squares[MB_MAX_LEVELS];
} noise;

static void add_noise(void *context, const mb_problem *problem, const mb_state *state,
                      uint64_t round)
{
    noise *sums = context;
    if (round == 0)
        *sums = (noise){0};
    const size_t temperatures = ((const mb_glass *)problem->values)->temperatures;
    const mb_glass_reading *readings = mb_data(state, MB_GLASS_READINGS_FIELD);
    double together = 0;
    for (size_t t = 0; t < temperatures; t++) {
        double sum = 0;
        for (size_t sample = 0; sample < state->walkers; sample++) {
            const mb_glass_reading *reading = readings + sample * temperatures + t;
            double gap = (double)reading->broken[0] - reading->broken[1];
            sum += gap;
            sums->apart += gap * gap;
        }
        together += sum * sum;
    }
    mb_binning_add(sums->pending, sums->squares, 1, round, together);
    sums->together += together;
    sums->together_squared += together * together;
}

static void estimate_noise(const void *context, uint64_t rounds, mb_pilot_result *result)
{
    const noise *sums = context;
    double tau = mb_binning_tau(sums->squares, rounds, 1).value;
    double spread = sums->together_squared - sums->together * sums->together / (double)rounds;
    result->value = sums->together / sums->apart;
    result->error = sqrt(2 * tau * spread) / sums->apart;
}

/* The thermal variance of one set's mean energy, over that of as many independent samples. */
static bool shared_noise(const mb_task *task, mb_tradeoff_value *found, mb_error *error)
{
    const mb_glass *glass = task->problem->values;
    found->value = 1;
    if (glass->share == 1)
        return true;
    noise sums = {0};
    const mb_pilot pilot = {glass->share,      glass->swap_every, .sweeps = 1,
                            .take = add_noise, estimate_noise,    &sums};
    mb_pilot_result factor = {0};
    if (!mb_pilot_run(&pilot, task, &factor, error))
        return false;
    *found = (mb_tradeoff_value){factor.value, factor.error};
    return mb_pilot_is_precise(&factor) ||
           mb_fail(error,
                   "%" PRIu64 " steps are too few to measure how much noise the samples "
                   "share" MB_REMEDY "Raise the budget, or lower L",
                   factor.steps);
}

const mb_tradeoff mb_glass_tradeoffs[] = {
    {"factor on the thermal variance", "share", shared_noise},
    {MB_ROUNDING_TRADEOFF, "bits", rounding},
    {0},
};
