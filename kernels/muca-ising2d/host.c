/* The walkers on a device: buffers, transfers and launches. */
#include "kernels/common/random.h"
#include "kernels/muca-ising2d/model.h"

#include <string.h>

enum { STAGING_BYTES = 16 << 20, CONVERT_GROUP = 32, CONVERT_ITEMS = 1 << 16 };

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_ising_layout layout;
    mb_ising_view shape;
    uint64_t walkers, group_size;
    bool image, wrapping_totals;

    mb_buffer *lattices, *bins, *table, *totals;
    mb_buffer *staging; /* plain lattices of `staged_items` work-items */
    uint64_t staged_items;

    mb_ising_stream stream;
    uint64_t first, step;
    uint64_t *collected;        /* totals taken from the device, and not yet saved */
    uint64_t uncollected_steps; /* in the device's totals */
} ising_walkers;

void *mb_ising_create(mb_queue *queue, mb_program *program, const json_t *problem,
                      const json_t *knobs, const mb_plan *plan, mb_error *error)
{
    ising_walkers *self = g_new(ising_walkers, 1);
    *self = (ising_walkers){
        .queue = queue,
        .program = program,
        .plan = *plan,
        .layout = mb_ising_layout_of(problem, knobs, mb_queue_device(queue)),
        .shape = mb_ising_shape(problem, (uint64_t)mb_int(problem, "walkers")),
        .walkers = (uint64_t)mb_int(problem, "walkers"),
        .group_size = (uint64_t)mb_int(problem, "group_size"),
        .image = mb_is(knobs, "weights", "image2d"),
        .wrapping_totals = mb_is(knobs, "histogram", "global"),
    };
    const mb_ising_layout *layout = &self->layout;
    uint64_t plain_bytes = layout->item_walkers * self->shape.words * sizeof(uint32_t);
    self->staged_items = CLAMP(STAGING_BYTES / plain_bytes, 1, plan->global);
    self->staging = mb_buffer_new(queue, self->staged_items * plain_bytes);
    self->lattices = mb_buffer_new(queue, plan->global * layout->item_bytes);
    self->bins = mb_buffer_new(queue, layout->padded_walkers * sizeof(uint32_t));
    self->totals = mb_buffer_new(queue, layout->totals * sizeof(uint64_t));
    self->table = self->image
                      ? mb_image_new(queue, layout->image_width, layout->image_height,
                                     layout->image_channels, false)
                      : mb_buffer_new(queue, mb_ising_table_entries(problem) * sizeof(uint32_t));
    if (mb_queue_ok(queue, error))
        return self;
    mb_ising_destroy(self);
    return NULL;
}

void mb_ising_destroy(void *walkers)
{
    ising_walkers *self = walkers;
    mb_buffer_free(self->staging);
    mb_buffer_free(self->lattices);
    mb_buffer_free(self->bins);
    mb_buffer_free(self->totals);
    mb_buffer_free(self->table);
    g_free(self->collected);
    g_free(self);
}

/* Moves the lattices through the staging buffer, a part at a time. Spare lanes stay zero. */
static bool transfer_lattices(ising_walkers *self, uint32_t *spins, uint32_t to_plain,
                              mb_error *error)
{
    const uint64_t width = self->layout.item_walkers;
    for (uint64_t done = 0; done < self->walkers; done += self->staged_items * width) {
        uint64_t count = MIN(self->staged_items * width, self->walkers - done);
        uint32_t *part = spins + done * self->shape.words;
        size_t bytes = count * self->shape.words * sizeof *spins;
        uint32_t first_item = (uint32_t)(done / width);
        uint32_t items = (uint32_t)((count + width - 1) / width);
        if (!to_plain && count % width)
            mb_buffer_zero(self->staging);
        if (!to_plain)
            mb_buffer_write(self->staging, 0, part, bytes);
        const mb_argument arguments[] = {MB_BUFFER(self->lattices), MB_BUFFER(self->staging),
                                         MB_VALUE(first_item), MB_VALUE(items), MB_VALUE(to_plain)};
        size_t groups = MIN(count * self->shape.words, CONVERT_ITEMS - 1) / CONVERT_GROUP + 1;
        size_t local = MIN(CONVERT_GROUP, mb_queue_device(self->queue)->max_group);
        mb_launch(self->program, "convert", arguments, G_N_ELEMENTS(arguments), groups * local,
                  local);
        if (to_plain)
            mb_buffer_read(self->staging, 0, part, bytes);
    }
    return mb_queue_finish(self->queue, NULL, error);
}

static void load_table(ising_walkers *self, const mb_field *table)
{
    const mb_ising_layout *layout = &self->layout;
    if (!self->image) {
        mb_buffer_write(self->table, 0, table->data, table->count * table->size);
        return;
    }
    size_t words = layout->image_width * layout->image_height * layout->image_channels;
    g_autofree uint32_t *texels = g_new0(uint32_t, words);
    memcpy(texels, table->data, table->count * table->size);
    mb_buffer_write(self->table, 0, texels, words * sizeof *texels);
}

/* Spare lanes are parked in bin N − 1, where nothing moves them; see fill_table. */
static void load_bins(ising_walkers *self, const uint32_t *bins)
{
    mb_buffer_write(self->bins, 0, bins, self->walkers * sizeof *bins);
    size_t spare = self->layout.padded_walkers - self->walkers;
    g_autofree uint32_t *parked = g_new(uint32_t, spare);
    for (size_t i = 0; i < spare; i++)
        parked[i] = (uint32_t)self->shape.sites - 1;
    if (spare)
        mb_buffer_write(self->bins, self->walkers * sizeof *bins, parked, spare * sizeof *parked);
}

static void clear_totals(ising_walkers *self)
{
    if (self->uncollected_steps)
        mb_buffer_zero(self->totals);
    self->uncollected_steps = 0;
}

bool mb_ising_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    ising_walkers *self = walkers;
    if (roles & MB_SHARED) {
        self->stream = *(const mb_ising_stream *)mb_state_field(state, "stream")->data;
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
        return transfer_lattices(self, mb_state_field(state, "spins")->data, false, error);
    return mb_queue_ok(self->queue, error);
}

static size_t tally_count(const ising_walkers *self)
{
    return self->shape.groups * self->shape.bins * self->shape.columns;
}

/* Adds the device's totals to `sums`, less the steps of spare lanes, and clears them. */
static void collect_totals(ising_walkers *self, uint64_t *sums)
{
    const mb_ising_view *shape = &self->shape;
    const size_t count = tally_count(self);
    g_autofree uint32_t *words = g_new(uint32_t, 2 * count);
    if (!mb_buffer_read(self->totals, 0, words, 2 * count * sizeof *words))
        return;
    for (size_t i = 0; i < count; i++)
        sums[i] += words[2 * i] | (uint64_t)words[2 * i + 1] << 32;

    uint64_t counted = self->layout.padded_walkers;
    if (self->group_size)
        counted = MIN(counted, shape->groups * self->group_size);
    /* They sit in the last group's bin N − 1, proposing the move of +2. */
    sums[count - shape->columns - 1] -= (counted - self->walkers) * self->uncollected_steps;
    clear_totals(self);
}

bool mb_ising_launch(void *walkers, uint64_t steps, mb_error *error)
{
    ising_walkers *self = walkers;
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
        const mb_argument arguments[] = {
            MB_BUFFER(self->lattices), MB_BUFFER(self->bins), MB_BUFFER(self->table),
            MB_BUFFER(self->totals),   MB_VALUE(first),       MB_VALUE(counter),
            MB_VALUE(begin),           MB_VALUE(end),         MB_VALUE(self->stream.float_sites),
        };
        mb_launch(self->program, self->plan.kernel, arguments, G_N_ELEMENTS(arguments),
                  self->plan.global, self->plan.local);
        self->step += taken;
        self->uncollected_steps += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

bool mb_ising_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    ising_walkers *self = walkers;
    state->step = self->step;
    if (roles & MB_SUMMARY)
        mb_buffer_read(self->bins, 0, mb_state_field(state, "bin")->data,
                       self->walkers * sizeof(uint32_t));
    if (roles & MB_TALLY) {
        uint64_t *tally = mb_state_field(state, "tally")->data;
        collect_totals(self, tally);
        for (size_t i = 0; self->collected && i < tally_count(self); i++)
            tally[i] += self->collected[i];
        g_clear_pointer(&self->collected, g_free);
    }
    if (roles & MB_LATTICE)
        return transfer_lattices(self, mb_state_field(state, "spins")->data, true, error);
    return mb_queue_ok(self->queue, error);
}
