/* The host's side of the bit-sliced lattices on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/families/bitsliced/private.h"

enum { STAGED_CELLS = 1 << 17, THRESHOLD_BITS = 32 };

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_spin_shape shape;
    mb_spin_layout layout;
    uint64_t walkers, measure_every;

    mb_buffer *lattices, *threshold_bits, *passes;
    mb_buffer *summary, *next_summary; /* the latest, and one of zeros */
    bool measured;                     /* the latest is that of the lattices as they are */

    uint32_t seed;
    uint64_t first, step;
} spin_walkers;

static size_t summary_bytes(const spin_walkers *self)
{
    return self->walkers * self->shape.states * sizeof(uint32_t);
}

void *mb_spin_create(const mb_spin_model *model, mb_queue *queue, mb_program *program,
                     const json_t *problem, const json_t *knobs, const mb_plan *plan,
                     G_GNUC_UNUSED mb_error *error)
{
    spin_walkers *self = g_new(spin_walkers, 1);
    *self = (spin_walkers){
        .queue = queue,
        .program = program,
        .plan = *plan,
        .shape = mb_spin_shape_of(model, problem),
        .walkers = (uint64_t)mb_int(problem, "walkers"),
        .measure_every = (uint64_t)mb_int(problem, "measure_every"),
    };
    self->layout = mb_spin_layout_of(&self->shape, problem, knobs);
    self->lattices = mb_buffer_new(queue, self->layout.words * sizeof(uint32_t));
    self->threshold_bits = mb_buffer_new(queue, sizeof(uint32_t[MB_LEVELS][THRESHOLD_BITS]));
    self->passes = mb_buffer_new(queue, sizeof(uint64_t));
    self->summary = mb_buffer_new(queue, summary_bytes(self));
    self->next_summary = mb_buffer_new(queue, summary_bytes(self));
    return self;
}

void mb_spin_destroy(void *walkers)
{
    spin_walkers *self = walkers;
    mb_buffer_free(self->lattices);
    mb_buffer_free(self->threshold_bits);
    mb_buffer_free(self->passes);
    mb_buffer_free(self->summary);
    mb_buffer_free(self->next_summary);
    g_free(self);
}

/* Planes to layers or back. With a byte per spin, each is the transpose of the other. */
static void convert(bool bytes, const uint32_t *from, size_t from_count, size_t from_stride,
                    uint32_t *to, size_t to_count, size_t to_stride)
{
    for (size_t i = 0; i < to_count; i++) {
        uint32_t word = bytes ? 0 : from[i * from_stride];
        for (size_t j = 0; bytes && j < from_count; j++)
            word |= (from[j * from_stride] >> i & 0x01010101U) << j;
        to[i * to_stride] = word;
    }
}

/* `staged` holds `count` cells from `first` on, in the device's order. */
static void convert_cells(const spin_walkers *self, uint32_t *spins, uint32_t *staged, size_t first,
                          size_t count, bool to_device)
{
    const mb_spin_shape *shape = &self->shape;
    const mb_spin_layout *layout = &self->layout;
    for (size_t i = 0; i < count; i++) {
        for (unsigned colour = 0; colour < 2; colour++) {
            uint32_t *planes = mb_cell_planes(shape, spins, (first + i) / shape->cells, colour,
                                              (first + i) % shape->cells);
            uint32_t *layers = staged + (layout->mixed ? 2 * i + colour : colour * count + i);
            if (to_device)
                convert(layout->bytes, planes, shape->planes, 1, layers, layout->layers, 2 * count);
            else
                convert(layout->bytes, layers, layout->layers, 2 * count, planes, shape->planes, 1);
        }
    }
}

static void move_cells(const spin_walkers *self, uint32_t *staged, size_t first, size_t count,
                       bool to_device)
{
    const size_t colours = self->layout.mixed ? 2 : 1; /* in one run of words */
    const size_t bytes = colours * count * sizeof *staged;
    for (size_t run = 0; run < 2 * self->layout.layers; run += colours) {
        size_t offset = (MB_MARGIN + run * self->layout.stride + colours * first) * sizeof *staged;
        if (to_device)
            mb_buffer_write(self->lattices, offset, staged + run * count, bytes);
        else
            mb_buffer_read(self->lattices, offset, staged + run * count, bytes);
    }
}

static void transfer_lattices(const spin_walkers *self, uint32_t *spins, bool to_device)
{
    const size_t cells = self->layout.cells;
    g_autofree uint32_t *staged =
        g_new0(uint32_t, 2 * self->layout.layers * MIN(cells, STAGED_CELLS));
    for (size_t first = 0; first < cells; first += STAGED_CELLS) {
        size_t count = MIN(cells - first, STAGED_CELLS);
        if (!to_device)
            move_cells(self, staged, first, count, false);
        convert_cells(self, spins, staged, first, count, to_device);
        if (to_device)
            move_cells(self, staged, first, count, true);
    }
}

/* Bits past the number's last are 0, and so never make it smaller than the threshold. */
static void load_thresholds(const spin_walkers *self, const uint32_t *thresholds)
{
    uint32_t masks[MB_LEVELS][THRESHOLD_BITS] = {0};
    for (unsigned level = 0; level < MB_LEVELS; level++)
        for (unsigned i = 0; i < self->shape.bits; i++)
            masks[level][i] = -(thresholds[level] >> (self->shape.bits - 1 - i) & 1);
    mb_buffer_write(self->threshold_bits, 0, masks, sizeof masks);
}

bool mb_spin_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    spin_walkers *self = walkers;
    const mb_spin_view view = mb_spin_view_of(state);
    if (roles & MB_SHARED) {
        self->seed = *view.seed;
        self->first = state->first;
        self->step = state->step;
        load_thresholds(self, view.thresholds);
    }
    if (roles & MB_TALLY)
        mb_buffer_zero(self->passes);
    if (roles & MB_LATTICE) {
        transfer_lattices(self, view.spins, true);
        self->measured = false;
    }
    return mb_queue_ok(self->queue, error);
}

static void launch_passes(const spin_walkers *self, uint32_t tile_colour, uint32_t pass,
                          uint32_t end)
{
    int32_t cells = (int32_t)self->layout.cells;
    uint32_t stride = (uint32_t)self->layout.stride;
    uint32_t first_key = (uint32_t)(self->first * self->shape.cells);
    mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, self->seed, self->step, 0);
    MB_LAUNCH(self->program, self->plan.kernel, self->plan.global, self->plan.local,
              MB_BUFFER(self->lattices), MB_VALUE(cells), MB_VALUE(stride),
              MB_BUFFER(self->threshold_bits), MB_BUFFER(self->passes), MB_VALUE(first_key),
              MB_VALUE(counter), MB_VALUE(tile_colour), MB_VALUE(pass), MB_VALUE(end));
}

/* Take one step, or up to `most` if whole lattices stay in local memory. Returns how many. */
static uint64_t launch_steps(const spin_walkers *self, uint64_t most)
{
    const uint32_t passes = 2 * self->shape.hits;
    const mb_spin_layout *layout = &self->layout;
    if (layout->local && layout->tile.count == 1) {
        const uint64_t period = UINT64_C(1) << 32; /* a kernel advances one word of the counter */
        uint64_t steps = MIN(most, period - self->step % period);
        launch_passes(self, 0, 0, (uint32_t)steps * passes);
        return steps;
    }
    const uint32_t tile_colours = self->shape.hits > 1 && layout->tile.count > 1 ? 2 : 1;
    const uint32_t at_once = layout->local && tile_colours == 2 ? passes : 1;
    for (uint32_t tile_colour = 0; tile_colour < tile_colours; tile_colour++)
        for (uint32_t pass = 0; pass < passes; pass += at_once)
            launch_passes(self, tile_colour, pass, pass + at_once);
    return 1;
}

static void launch_measurement(spin_walkers *self)
{
    mb_buffer *filled = self->next_summary;
    self->next_summary = self->summary;
    self->summary = filled;
    int32_t cells = (int32_t)self->layout.cells;
    uint32_t stride = (uint32_t)self->layout.stride;
    MB_LAUNCH(self->program, "measure", self->layout.measure_global, self->plan.local,
              MB_BUFFER(self->lattices), MB_VALUE(cells), MB_VALUE(stride),
              MB_BUFFER(self->summary), MB_BUFFER(self->next_summary));
    self->measured = true;
}

bool mb_spin_launch(void *walkers, uint64_t steps, mb_error *error)
{
    spin_walkers *self = walkers;
    for (const uint64_t end = self->step + steps; self->step < end;) {
        uint64_t until_measurement = self->measure_every - self->step % self->measure_every;
        self->step += launch_steps(self, MIN(end - self->step, until_measurement));
        self->measured = false;
        if (self->step % self->measure_every == 0)
            launch_measurement(self);
    }
    return mb_queue_ok(self->queue, error);
}

bool mb_spin_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    spin_walkers *self = walkers;
    const mb_spin_view view = mb_spin_view_of(state);
    state->step = self->step;
    if (roles & MB_SUMMARY) {
        if (!self->measured)
            launch_measurement(self);
        mb_buffer_read(self->summary, 0, view.summary, summary_bytes(self));
    }
    if (roles & MB_TALLY) {
        uint64_t passes = 0;
        mb_buffer_read(self->passes, 0, &passes, sizeof passes);
        mb_buffer_zero(self->passes);
        *view.passes += passes * self->walkers;
    }
    if (roles & MB_LATTICE)
        transfer_lattices(self, view.spins, false);
    return mb_queue_ok(self->queue, error);
}
