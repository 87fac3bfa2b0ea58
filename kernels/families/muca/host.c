/* The host's side of the multicanonical walkers on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/families/muca/tables.h"
#include "physics/random/random.h"

#include <string.h>

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_walk_tables sizes;
    mb_walk_view shape;
    uint64_t walkers, group_size;
    bool image, wrapping_totals;

    mb_walk_lattices lattices;
    mb_buffer *bins, *table, *totals;

    mb_walk_stream stream;
    uint64_t first, step;
    uint64_t *collected;        /* totals taken from the device, and not yet saved */
    uint64_t uncollected_steps; /* in the device's totals */
} device_walkers;

void *mb_walk_create(const mb_walk_model *model, mb_queue *queue, mb_program *program,
                     const json_t *problem, const json_t *knobs, const mb_plan *plan,
                     G_GNUC_UNUSED mb_error *error)
{
    device_walkers *self = g_new(device_walkers, 1);
    *self = (device_walkers){
        .queue = queue,
        .program = program,
        .plan = *plan,
        .lattices = mb_walk_lattices_new(model, queue, program, problem, knobs),
        .shape = mb_walk_shape(model, problem, (uint64_t)mb_int(problem, "walkers")),
        .walkers = (uint64_t)mb_int(problem, "walkers"),
        .group_size = (uint64_t)mb_int(problem, "group_size"),
        .image = mb_is(knobs, "weights", "image2d"),
        .wrapping_totals = mb_is(knobs, "histogram", "global"),
    };
    const mb_walk_layout *layout = &self->lattices.layout;
    self->sizes = mb_walk_tables_of(model, problem, layout, mb_queue_device(queue));
    self->bins = mb_buffer_new(queue, layout->padded_walkers * sizeof(uint32_t));
    self->totals = mb_buffer_new(queue, self->sizes.totals * sizeof(uint64_t));
    self->table = self->image
                      ? mb_image_new(queue, self->sizes.image_width, self->sizes.image_height,
                                     self->sizes.image_channels, false)
                      : mb_buffer_new(queue, self->shape.entries * sizeof(uint32_t));
    return self;
}

void mb_walk_destroy(void *walkers)
{
    device_walkers *self = walkers;
    mb_walk_lattices_clear(&self->lattices);
    mb_buffer_free(self->bins);
    mb_buffer_free(self->totals);
    mb_buffer_free(self->table);
    g_free(self->collected);
    g_free(self);
}

static void load_table(device_walkers *self, const mb_field *table)
{
    const mb_walk_tables *sizes = &self->sizes;
    if (!self->image) {
        mb_buffer_write(self->table, 0, table->data, table->count * table->size);
        return;
    }
    size_t words = sizes->image_width * sizes->image_height * sizes->image_channels;
    g_autofree uint32_t *texels = g_new0(uint32_t, words);
    memcpy(texels, table->data, table->count * table->size);
    mb_buffer_write(self->table, 0, texels, words * sizeof *texels);
}

/* Padding lanes are parked where nothing moves them. */
static void load_bins(device_walkers *self, const uint32_t *bins)
{
    mb_buffer_write(self->bins, 0, bins, self->walkers * sizeof *bins);
    size_t padding = self->lattices.layout.padded_walkers - self->walkers;
    g_autofree uint32_t *parked = g_new(uint32_t, padding);
    for (size_t i = 0; i < padding; i++)
        parked[i] = (uint32_t)mb_walk_parked(&self->shape);
    if (padding)
        mb_buffer_write(self->bins, self->walkers * sizeof *bins, parked, padding * sizeof *parked);
}

static void clear_totals(device_walkers *self)
{
    if (self->uncollected_steps)
        mb_buffer_zero(self->totals);
    self->uncollected_steps = 0;
}

bool mb_walk_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    device_walkers *self = walkers;
    if (roles & MB_SHARED) {
        self->stream = *(const mb_walk_stream *)mb_state_field(state, "stream")->data;
        self->first = state->first;
        self->step = state->step;
        load_table(self, mb_state_field(state, "table"));
    }
    if (roles & MB_SUMMARY)
        load_bins(self, mb_state_field(state, "bin")->data);
    if (roles & MB_TALLY) {
        clear_totals(self);
        g_clear_pointer(&self->collected, g_free);
    }
    if (roles & MB_LATTICE)
        return mb_walk_lattices_transfer(&self->lattices, mb_state_field(state, "spins")->data,
                                         false, error);
    return mb_queue_ok(self->queue, error);
}

static size_t tally_count(const device_walkers *self)
{
    return self->shape.groups * self->shape.bins * self->shape.columns;
}

/* Adds the device's totals to `sums`, less the steps of padding lanes, and clears them. */
static void collect_totals(device_walkers *self, uint64_t *sums)
{
    const mb_walk_view *shape = &self->shape;
    const size_t count = tally_count(self);
    g_autofree uint32_t *words = g_new(uint32_t, 2 * count);
    if (!mb_buffer_read(self->totals, 0, words, 2 * count * sizeof *words))
        return;
    for (size_t i = 0; i < count; i++)
        sums[i] += words[2 * i] | (uint64_t)words[2 * i + 1] << 32;

    uint64_t counted = self->lattices.layout.padded_walkers;
    if (self->group_size)
        counted = MIN(counted, shape->groups * self->group_size);
    /* They sit in the last group, and count in the last column of their bin. */
    size_t row = (shape->groups - 1) * shape->bins + mb_walk_parked(shape);
    sums[(row + 1) * shape->columns - 1] -= (counted - self->walkers) * self->uncollected_steps;
    clear_totals(self);
}

bool mb_walk_launch(void *walkers, uint64_t steps, mb_error *error)
{
    device_walkers *self = walkers;
    if (self->wrapping_totals && self->uncollected_steps + steps > self->plan.max_steps) {
        if (!self->collected)
            self->collected = g_new0(uint64_t, tally_count(self));
        collect_totals(self, self->collected);
    }
    while (steps > 0) {
        uint64_t taken = MIN(steps, mb_stream_room(self->step));
        mb_block counter = mb_stream_counter(self->stream.seed, self->stream.epoch, self->step);
        uint32_t first = (uint32_t)self->first;
        uint32_t begin = (uint32_t)(self->step % 4);
        uint32_t end = begin + (uint32_t)taken;
        MB_LAUNCH(self->program, self->plan.kernel, self->plan.global, self->plan.local,
                  MB_BUFFER(self->lattices.cells), MB_BUFFER(self->bins), MB_BUFFER(self->table),
                  MB_BUFFER(self->totals), MB_VALUE(first), MB_VALUE(counter), MB_VALUE(begin),
                  MB_VALUE(end), MB_VALUE(self->stream.float_sites));
        self->step += taken;
        self->uncollected_steps += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

bool mb_walk_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    device_walkers *self = walkers;
    state->step = self->step;
    mb_fetch_field(self->bins, state, "bin", roles);
    if (roles & MB_TALLY) {
        uint64_t *tally = mb_state_field(state, "tally")->data;
        collect_totals(self, tally);
        for (size_t i = 0; self->collected && i < tally_count(self); i++)
            tally[i] += self->collected[i];
        g_clear_pointer(&self->collected, g_free);
    }
    if (roles & MB_LATTICE)
        return mb_walk_lattices_transfer(&self->lattices, mb_state_field(state, "spins")->data,
                                         true, error);
    return mb_queue_ok(self->queue, error);
}
