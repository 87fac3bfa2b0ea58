/* Thermalisation and production, and what the host samples on the way. */
#include "physics/methods/multicanonical/private.h"

enum {
    PROBES = 1024, /* reads of the walkers' bins, for round trips */
    PROBES_PER_RELAXATION = 32,
    END_ZONES = 16, /* an end of the range is this fraction of it */
};

uint64_t mb_muca_probe_interval(const mb_muca *self)
{
    return (uint64_t)(self->model.relaxation / PROBES_PER_RELAXATION) + 1;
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
    uint64_t interval = *self->order_interval;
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

static mb_segment plan_segment(mb_muca *self)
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
    return (mb_segment){to - from, from == progress->begin ? MB_TALLY : 0,
                        (to == goal ? MB_TALLY : 0) | (to == order_sample ? MB_LATTICE : 0)};
}

mb_segment mb_muca_begin_production(mb_muca *self)
{
    if (self->settings->production == 0)
        return (mb_segment){0};
    mb_muca_plan_lengths(self);
    return self->settings->in_blocks ? mb_muca_begin_blocks(self) : plan_segment(self);
}

static void take_in_segment(mb_muca *self)
{
    uint64_t position = self->progress->position;
    if (position == next_probe(self, position - 1))
        probe(self);
    if (position == next_order_sample(self, position - 1))
        sample_order(self);
    if (position == self->progress->half)
        mb_muca_keep_first_half(self);
}

mb_segment mb_muca_produce(mb_muca *self)
{
    if (self->progress->phase != MB_IDLE)
        take_in_segment(self);
    if (self->progress->position == self->progress->end)
        mb_muca_review_lengths(self);
    return plan_segment(self);
}
