/* The host's side of the Heisenberg lattices on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/heisenberg2d/model.h"

typedef struct {
    mb_heisenberg model;
    mb_spin_strides strides;
    mb_queue *queue;
    mb_program *program;
    size_t walkers, parts, groups, local;
    uint64_t measure_every;
    mb_buffer *spins, *sums;
    mb_buffer *loop_counts, *relax_loop_counts; /* of the work-groups of `sweep` and of `relax` */

    uint32_t first;
    uint64_t step;
    double beta;
    mb_heisenberg_schedule schedule;
    bool measured; /* `sums` belongs to the present spins */
} lattices;

static size_t walker_bytes(const lattices *self)
{
    return self->strides.walker * self->model.real_bytes;
}

void *mb_heisenberg_create(mb_queue *queue, mb_program *program, const json_t *problem,
                           const json_t *knobs, const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    lattices *self = g_new0(lattices, 1);
    self->model = mb_heisenberg_of(problem);
    self->strides = mb_heisenberg_strides(self->model.L, knobs);
    self->queue = queue;
    self->program = program;
    self->walkers = (size_t)mb_int(problem, "walkers");
    self->parts = mb_heisenberg_parts(&self->model);
    self->groups = plan->global / plan->local;
    self->local = plan->local;
    self->measure_every = (uint64_t)mb_int(problem, "measure_every");
    self->spins = mb_buffer_new(queue, self->walkers * walker_bytes(self));
    self->sums = mb_buffer_new(queue, self->walkers * self->parts * MB_SUMS * sizeof(int64_t));
    self->loop_counts = mb_buffer_new(queue, self->groups * sizeof(uint64_t));
    self->relax_loop_counts = mb_buffer_new(queue, self->walkers * self->parts * sizeof(uint64_t));
    return self;
}

void mb_heisenberg_destroy(void *walkers)
{
    lattices *self = walkers;
    mb_buffer_free(self->spins);
    mb_buffer_free(self->sums);
    mb_buffer_free(self->loop_counts);
    mb_buffer_free(self->relax_loop_counts);
    g_free(self);
}

typedef enum { TO_DEVICE, TO_HOST } transfer_direction;

static void copy_real(const lattices *self, transfer_direction direction, double *plain,
                      void *packed, size_t offset)
{
    bool wide = self->model.real_bytes == sizeof(double);
    if (direction == TO_HOST)
        *plain = wide ? ((double *)packed)[offset] : ((float *)packed)[offset];
    else if (wide)
        ((double *)packed)[offset] = *plain;
    else
        ((float *)packed)[offset] = (float)*plain;
}

/* Between one lattice of a state and the `index`th of those packed in the variant's layout. */
static void rearrange(const lattices *self, transfer_direction direction, double *plain,
                      void *packed, size_t index)
{
    const mb_spin_strides *strides = &self->strides;
    const size_t L = self->model.L;
    for (size_t y = 0; y < L; y++) {
        size_t start = index * strides->walker + y * strides->row;
        for (size_t x = 0; x < L; x++) {
            size_t shift = (strides->interleaved ? x : x + y) % 2;
            size_t offset = start + shift * strides->colour + x / 2 * strides->column;
            for (size_t a = 0; a < 3; a++)
                copy_real(self, direction, plain++, packed, offset + a * strides->axis);
        }
    }
}

/* Small lattices travel in batches, as each transfer waits for the device. */
static bool transfer_spins(const lattices *self, transfer_direction direction,
                           const mb_state *state, mb_error *error)
{
    const size_t bytes = walker_bytes(self);
    const size_t batch = CLAMP(((size_t)16 << 20) / bytes, 1, self->walkers);
    g_autofree void *packed = g_try_malloc0_n(batch, bytes);
    if (!packed)
        return mb_fail(error, "the host has no room to pack a lattice" MB_REMEDY "Use a smaller L");
    double *spins = mb_state_field(state, "spins")->data;
    for (size_t w = 0; w < self->walkers; w += batch) {
        size_t count = MIN(batch, self->walkers - w);
        if (direction == TO_HOST)
            mb_buffer_read(self->spins, w * bytes, packed, count * bytes);
        for (size_t i = 0; i < count; i++)
            rearrange(self, direction, spins + 3 * self->model.sites * (w + i), packed, i);
        if (direction == TO_DEVICE)
            mb_buffer_write(self->spins, w * bytes, packed, count * bytes);
    }
    return true;
}

bool mb_heisenberg_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    lattices *self = walkers;
    if (roles & MB_SHARED) {
        self->first = (uint32_t)state->first;
        self->step = state->step;
        self->beta = *(const double *)mb_state_field(state, "beta")->data;
        self->schedule = *mb_heisenberg_schedule_of(state);
    }
    if (roles & MB_LATTICE) {
        self->measured = false;
        if (!transfer_spins(self, TO_DEVICE, state, error))
            return false;
    }
    if (roles & MB_TALLY) {
        mb_buffer_zero(self->loop_counts);
        mb_buffer_zero(self->relax_loop_counts);
    }
    return mb_queue_ok(self->queue, error);
}

static void measure(lattices *self)
{
    MB_LAUNCH(self->program, "measure", self->walkers * self->parts * self->local, self->local,
              MB_BUFFER(self->spins), MB_BUFFER(self->sums));
    self->measured = true;
}

static void sweep(lattices *self)
{
    const mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, self->model.seed, self->step, 0);
    const mb_kernel_real gain = mb_kernel_real_of(self->beta / G_LN2);
    const mb_kernel_real narrowness = mb_kernel_real_of(mb_heisenberg_narrowness(self->beta));
    const size_t bytes = self->model.real_bytes;
    for (uint32_t phase = 0; phase < 2; phase++) {
        MB_LAUNCH(self->program, "sweep", self->groups * self->local, self->local,
                  MB_BUFFER(self->spins), MB_BUFFER(self->loop_counts), MB_VALUE(self->first),
                  MB_VALUE(counter), MB_VALUE(phase), MB_REAL_VALUE(bytes, gain),
                  MB_REAL_VALUE(bytes, narrowness));
    }
}

static void relax(lattices *self, uint32_t colour, uint32_t passes)
{
    MB_LAUNCH(self->program, "relax", self->walkers * self->parts * self->local, self->local,
              MB_BUFFER(self->spins), MB_BUFFER(self->relax_loop_counts), MB_VALUE(colour),
              MB_VALUE(passes));
}

static void step(lattices *self)
{
    const mb_heisenberg *model = &self->model;
    const mb_heisenberg_step kind = mb_heisenberg_step_at(model, &self->schedule, self->step);
    if (kind == MB_OVER_RELAXATION_STEP) {
        for (uint32_t half = 0; half < 2 * model->hits; half++)
            relax(self, half % 2, model->passes / (2 * model->hits));
    } else {
        sweep(self);
    }
    if (kind == MB_METROPOLIS_AND_REFLECTION)
        relax(self, 1, 0);
    self->step++;
    self->measured = false;
}

bool mb_heisenberg_launch(void *walkers, uint64_t steps, mb_error *error)
{
    lattices *self = walkers;
    for (uint64_t i = 0; i < steps; i++) {
        step(self);
        if (self->step % self->measure_every == 0)
            measure(self);
    }
    return mb_queue_ok(self->queue, error);
}

static void save_sums(lattices *self, mb_state *state)
{
    if (!self->measured)
        measure(self);
    const size_t count = self->walkers * self->parts * MB_SUMS;
    g_autofree int64_t *parts = g_new0(int64_t, count);
    mb_buffer_read(self->sums, 0, parts, count * sizeof *parts);
    int64_t *sums = mb_state_field(state, "sums")->data;
    for (size_t w = 0; w < self->walkers; w++) {
        for (size_t k = 0; k < MB_SUMS; k++) {
            int64_t total = 0;
            for (size_t part = 0; part < self->parts; part++)
                total += parts[(w * self->parts + part) * MB_SUMS + k];
            sums[w * MB_SUMS + k] = total;
        }
    }
}

bool mb_heisenberg_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    lattices *self = walkers;
    state->step = self->step;
    if ((roles & MB_LATTICE) && !transfer_spins(self, TO_HOST, state, error))
        return false;
    if (roles & MB_SUMMARY)
        save_sums(self, state);
    if (roles & MB_TALLY)
        *(uint64_t *)mb_state_field(state, "passes")->data +=
            self->walkers *
            (mb_min_loop_count(self->loop_counts, self->groups) +
             mb_min_loop_count(self->relax_loop_counts, self->walkers * self->parts));
    return mb_queue_ok(self->queue, error);
}
