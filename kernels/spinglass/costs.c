/* The prices of the settings that save random numbers. */
#include "engine/base/clock.h"
#include "engine/run/instance.h"
#include "kernels/checkerboard/binning.h"
#include "kernels/checkerboard/discrete.h"
#include "kernels/spinglass/model.h"

#include <inttypes.h>
#include <math.h>

static bool rounding(G_GNUC_UNUSED const mb_workload *workload, G_GNUC_UNUSED mb_queue *queue,
                     const json_t *problem, G_GNUC_UNUSED const json_t *knobs,
                     G_GNUC_UNUSED double seconds, double *value, double *uncertainty,
                     G_GNUC_UNUSED mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    double betas[MB_GLASS_MAX_TEMPERATURES];
    mb_glass_typical_ladder(&glass, betas);
    *value = 0;
    for (size_t t = 0; t < glass.temperatures; t++)
        *value = fmax(*value, mb_glass_rounding(&glass, betas[t]));
    *uncertainty = NAN;
    return true;
}

/* The difference of a sample's two energies is thermal noise alone. Over the ladder, adds up the
 * square of its sum over the samples, and the sum of its squares. */
static void add_noise(const mb_glass *glass, const mb_state *state, double *together, double *apart)
{
    const mb_glass_reading *readings = mb_glass_view_of(state).readings;
    for (size_t t = 0; t < glass->temperatures; t++) {
        double sum = 0;
        for (size_t sample = 0; sample < state->walkers; sample++) {
            const mb_glass_reading *reading = readings + sample * glass->temperatures + t;
            double gap = (double)reading->broken[0] - reading->broken[1];
            sum += gap;
            *apart += gap * gap;
        }
        *together += sum * sum;
    }
}

/* The thermal variance of one set's mean energy, over that of as many independent samples. */
static bool shared_noise(const mb_workload *workload, mb_queue *queue, const json_t *problem,
                         const json_t *knobs, double seconds, double *value, double *uncertainty,
                         mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    *value = 1;
    *uncertainty = NAN;
    if (glass.share == 1)
        return true;
    json_auto_t *set = mb_json_with(problem, "walkers", json_integer(glass.share));
    g_autoptr(mb_state) state = workload->typical(set, error);
    g_autoptr(mb_instance) instance =
        state ? mb_instance_new(queue, NULL, workload, set, knobs, error) : NULL;
    if (!instance || !mb_instance_load(instance, state, MB_EVERYTHING, error) ||
        !mb_instance_advance(instance, glass.swap_every, NULL, error))
        return false;

    double pending[MB_MAX_LEVELS] = {0};
    double squares[MB_MAX_LEVELS] = {0};
    double sum = 0;
    double sum_of_squares = 0;
    double apart = 0;
    uint64_t rounds = 0;
    for (double start = mb_now(); mb_now() < start + seconds;) {
        if (!mb_instance_advance(instance, glass.swap_every, NULL, error) ||
            !mb_instance_save(instance, state, MB_SUMMARY, error))
            return false;
        if (rounds == 0 && mb_now() < start + seconds / 4)
            continue;
        double together = 0;
        add_noise(&glass, state, &together, &apart);
        mb_binning_add(pending, squares, rounds++, together);
        sum += together;
        sum_of_squares += together * together;
    }
    double tau = mb_binning_tau(squares, rounds, 1).value;
    *value = sum / apart;
    *uncertainty = sqrt(2 * tau * (sum_of_squares - sum * sum / (double)rounds)) / apart;
    return isfinite(*uncertainty) ||
           mb_fail(error,
                   "%" PRIu64 " rounds of tempering cannot tell how much noise the samples share. "
                   "Raise the budget, or lower L",
                   rounds);
}

const mb_cost mb_glass_costs[] = {
    {"factor on the thermal variance", "share", shared_noise},
    {MB_ROUNDING_COST, "bits", rounding},
    {0},
};
