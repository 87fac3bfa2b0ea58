/* How many walkers there are, and how long each phase lasts. What the user gives is obeyed, and the
 * rest grows until the checks pass. */
#include "physics/methods/ladder/private.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    WALKER_UNIT = 16 * MB_LADDER_GROUPS, /* each group then fills the widest vectors */
    FEWEST_STEPS = 8,                    /* of an automatic production, or half of the pilot */
    MOST_GROWTH = 64,                    /* of an automatic length, for the sake of the checks */
    MOST_RESTARTS = 4,                   /* of a production whose halves differ, at most */
};

/* The share of the flips that default walkers may spend before production, to fill a GPU. */
static const double affordable_overhead = 0.06;

/* The ladder is about 2.7 √sites standard deviations of the energy long. With fewer than three
 * walkers in each, the error at one energy rests on too few groups, and is now and then far off. */
uint64_t mb_ladder_fewest_walkers(mb_ladder_scales scales)
{
    return (uint64_t)fmax(8 * sqrt((double)scales.sites), 2 * MB_LADDER_GROUPS);
}

uint64_t mb_ladder_pilot_steps(mb_ladder_scales scales)
{
    return (uint64_t)fmax(ceil(scales.relaxation / 2), FEWEST_STEPS);
}

static double steps_to_target(mb_ladder_scales scales, double target_error)
{
    return scales.unit_flips / (target_error * target_error) / (double)scales.step_flips;
}

/* What is left of the start must stay below an error that falls as 1/√walkers. */
uint64_t mb_ladder_thermalisation(mb_ladder_scales scales, uint64_t walkers)
{
    return (uint64_t)ceil(scales.relaxation * (1.5 + log((double)walkers) / 2));
}

uint64_t mb_ladder_walkers(mb_ladder_scales scales, double target_error)
{
    uint64_t walkers = mb_round_up(2 * mb_ladder_fewest_walkers(scales), WALKER_UNIT);
    for (uint64_t more = 2 * walkers; target_error > 0 && more <= scales.filling_walkers;
         more *= 2) {
        const uint64_t before =
            2 * mb_ladder_pilot_steps(scales) + mb_ladder_thermalisation(scales, more);
        if ((double)(more * before) <= affordable_overhead * steps_to_target(scales, target_error))
            walkers = more;
    }
    return walkers;
}

static uint64_t first_thermalisation(const mb_ladder *self)
{
    return self->settings->thermalisation != MB_AUTOMATIC
               ? self->settings->thermalisation
               : mb_ladder_thermalisation(self->model.scales, self->groups.walkers);
}

/* Each half needs a step. */
static uint64_t most_steps(const mb_ladder *self)
{
    const double flips = self->settings->production != MB_AUTOMATIC
                             ? (double)self->settings->production
                             : mb_setting_named(mb_ladder_settings, "production")->high;
    const double each = flips / (double)self->groups.walkers;
    return (uint64_t)fmax(ceil(each / (double)self->model.scales.step_flips), 2);
}

/* With a target, about half of what that will take. */
static uint64_t first_steps(const mb_ladder *self)
{
    const double target = self->settings->target_error;
    if (isnan(target) && self->settings->production != MB_AUTOMATIC)
        return most_steps(self);
    const double steps =
        target > 0 ? steps_to_target(self->model.scales, target) / 2 / (double)self->groups.walkers
                   : 16 * self->model.scales.relaxation;
    return (uint64_t)fmin(fmax(steps, FEWEST_STEPS), (double)most_steps(self));
}

/* Any production before `begin` becomes thermalisation. */
static void begin_at(mb_ladder *self, uint64_t begin, uint64_t steps)
{
    mb_ladder_progress *progress = self->progress;
    *progress = (mb_ladder_progress){progress->phase, progress->pilot_steps, progress->position,
                                     begin,           begin + steps / 2,     .end = begin + steps};
}

void mb_ladder_plan_lengths(mb_ladder *self)
{
    begin_at(self, first_thermalisation(self), first_steps(self));
}

static uint64_t steps_taken(const mb_ladder *self)
{
    return self->progress->position - MIN(self->progress->position, self->progress->begin);
}

static void keep_first_half(mb_ladder *self)
{
    const mb_spectrum *spectrum = &self->model.spectrum;
    memcpy(self->early, self->model.tally,
           mb_group_count(self->groups) * spectrum->bins * mb_moves(spectrum) * sizeof(uint64_t));
    self->progress->early_steps = steps_taken(self);
}

/* Move the end of production, and the cut between its halves if that can come nearer the middle. */
static void resize(mb_ladder *self, uint64_t steps)
{
    mb_ladder_progress *progress = self->progress;
    const uint64_t taken = steps_taken(self);
    progress->end = progress->begin + steps;
    const bool anew = progress->early_steps == 0 || 4 * taken <= 3 * steps;
    progress->half = progress->begin + (anew ? MAX(taken, steps / 2) : progress->early_steps);
}

/* The error falls as 1/√steps. */
static uint64_t steps_for_target(const mb_ladder *self, double error)
{
    const double excess = error / self->settings->target_error;
    const double factor = excess > 1 ? CLAMP(1.1 * excess * excess, 1.15, 4) : 1;
    return (uint64_t)fmin(ceil(factor * (double)steps_taken(self)), (double)most_steps(self));
}

static uint64_t steps_for_checks(const mb_ladder *self)
{
    const uint64_t usual = MAX(first_steps(self), (uint64_t)(16 * self->model.scales.relaxation));
    const uint64_t cap =
        self->settings->production == MB_AUTOMATIC ? MOST_GROWTH * usual : UINT64_MAX;
    return MIN(2 * steps_taken(self), MIN(cap, most_steps(self)));
}

static void review(mb_ladder *self)
{
    mb_ladder_progress *progress = self->progress;
    const uint64_t taken = steps_taken(self);
    g_auto(mb_ladder_estimate) estimate = {0};
    mb_ladder_estimate_init(&estimate, self);
    const double error = progress->last_error = mb_density_error(&estimate.density);
    uint64_t steps = steps_for_target(self, error);
    if (steps <= taken && (isnan(error) || mb_density_lacks_samples(&estimate.density)))
        steps = steps_for_checks(self);
    if (steps > taken)
        resize(self, steps);
    else if (self->settings->thermalisation == MB_AUTOMATIC &&
             progress->begin < MOST_RESTARTS * (first_thermalisation(self) + taken) &&
             mb_ladder_halves_sigma(self) > MB_LADDER_SIGMA_LIMIT)
        begin_at(self, MAX(progress->position, 2 * progress->begin), taken);
}

mb_segment mb_ladder_produce(mb_ladder *self)
{
    mb_ladder_progress *progress = self->progress;
    const uint64_t from = progress->position;
    if (from == progress->end)
        review(self);
    if (from == progress->half)
        keep_first_half(self);
    if (from < progress->begin) {
        progress->position = progress->begin;
        return (mb_segment){.steps = progress->begin - from};
    }
    progress->position = from < progress->half ? progress->half : progress->end;
    return (mb_segment){progress->position - from, from == progress->begin ? MB_TALLY : 0,
                        MB_TALLY};
}

bool mb_ladder_resume(void *method, const mb_checkpoint *kept, mb_segment *under_way,
                      mb_error *error)
{
    mb_ladder *self = method;
    mb_ladder_progress *progress = self->progress;
    if (progress->phase != MB_LADDER_BUILT)
        return true;
    /* The rest of the segment is planned anew. */
    progress->position -= under_way->steps;
    under_way->steps = 0;

    if (MB_CHANGED(kept, mb_ladder_values, thermalisation)) {
        const uint64_t least = self->settings->thermalisation == MB_AUTOMATIC ? progress->begin : 0;
        const uint64_t wanted = MAX(first_thermalisation(self), least);
        const uint64_t made = MIN(progress->position, progress->begin);
        if (wanted < made)
            return mb_refuse(error,
                             "simulation.thermalisation" MB_CAUSE "this run has made %" PRIu64 " "
                             "steps of it" MB_REMEDY
                             "Ask for at least that many, or start afresh in another folder",
                             made);
        if (wanted != progress->begin)
            begin_at(self, MAX(wanted, progress->position), progress->end - progress->begin);
    }
    const uint64_t taken = steps_taken(self);
    if (most_steps(self) < taken)
        return mb_refuse(error,
                         "simulation.production" MB_CAUSE "this run has made %" PRIu64 " flips "
                         "of it" MB_REMEDY "Ask for more, or start afresh in another folder",
                         taken * self->groups.walkers * self->model.scales.step_flips);
    const bool has_halves = progress->early_steps > 0 && progress->early_steps < taken;
    if (MB_CHANGED(kept, mb_ladder_values, production) ||
        MB_CHANGED(kept, mb_ladder_values, target_error))
        resize(self, MAX(taken + !has_halves, first_steps(self)));
    return true;
}

bool mb_ladder_split_steps(const void *method, mb_step_split *split)
{
    const mb_ladder *self = method;
    const mb_ladder_progress *progress = self->progress;
    *split = (mb_step_split){
        .fixed = (double)(progress->pilot_steps + first_thermalisation(self)),
        .shared = (double)steps_taken(self) * (double)self->groups.walkers,
        .least = FEWEST_STEPS,
        .fewest_walkers = mb_ladder_walkers(self->model.scales, NAN),
        .target_error = self->settings->production == MB_AUTOMATIC ? progress->last_error : 0};
    return true;
}
