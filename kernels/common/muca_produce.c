/* Thermalisation and production, and what the host samples on the way. */
#include "kernels/common/muca_private.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_RELAXATIONS = 10000, /* of production, over all walkers */
    CROWD = 16384,               /* walkers, beyond which thermalisation grows */
    PROBES = 1024,               /* looks at the walkers' bins, for round trips */
    PROBES_PER_RELAXATION = 32,
    END_ZONES = 16, /* an end of the range is this fraction of it */
    SWEEPS_PER_ORDER_SAMPLE = 64,
    FEWEST_ORDER_SAMPLES = 16,
    THERMALISATION_SEED = 1000, /* cudamuca adds these to the seed */
    PRODUCTION_SEED = 2000,
};

static bool is_set(const mb_muca *self, const char *key)
{
    return json_is_number(json_object_get(self->settings, key));
}

static uint64_t thermalisation_steps(const mb_muca *self)
{
    if (is_set(self, "thermalisation"))
        return (uint64_t)mb_int(self->settings, "thermalisation");
    if (self->cudamuca)
        return (uint64_t)pow((double)self->model.spectrum.sites, MB_CUDAMUCA_EXPONENT);
    /* What is left of the start must stay below an error that falls as 1/√walkers. */
    double crowd = fmax(1, (double)self->groups.walkers / CROWD);
    return (uint64_t)(self->model.relaxation * (1 + log(crowd) / 4));
}

/* Each half needs a step. */
static uint64_t per_walker(const mb_muca *self, double updates)
{
    return (uint64_t)fmax(2, ceil(updates / (double)self->groups.walkers));
}

static uint64_t most_steps(const mb_muca *self)
{
    if (is_set(self, "production"))
        return per_walker(self, mb_real(self->settings, "production"));
    return per_walker(
        self, is_set(self, "target_error") ? 1e18 : DEFAULT_RELAXATIONS * self->model.relaxation);
}

/* With a target, a short first run tells how long the whole must be. */
static uint64_t first_steps(const mb_muca *self)
{
    uint64_t pilot = per_walker(self, DEFAULT_RELAXATIONS * self->model.relaxation / 16);
    return is_set(self, "target_error") ? MIN(pilot, most_steps(self)) : most_steps(self);
}

uint64_t mb_muca_probe_interval(const mb_muca *self)
{
    return (uint64_t)(self->model.relaxation / PROBES_PER_RELAXATION) + 1;
}

uint64_t mb_muca_order_interval(const mb_muca *self)
{
    return MIN(SWEEPS_PER_ORDER_SAMPLE * self->model.spectrum.sites,
               MAX(first_steps(self) / FEWEST_ORDER_SAMPLES, 1));
}

/* The first stop after `position` of each kind; UINT64_MAX if there is none. */
static uint64_t next_probe(const mb_muca *self, uint64_t position)
{
    uint64_t interval = mb_muca_probe_interval(self);
    return position / interval < PROBES ? (position / interval + 1) * interval : UINT64_MAX;
}

static uint64_t next_order_sample(const mb_muca *self, uint64_t position)
{
    uint64_t begin = self->progress->begin;
    if (!self->moments || position < begin)
        return UINT64_MAX;
    uint64_t interval = mb_muca_order_interval(self);
    return begin + ((position - begin) / interval + 1) * interval;
}

static void probe(mb_muca *self)
{
    size_t first = mb_first_open(&self->model.spectrum);
    size_t last = mb_last_open(&self->model.spectrum);
    size_t zone = (last - first) / END_ZONES;
    uint64_t watched = 0;
    for (size_t walker = 0; walker < self->groups.walkers; walker++) {
        uint32_t bin = self->model.bin[walker];
        uint8_t before = self->last_end[walker];
        uint8_t now = bin <= first + zone ? 1 : bin >= last - zone ? 2 : before;
        watched += before != 0;
        self->progress->passages += before != 0 && now != before;
        self->last_end[walker] = now;
    }
    self->progress->watched_steps += watched * mb_muca_probe_interval(self);
}

static void sample_order(mb_muca *self)
{
    const mb_muca_model *model = &self->model;
    g_autofree double *values = g_new(double, self->groups.size);
    for (size_t group = 0; group < mb_group_count(self->groups); group++) {
        size_t first = group * self->groups.size;
        size_t count = mb_group_walkers(self->groups, group);
        model->order(model, first, count, values);
        for (size_t i = 0; i < count; i++) {
            size_t row = group * model->spectrum.bins + model->bin[first + i];
            double *sums = self->moments + row * MB_MOMENTS;
            double square = values[i] * values[i];
            sums[0] += 1;
            sums[1] += values[i];
            sums[2] += square;
            sums[3] += square * square;
        }
    }
}

static void keep_first_half(mb_muca *self)
{
    memcpy(self->early, self->model.tally,
           mb_group_count(self->groups) * mb_muca_group_cells(self) * sizeof *self->early);
    self->progress->early_steps = self->progress->position - self->progress->begin;
}

/* Move the end out to where the error, falling as 1/√steps, should have met the target. */
static void aim_at_target(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    progress->last_error = mb_muca_error(self);
    double excess = progress->last_error / mb_real(self->settings, "target_error");
    if (excess <= 1)
        return;
    uint64_t done = progress->end - progress->begin;
    double factor = isnan(excess) ? 4 : CLAMP(1.1 * excess * excess, 1.2, 4);
    uint64_t steps = MIN((uint64_t)ceil(factor * (double)done), most_steps(self));
    progress->end = progress->begin + steps;
    if (steps / 2 > done)
        progress->half = progress->begin + steps / 2;
    else if (steps > 3 * progress->early_steps && 3 * done < 2 * steps)
        keep_first_half(self);
}

static mb_stretch plan_stretch(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    uint64_t from = progress->position;
    uint64_t goal = from < progress->begin  ? progress->begin
                    : from < progress->half ? progress->half
                                            : progress->end;
    uint64_t order_sample = next_order_sample(self, from);
    uint64_t to = MIN(goal, MIN(next_probe(self, from), order_sample));
    progress->position = to;
    progress->phase = from < progress->begin ? MB_THERMALISING : MB_PRODUCING;
    return (mb_stretch){to - from, from == progress->begin ? MB_TALLY : 0,
                        (to == goal ? MB_TALLY : 0) | (to == order_sample ? MB_LATTICE : 0)};
}

mb_stretch mb_muca_begin_production(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    if (is_set(self, "production") && mb_int(self->settings, "production") == 0)
        return (mb_stretch){0};
    progress->begin = thermalisation_steps(self);
    if (!mb_flag(self->settings, MB_MUCA_BLOCKS)) {
        progress->half = progress->begin + first_steps(self) / 2;
        progress->end = progress->begin + first_steps(self);
        return plan_stretch(self);
    }
    uint64_t steps = (uint64_t)mb_int(self->settings, "production") / self->groups.walkers;
    progress->schedule = (mb_cudamuca_schedule){.steps = steps / MB_CUDAMUCA_BLOCKS};
    progress->end = progress->begin + MB_CUDAMUCA_BLOCKS * progress->schedule.steps;
    progress->position = progress->begin;
    progress->phase = MB_THERMALISING;
    self->model.restart_stream(&self->model, THERMALISATION_SEED, 0);
    return (mb_stretch){progress->begin, MB_SHARED, 0};
}

mb_stretch mb_muca_produce(mb_muca *self)
{
    const mb_muca_progress *progress = self->progress;
    uint64_t position = progress->position;
    if (position == next_probe(self, position - 1))
        probe(self);
    if (position == next_order_sample(self, position - 1))
        sample_order(self);
    if (position == progress->half)
        keep_first_half(self);
    if (position == progress->end && is_set(self, "target_error"))
        aim_at_target(self);
    return plan_stretch(self);
}

mb_stretch mb_muca_produce_blocks(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    if (progress->phase == MB_BLOCK)
        mb_muca_remember(self);
    size_t block = mb_muca_records(self) - progress->iterations;
    if (block == MB_CUDAMUCA_BLOCKS)
        return (mb_stretch){0};
    progress->phase = MB_BLOCK;
    progress->position += progress->schedule.steps;
    self->model.restart_stream(&self->model, PRODUCTION_SEED, (uint32_t)block);
    return (mb_stretch){progress->schedule.steps, MB_SHARED | MB_TALLY, MB_TALLY};
}
