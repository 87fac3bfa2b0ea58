/* cudamuca's production: blocks in time, each with a random stream of its own. A run that is
 * resumed with more production lengthens every block, so that they stay equal. */
#include "physics/methods/multicanonical/private.h"

#include <inttypes.h>

enum { THERMALISATION_SEED = 1000, PRODUCTION_SEED = 2000 }; /* cudamuca adds these to the seed */

static uint64_t wanted_steps(const mb_muca *self)
{
    return self->settings->production / self->groups.walkers / MB_CUDAMUCA_BLOCKS;
}

static uint64_t steps_in(const mb_muca *self, size_t block)
{
    size_t index = self->progress->iterations + block;
    return index < mb_muca_records(self) ? mb_muca_record_at(self, index).steps : 0;
}

/* The block that is under way, or comes next. */
static size_t shortest_block(const mb_muca *self)
{
    size_t shortest = 0;
    for (size_t block = 1; block < MB_CUDAMUCA_BLOCKS; block++)
        shortest = steps_in(self, block) < steps_in(self, shortest) ? block : shortest;
    return shortest;
}

mb_segment mb_muca_begin_blocks(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    progress->schedule = (mb_cudamuca_schedule){0};
    progress->end = progress->begin + MB_CUDAMUCA_BLOCKS * wanted_steps(self);
    progress->position = progress->begin;
    for (size_t block = 0; block < MB_CUDAMUCA_BLOCKS; block++)
        progress->position += steps_in(self, block);
    progress->phase = MB_THERMALISING;
    /* A run that is rebuilt twice must not thermalise to the same lattices. */
    self->model.restart_stream(&self->model, THERMALISATION_SEED, (uint32_t)steps_in(self, 0));
    return (mb_segment){progress->begin, MB_SHARED, 0};
}

static void take_in_block(mb_muca *self)
{
    const size_t bins = self->model.spectrum.bins;
    const size_t index = self->progress->iterations + shortest_block(self);
    if (index == mb_muca_records(self)) {
        mb_muca_record_tally(self);
        return;
    }
    g_array_index(self->lengths, uint64_t, 2 * index + 1) += self->progress->schedule.steps;
    for (size_t bin = 0; bin < bins; bin++)
        g_array_index(self->histograms, uint64_t, index * bins + bin) += self->model.tally[bin];
}

mb_segment mb_muca_produce_blocks(mb_muca *self)
{
    mb_muca_progress *progress = self->progress;
    if (progress->phase == MB_BLOCK)
        take_in_block(self);
    const size_t block = shortest_block(self);
    const uint64_t made = steps_in(self, block);
    if (made >= wanted_steps(self))
        return (mb_segment){0};
    progress->phase = MB_BLOCK;
    progress->schedule.steps = wanted_steps(self) - made;
    progress->position += progress->schedule.steps;
    self->model.restart_stream(&self->model, PRODUCTION_SEED, (uint32_t)block);
    self->model.state->step += made;
    return (mb_segment){progress->schedule.steps, MB_SHARED | MB_TALLY, MB_TALLY};
}

bool mb_muca_change_blocks(mb_muca *self, mb_segment *under_way, mb_error *error)
{
    mb_muca_progress *progress = self->progress;
    const bool in_block = progress->phase == MB_BLOCK;
    const uint64_t before = steps_in(self, shortest_block(self));
    const uint64_t made = in_block ? progress->schedule.steps - under_way->steps : 0;
    uint64_t longest = MAX(before + made, progress->end > 0);
    for (size_t block = 0; block < MB_CUDAMUCA_BLOCKS; block++)
        longest = MAX(longest, steps_in(self, block));
    if (wanted_steps(self) < longest)
        return mb_refuse(error,
                         "-p" MB_CAUSE "this run has blocks of %" PRIu64 " updates" MB_REMEDY
                         "Ask for at least %" PRIu64 ", or start afresh in another folder",
                         longest, longest * MB_CUDAMUCA_BLOCKS);
    if (progress->end > 0)
        progress->end = progress->begin + MB_CUDAMUCA_BLOCKS * wanted_steps(self);
    if (in_block) {
        progress->position -= progress->schedule.steps;
        progress->schedule.steps = wanted_steps(self) - before;
        progress->position += progress->schedule.steps;
        under_way->steps = progress->schedule.steps - made;
    }
    return true;
}

bool mb_muca_restore_block(void *method, const double *ln_w, const uint64_t *histogram)
{
    mb_muca *self = method;
    self->progress->schedule = (mb_cudamuca_schedule){.steps = mb_muca_steps_in(self, histogram)};
    for (size_t bin = 0; bin < self->model.spectrum.bins; bin++)
        if (self->model.spectrum.open[bin] && ln_w[bin] != self->ln_w[bin])
            return false;
    return self->progress->converged && mb_muca_record_histogram(self, histogram).steps > 0;
}
