/* The number of walkers: the default, and what another would cost. */
#include "physics/methods/multicanonical/private.h"

#include <math.h>

enum {
    FEWEST_WALKERS = 256, /* fewer only make the iteration longer */
    MOST_WALKERS = 65536,
    MOST_BYTES = 64 << 20,     /* of all walkers' states */
    PRODUCTION_PER_WALKER = 4, /* relaxation times, against the one or so that come before it */
};

uint64_t mb_muca_default_walkers(mb_muca_cost cost, const mb_muca_values *settings)
{
    if (settings->method == MB_AS_CUDAMUCA || isnan(settings->target_error))
        return MB_MUCA_WALKERS;
    double most = cost.variance / pow(settings->target_error, 2) / PRODUCTION_PER_WALKER;
    most = fmin(most, fmin(MOST_WALKERS, MOST_BYTES / (double)cost.walker_bytes));
    /* A window or a limit may shorten production, but not what comes before it. */
    if (!isnan(settings->energy_min) || !isnan(settings->energy_max) ||
        settings->production != MB_AUTOMATIC)
        most = fmin(most, MB_MUCA_WALKERS);
    uint64_t walkers = FEWEST_WALKERS;
    while (2 * (double)walkers <= most)
        walkers *= 2;
    return walkers;
}

/* cudamuca's iterations have lengths that depend on the walkers in another way. */
bool mb_muca_split_steps(const void *method, mb_step_split *split)
{
    const mb_muca *self = method;
    const mb_muca_progress *progress = self->progress;
    if (self->cudamuca || progress->end == 0)
        return false;
    split->fixed = (double)progress->begin;
    for (size_t k = 0; k < progress->iterations; k++) {
        const mb_muca_record record = mb_muca_record_at(self, k);
        split->fixed += (double)(record.thermalisation + record.steps);
    }
    split->shared = (double)(progress->end - progress->begin) * (double)self->groups.walkers;
    split->fewest_walkers = MIN(FEWEST_WALKERS, self->groups.walkers);
    if (!self->model.relaxation_is_known && self->settings->production == MB_AUTOMATIC) {
        g_auto(mb_muca_sample) sample = mb_muca_sample_of(self, self->model.tally, NULL);
        split->least = MB_MUCA_TAUS_TO_RESOLVE * mb_muca_check(&sample).tau;
    }
    return true;
}
