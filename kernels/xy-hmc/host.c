/* The host's side of the XY lattices on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/xy-hmc/model.h"

#include <math.h>

enum { COPIES = 3 };

typedef struct {
    mb_xy model;
    mb_xy_layout layout;
    bool resident, fused;
    mb_queue *queue;
    mb_program *program;
    size_t walkers, local;
    /* No kernel reads and writes the same image, so the copies take turns. Resident variants have
     * one, and no momenta. */
    mb_buffer *angles[COPIES], *momenta;
    mb_buffer *ends, *outcomes, *sums, *counts;

    unsigned current; /* the copy that holds the lattices */
    uint32_t first;
    uint64_t step;
    mb_xy_motion motion;
    bool measured; /* `sums` belongs to the present angles */
} lattices;

void *mb_xy_create(mb_queue *queue, mb_program *program, const json_t *problem, const json_t *knobs,
                   const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    lattices *self = g_new0(lattices, 1);
    const mb_xy_layout layout = self->layout = mb_xy_layout_of(problem, knobs);
    self->model = mb_xy_of(problem);
    self->resident = mb_is(knobs, "fusion", "resident");
    self->fused = mb_is(knobs, "fusion", "fused");
    self->queue = queue;
    self->program = program;
    self->walkers = (size_t)mb_int(problem, "walkers");
    self->local = plan->local;

    const size_t totals = layout.packs * layout.lanes * sizeof(int64_t);
    for (size_t i = 0; i < (self->resident ? 1 : COPIES); i++)
        self->angles[i] = layout.image_width ? mb_writable_image_new(queue, layout.image_width,
                                                                     layout.image_height)
                                             : mb_buffer_new(queue, layout.packs * layout.bytes);
    if (!self->resident) {
        self->momenta = mb_buffer_new(queue, layout.packs * layout.bytes);
        self->ends = mb_buffer_new(queue, totals * layout.parts * MB_XY_ENDS);
    }
    self->outcomes = mb_buffer_new(queue, totals * MB_XY_OUTCOMES);
    self->sums = mb_buffer_new(queue, totals * layout.parts * MB_XY_SUMS);
    self->counts = mb_buffer_new(queue, layout.packs * sizeof(uint64_t));
    return self;
}

void mb_xy_destroy(void *walkers)
{
    lattices *self = walkers;
    for (size_t i = 0; i < COPIES; i++)
        mb_buffer_free(self->angles[i]);
    mb_buffer_free(self->momenta);
    mb_buffer_free(self->ends);
    mb_buffer_free(self->outcomes);
    mb_buffer_free(self->sums);
    mb_buffer_free(self->counts);
    g_free(self);
}

/* Launch a kernel with `parts` work-groups for each pack. */
#define LAUNCH(self, name, parts, ...)                                                           \
  MB_LAUNCH((self)->program, name, (self)->layout.packs *(parts) * (self)->local, (self)->local, \
            __VA_ARGS__)

typedef enum { TO_DEVICE, TO_HOST } transfer_direction;

/* Between the state's walker `index` and its words among packs that begin with `first_pack`. */
static void rearrange(const lattices *self, transfer_direction direction, uint64_t *plain,
                      size_t index, void *packs, size_t first_pack)
{
    const mb_xy_layout *layout = &self->layout;
    const size_t start = (index / layout->width - first_pack) * layout->cells * layout->lanes;
    const bool wide = self->model.precision.bytes == sizeof(uint64_t);
    for (size_t lane = index % layout->width; lane < layout->lanes; lane += layout->width) {
        for (size_t cell = 0; cell < layout->cells; cell++, plain++) {
            size_t at = start + cell * layout->lanes + lane;
            if (direction == TO_HOST)
                *plain = wide ? ((uint64_t *)packs)[at] : (uint64_t)((uint32_t *)packs)[at] << 32;
            else if (wide)
                ((uint64_t *)packs)[at] = *plain;
            else
                ((uint32_t *)packs)[at] = (uint32_t)(*plain >> 32);
        }
    }
}

/* Small lattices travel in batches, as each transfer waits for the device. Those of an image pass
 * through the momenta, which mean nothing between trajectories. */
static bool transfer(const lattices *self, transfer_direction direction, const mb_state *state,
                     mb_error *error)
{
    const mb_xy_layout *layout = &self->layout;
    const size_t batch = CLAMP(((size_t)16 << 20) / layout->bytes, 1, layout->packs);
    g_autofree void *packs = g_try_malloc0_n(batch, layout->bytes);
    if (!packs)
        return mb_fail(error, "the host has no room to pack a lattice" MB_REMEDY "Use a smaller L");
    uint64_t *angles = mb_state_field(state, "angles")->data;
    mb_buffer *own = self->angles[self->current];
    mb_buffer *buffer = layout->image_width ? self->momenta : own;
    if (buffer != own && direction == TO_HOST)
        LAUNCH(self, "from_image", layout->parts, MB_BUFFER(own), MB_BUFFER(buffer));
    for (size_t pack = 0; pack < layout->packs; pack += batch) {
        size_t count = MIN(batch, layout->packs - pack);
        if (direction == TO_HOST)
            mb_buffer_read(buffer, pack * layout->bytes, packs, count * layout->bytes);
        size_t end = MIN((pack + count) * layout->width, self->walkers);
        for (size_t w = pack * layout->width; w < end; w++)
            rearrange(self, direction, angles + self->model.sites * w, w, packs, pack);
        if (direction == TO_DEVICE)
            mb_buffer_write(buffer, pack * layout->bytes, packs, count * layout->bytes);
    }
    /* Every copy, as a new image may hold what another variant left, which could pass a check. */
    for (size_t i = 0; buffer != own && direction == TO_DEVICE && i < COPIES; i++)
        LAUNCH(self, "to_image", layout->parts, MB_BUFFER(buffer), MB_BUFFER(self->angles[i]));
    return true;
}

bool mb_xy_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    lattices *self = walkers;
    if (roles & MB_SHARED) {
        self->first = (uint32_t)state->first;
        self->step = state->step;
        self->motion = *mb_xy_motion_of(state);
    }
    if (roles & MB_LATTICE) {
        self->measured = false;
        if (!transfer(self, TO_DEVICE, state, error))
            return false;
    }
    if (roles & MB_TALLY)
        mb_buffer_zero(self->counts);
    return mb_queue_ok(self->queue, error);
}

#define REAL(self, real) MB_REAL_VALUE((self)->model.precision.bytes, real)

/* From a force to a momentum's word, for a leap of this time. */
static mb_kernel_real kick_of(const lattices *self, double time)
{
    int bits = 8 * (int)self->model.precision.bytes;
    return mb_kernel_real_of(ldexp(time * self->motion.beta, bits - MB_XY_MOMENTUM_BITS));
}

/* From a momentum's word to an angle's. */
static mb_kernel_real drift_of(double time)
{
    return mb_kernel_real_of(ldexp(time / (2 * G_PI), MB_XY_MOMENTUM_BITS - MB_XY_DRIFT_BITS));
}

/* A copy that holds neither the lattices nor `busy`. */
static unsigned unused_copy(const lattices *self, unsigned busy)
{
    unsigned next = (busy + 1) % COPIES;
    return next == self->current ? (next + 1) % COPIES : next;
}

/* Returns the copy in which the trajectory ends. */
static unsigned integrate(const lattices *self, unsigned from, double size)
{
    const unsigned leaps = self->model.leaps;
    for (unsigned leap = 0; leap <= leaps; leap++) {
        const unsigned to = unused_copy(self, from);
        const mb_kernel_real kick = kick_of(self, leap == 0 || leap == leaps ? size / 2 : size);
        const mb_kernel_real drift = drift_of(leap < leaps ? size : 0);
        LAUNCH(self, "leap", self->layout.parts, MB_BUFFER(self->angles[from]),
               MB_BUFFER(self->angles[to]), MB_BUFFER(self->momenta), REAL(self, kick),
               REAL(self, drift));
        if (leap < leaps && !self->fused)
            LAUNCH(self, "coast", self->layout.parts, MB_BUFFER(self->angles[from]),
                   MB_BUFFER(self->angles[to]), MB_BUFFER(self->momenta), REAL(self, drift));
        from = leap < leaps ? to : from;
    }
    return from;
}

static void trajectory(lattices *self, bool and_back)
{
    const mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, self->model.seed, self->step, 0);
    const double size = mb_xy_jittered(&self->model, &self->motion, self->step);
    const int64_t min_margins[] = {mb_xy_min_margin(&self->motion, false),
                                   mb_xy_min_margin(&self->motion, true)};
    const uint32_t turn = (uint32_t)(self->step % 3);
    const mb_kernel_real beta = mb_kernel_real_of(self->motion.beta);
    const size_t parts = self->layout.parts;
    const mb_buffer *start = self->angles[self->current];
    self->step++;
    self->measured = false;
    if (self->resident) {
        const uint32_t leaps = self->model.leaps;
        const mb_kernel_real kick = kick_of(self, size);
        const mb_kernel_real drift = drift_of(size);
        LAUNCH(self, "trajectory", 1, MB_BUFFER(start), MB_VALUE(leaps), REAL(self, kick),
               REAL(self, drift), MB_BUFFER(self->outcomes), MB_BUFFER(self->counts),
               MB_VALUE(self->first), MB_VALUE(counter), REAL(self, beta), MB_VALUE(min_margins),
               MB_VALUE(turn));
        return;
    }
    LAUNCH(self, "begin", parts, MB_BUFFER(start), MB_BUFFER(self->momenta), MB_BUFFER(self->ends),
           MB_VALUE(self->first), MB_VALUE(counter));
    unsigned end = integrate(self, self->current, size);
    if (and_back)
        end = integrate(self, end, -size);
    LAUNCH(self, "finish", parts, MB_BUFFER(self->angles[end]), MB_BUFFER(self->momenta),
           MB_BUFFER(self->ends));
    LAUNCH(self, "decide", 1, MB_BUFFER(self->ends), MB_BUFFER(self->outcomes),
           MB_BUFFER(self->counts), MB_VALUE(self->first), MB_VALUE(counter), REAL(self, beta),
           MB_VALUE(min_margins), MB_VALUE(turn));
    self->current = unused_copy(self, end);
    LAUNCH(self, "settle", parts, MB_BUFFER(start), MB_BUFFER(self->angles[end]),
           MB_BUFFER(self->angles[self->current]), MB_BUFFER(self->outcomes));
}

void mb_xy_there_and_back(void *walkers)
{
    lattices *self = walkers;
    g_assert(!self->resident);
    trajectory(self, true);
}

static void measure(lattices *self)
{
    LAUNCH(self, "measure", self->layout.parts, MB_BUFFER(self->angles[self->current]),
           MB_BUFFER(self->sums));
    self->measured = true;
}

bool mb_xy_launch(void *walkers, uint64_t steps, mb_error *error)
{
    lattices *self = walkers;
    for (uint64_t i = 0; i < steps; i++) {
        trajectory(self, false);
        if (self->step % self->model.measure_every == 0)
            measure(self);
    }
    return mb_queue_ok(self->queue, error);
}

/* Each walker's `count` totals, from a buffer of vectors by pack, part and total. */
static void gather(const lattices *self, mb_buffer *buffer, size_t parts, size_t count,
                   int64_t *totals)
{
    const mb_xy_layout *layout = &self->layout;
    const size_t words = layout->packs * parts * count * layout->lanes;
    g_autofree int64_t *found = g_new0(int64_t, words);
    mb_buffer_read(buffer, 0, found, words * sizeof *found);
    for (size_t w = 0; w < self->walkers; w++) {
        for (size_t k = 0; k < count; k++) {
            uint64_t total = 0;
            for (size_t part = 0; part < parts; part++) {
                size_t vector = (w / layout->width * parts + part) * count + k;
                total += (uint64_t)found[vector * layout->lanes + w % layout->width];
            }
            totals[w * count + k] = (int64_t)total;
        }
    }
}

static void save_count(const lattices *self, mb_state *state)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, self->layout.packs);
    mb_buffer_read(self->counts, 0, counts, self->layout.packs * sizeof *counts);
    mb_buffer_zero(self->counts);
    uint64_t *tally = mb_state_field(state, "trajectories")->data;
    for (size_t w = 0; w < self->walkers; w++)
        *tally += counts[w / self->layout.width];
}

bool mb_xy_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    lattices *self = walkers;
    state->step = self->step;
    if ((roles & MB_LATTICE) && !transfer(self, TO_HOST, state, error))
        return false;
    if (roles & MB_SUMMARY) {
        if (!self->measured)
            measure(self);
        gather(self, self->sums, self->layout.parts, MB_XY_SUMS, mb_xy_sums(state, 0));
        gather(self, self->outcomes, 1, MB_XY_OUTCOMES, mb_xy_outcome(state, 0));
        for (size_t w = 0; w < self->walkers; w++)
            mb_xy_outcome(state, w)[MB_XY_MOVED] = mb_xy_outcome(state, w)[MB_XY_MOVED] != 0;
    }
    if (roles & MB_TALLY)
        save_count(self, state);
    return mb_queue_ok(self->queue, error);
}
