/* How long thermalisation and production last. What the user gives is obeyed, and the rest grows
 * until the checks pass. */
#include "physics/methods/multicanonical/private.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    DEFAULT_RELAXATIONS = 10000, /* of production, over all walkers */
    MANY_WALKERS = 16384,        /* that thermalise for one relaxation time */
    MOST_GROWTH = 64,            /* of an automatic length, for the sake of the checks */
    SWEEPS_PER_ORDER_SAMPLE = 64,
    FEWEST_ORDER_SAMPLES = 16,
    PLENTY_ORDER_SAMPLES = 256, /* beyond which a production that grows spaces them wider */
};

static uint64_t first_thermalisation(const mb_muca *self)
{
    if (self->settings->thermalisation != MB_AUTOMATIC)
        return self->settings->thermalisation;
    if (self->cudamuca)
        return (uint64_t)pow((double)self->model.spectrum.sites, MB_CUDAMUCA_EXPONENT);
    /* What is left of the start must stay below an error that falls as 1/√walkers. */
    const mb_muca_model *model = &self->model;
    const double least =
        model->least_thermalisation ? model->least_thermalisation : model->relaxation;
    const double walker_ratio = (double)self->groups.walkers / MANY_WALKERS;
    return (uint64_t)fmax(least, model->relaxation * (1 + log(walker_ratio) / 4));
}

/* Each half needs a step. */
static uint64_t per_walker(const mb_muca *self, double updates)
{
    return (uint64_t)fmax(2, ceil(updates / (double)self->groups.walkers));
}

static uint64_t most_steps(const mb_muca *self)
{
    return per_walker(self, self->settings->production != MB_AUTOMATIC
                                ? (double)self->settings->production
                                : 1e18);
}

static uint64_t usual_steps(const mb_muca *self)
{
    return per_walker(self, DEFAULT_RELAXATIONS * self->model.relaxation);
}

/* With a target, a short first run shows how long the whole must be. */
static uint64_t pilot_steps(const mb_muca *self)
{
    return per_walker(self, DEFAULT_RELAXATIONS * self->model.relaxation / 16);
}

static uint64_t fewest_steps(const mb_muca *self)
{
    if (self->settings->target_error > 0)
        return MIN(pilot_steps(self), most_steps(self));
    return self->settings->production != MB_AUTOMATIC ? most_steps(self) : usual_steps(self);
}

/* An automatic interval only ever widens. */
static void space_order_samples(mb_muca *self, uint64_t steps, uint64_t samples)
{
    const uint64_t widest = SWEEPS_PER_ORDER_SAMPLE * self->model.spectrum.sites;
    const uint64_t automatic = MAX(*self->order_interval, CLAMP(steps / samples, 1, widest));
    const uint64_t given = self->settings->magnetisation_interval;
    *self->order_interval = given ? given : automatic;
}

/* Any production before `begin` becomes thermalisation. */
static void begin_at(mb_muca *self, uint64_t begin, uint64_t steps)
{
    mb_muca_progress *progress = self->progress;
    progress->begin = begin;
    progress->half = begin + steps / 2;
    progress->end = begin + steps;
    progress->early_steps = 0;
    progress->last_error = 0;
    if (self->moments)
        memset(self->moments, 0,
               mb_group_count(self->groups) * self->model.spectrum.bins * MB_MOMENTS *
                   sizeof *self->moments);
}

void mb_muca_plan_lengths(mb_muca *self)
{
    begin_at(self, first_thermalisation(self), fewest_steps(self));
    space_order_samples(self, fewest_steps(self), FEWEST_ORDER_SAMPLES);
}

void mb_muca_keep_first_half(mb_muca *self)
{
    memcpy(self->early, self->model.tally,
           mb_group_count(self->groups) * mb_muca_group_cells(self) * sizeof *self->early);
    self->progress->early_steps = self->progress->position - self->progress->begin;
}

static uint64_t steps_taken(const mb_muca *self)
{
    return self->progress->position - MIN(self->progress->position, self->progress->begin);
}

/* Move the end of production, and the cut between its halves as near to the middle as it can be. */
static void resize(mb_muca *self, uint64_t steps)
{
    mb_muca_progress *progress = self->progress;
    const uint64_t taken = steps_taken(self);
    progress->end = progress->begin + steps;
    space_order_samples(self, steps, PLENTY_ORDER_SAMPLES);
    if (steps / 2 > taken) {
        progress->half = progress->begin + steps / 2;
        return;
    }
    if (progress->early_steps == 0 || (steps > 3 * progress->early_steps && 3 * taken < 2 * steps))
        mb_muca_keep_first_half(self);
    progress->half = progress->begin + progress->early_steps;
}

/* The error falls as 1/√steps. */
static uint64_t steps_for_target(mb_muca *self, double error)
{
    if (isnan(self->settings->target_error))
        return fewest_steps(self);
    self->progress->last_error = error;
    double excess = error / self->settings->target_error;
    double factor = excess <= 1 ? 0 : isnan(excess) ? 4 : CLAMP(1.1 * excess * excess, 1.2, 4);
    return MIN((uint64_t)ceil(factor * (double)steps_taken(self)), most_steps(self));
}

static uint64_t steps_for_checks(const mb_muca *self)
{
    uint64_t cap = MOST_GROWTH * MAX(usual_steps(self), (uint64_t)self->model.relaxation);
    return MIN(2 * steps_taken(self), MIN(cap, most_steps(self)));
}

static bool may_thermalise_longer(const mb_muca *self)
{
    return self->settings->thermalisation == MB_AUTOMATIC &&
           self->progress->begin < MOST_GROWTH * MAX(first_thermalisation(self), 1);
}

void mb_muca_review_lengths(mb_muca *self)
{
    const mb_muca_progress *progress = self->progress;
    const uint64_t taken = steps_taken(self);
    const double error = mb_muca_error(self);
    uint64_t steps = steps_for_target(self, error);
    if (steps <= taken && isnan(error)) {
        steps = steps_for_checks(self);
    } else if (steps <= taken) {
        g_auto(mb_muca_sample) sample = mb_muca_sample_of(self, self->model.tally, NULL);
        const mb_muca_checks checks = mb_muca_check(&sample);
        const mb_density density = mb_muca_density(self, &sample);
        if (checks.tau_is_unresolved || mb_density_lacks_samples(&density))
            steps = steps_for_checks(self);
        if (checks.equilibrium != MB_SETTLED && may_thermalise_longer(self)) {
            begin_at(self, MAX(progress->position, 2 * progress->begin), MAX(steps, taken));
            return;
        }
    }
    if (steps > taken)
        resize(self, steps);
}

static bool change_thermalisation(mb_muca *self, mb_error *error)
{
    const mb_muca_progress *progress = self->progress;
    const uint64_t wanted = first_thermalisation(self);
    const uint64_t made = MIN(progress->position, progress->begin);
    if (wanted < made)
        return mb_refuse(error,
                         "simulation.thermalisation" MB_CAUSE "this run has made %" PRIu64 " "
                         "steps of it" MB_REMEDY
                         "Ask for at least that many, or start afresh in another folder",
                         made);
    if (wanted != progress->begin)
        begin_at(self, MAX(wanted, progress->position), progress->end - progress->begin);
    return true;
}

bool mb_muca_change_lengths(mb_muca *self, const mb_checkpoint *checkpoint, mb_error *error)
{
    const mb_muca_progress *progress = self->progress;
    /* The samples so far stay valid at another interval. Format 1 does not store it. */
    if (self->settings->magnetisation_interval ||
        MB_RECORDED_REAL(checkpoint, mb_muca_values, magnetisation_interval) > 0)
        *self->order_interval = 0;
    if (*self->order_interval == 0) {
        uint64_t steps = progress->end - progress->begin;
        bool aimed = MB_RECORDED_REAL(checkpoint, mb_muca_values, target_error) > 0;
        space_order_samples(self, aimed ? MIN(steps, pilot_steps(self)) : steps,
                            FEWEST_ORDER_SAMPLES);
    }
    if (self->settings->thermalisation != MB_AUTOMATIC &&
        MB_CHANGED(checkpoint, mb_muca_values, thermalisation) &&
        !change_thermalisation(self, error))
        return false;
    const uint64_t taken = steps_taken(self);
    const bool none = self->settings->production == 0;
    if (none || most_steps(self) < taken)
        return mb_refuse(error,
                         "simulation.production" MB_CAUSE "this run has made %" PRIu64 " updates "
                         "of it" MB_REMEDY "Ask for more, or start afresh in another folder",
                         taken * self->groups.walkers);
    if (MB_CHANGED(checkpoint, mb_muca_values, production) ||
        MB_CHANGED(checkpoint, mb_muca_values, target_error))
        resize(self, MAX(taken, fewest_steps(self)));
    return true;
}
