/* The host's side of the spin-glass samples on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/spinglass/model.h"

#include <string.h>

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_glass glass;
    mb_glass_layout layout;
    uint32_t temperatures, first, samples;
    uint64_t step;
    uint64_t rounds[2]; /* of each parity, since the tallies were saved */
    mb_buffer *table, *spins, *bonds, *readings, *trips;
    mb_buffer *counts, *marks;      /* between the kernels of a round */
    mb_buffer *loop_counts, *swaps; /* tallies */
} glass_walkers;

static size_t sweep_groups(const glass_walkers *self)
{
    return self->plan.global / self->plan.local;
}

/* Per pack and temperature. */
static size_t swap_counters(const glass_walkers *self)
{
    return MB_GLASS_REPLICAS * self->layout.lanes;
}

void *mb_glass_create(mb_queue *queue, mb_program *program, const json_t *problem,
                      const json_t *knobs, const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    const mb_glass glass = mb_glass_of(problem);
    const mb_glass_layout layout = mb_glass_layout_of(problem, knobs);
    const size_t pairs = layout.packs * glass.temperatures;
    const size_t lattice_bytes = 2 * layout.layer * layout.vector_bytes;
    glass_walkers *self = g_new(glass_walkers, 1);
    *self = (glass_walkers){queue,
                            program,
                            *plan,
                            glass,
                            layout,
                            .temperatures = (uint32_t)glass.temperatures,
                            .samples = (uint32_t)mb_int(problem, "walkers")};
    self->table = mb_buffer_new(queue, glass.temperatures * MB_GLASS_TABLE * sizeof(uint32_t));
    self->spins = mb_buffer_new(queue, pairs * MB_GLASS_REPLICAS * lattice_bytes);
    self->bonds = mb_buffer_new(queue, layout.packs * glass.lattice.dimensions * lattice_bytes);
    self->readings = mb_buffer_new(queue, pairs * layout.pack * sizeof(mb_glass_reading));
    self->trips = mb_buffer_new(queue, layout.packs * layout.pack * sizeof(uint32_t));
    self->counts =
        mb_buffer_new(queue, sweep_groups(self) * MB_GLASS_COUNTS * layout.pack * sizeof(uint32_t));
    self->marks = mb_buffer_new(queue, pairs * MB_GLASS_REPLICAS * layout.vector_bytes);
    self->loop_counts = mb_buffer_new(queue, sweep_groups(self) * sizeof(uint64_t));
    self->swaps = mb_buffer_new(queue, pairs * swap_counters(self) * sizeof(uint64_t));
    return self;
}

void mb_glass_destroy(void *walkers)
{
    glass_walkers *self = walkers;
    mb_buffer *buffers[] = {self->table,    self->spins,       self->bonds,
                            self->readings, self->trips,       self->counts,
                            self->marks,    self->loop_counts, self->swaps};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        mb_buffer_free(buffers[i]);
    g_free(self);
}

static void clear_tallies(glass_walkers *self)
{
    mb_buffer_zero(self->loop_counts);
    mb_buffer_zero(self->swaps);
    memset(self->rounds, 0, sizeof self->rounds);
}

bool mb_glass_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    glass_walkers *self = walkers;
    if (state->first % self->layout.pack)
        return mb_fail(error, "the first sample must begin a pack: use a multiple of %zu",
                       self->layout.pack);
    if (roles & MB_SHARED) {
        self->first = (uint32_t)state->first;
        self->step = state->step;
        mb_send_field(self->table, state, "table", roles);
    }
    if (roles & MB_LATTICE) {
        mb_glass_upload(&self->glass, &self->layout, state, "spins", self->spins);
        mb_glass_upload(&self->glass, &self->layout, state, "bonds", self->bonds);
    }
    mb_send_field(self->readings, state, "readings", roles);
    mb_send_field(self->trips, state, "trips", roles);
    if (roles & MB_TALLY)
        clear_tallies(self);
    return mb_queue_ok(self->queue, error);
}

#define LAUNCH(self, kernel, groups, ...) \
  MB_LAUNCH((self)->program, kernel, (groups) * (self)->plan.local, (self)->plan.local, __VA_ARGS__)

static void sweep(glass_walkers *self, uint64_t steps)
{
    uint32_t count = self->layout.tiles > 1 ? 1 : (uint32_t)(2 * steps);
    for (uint64_t half = 2 * self->step; half < 2 * (self->step + steps); half += count) {
        LAUNCH(self, self->plan.kernel, sweep_groups(self), MB_BUFFER(self->spins),
               MB_BUFFER(self->bonds), MB_BUFFER(self->table), MB_BUFFER(self->loop_counts),
               MB_VALUE(self->temperatures), MB_VALUE(self->first), MB_VALUE(self->glass.seed),
               MB_VALUE(half), MB_VALUE(count));
    }
    self->step += steps;
}

static void count_bonds(const glass_walkers *self)
{
    LAUNCH(self, "count", sweep_groups(self), MB_BUFFER(self->spins), MB_BUFFER(self->bonds),
           MB_BUFFER(self->counts), MB_VALUE(self->temperatures));
}

static void temper(glass_walkers *self)
{
    const uint32_t parity = mb_glass_parity(&self->glass, self->step);
    const uint32_t couples = (self->temperatures - parity) / 2;
    count_bonds(self);
    LAUNCH(self, "decide", self->layout.packs * (self->temperatures / 2 + 1),
           MB_BUFFER(self->counts), MB_BUFFER(self->table), MB_BUFFER(self->readings),
           MB_BUFFER(self->trips), MB_BUFFER(self->marks), MB_BUFFER(self->swaps),
           MB_VALUE(self->temperatures), MB_VALUE(self->first), MB_VALUE(self->samples),
           MB_VALUE(self->glass.seed), MB_VALUE(self->step), MB_VALUE(parity));
    if (couples)
        LAUNCH(self, "exchange", self->layout.packs * couples * self->layout.tiles,
               MB_BUFFER(self->spins), MB_BUFFER(self->marks), MB_VALUE(self->temperatures),
               MB_VALUE(couples), MB_VALUE(parity));
    self->rounds[parity]++;
}

bool mb_glass_launch(void *walkers, uint64_t steps, mb_error *error)
{
    glass_walkers *self = walkers;
    const uint64_t every = self->glass.swap_every;
    while (steps > 0) {
        uint64_t taken = MIN(steps, every - self->step % every);
        sweep(self, taken);
        if (self->step % every == 0)
            temper(self);
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

static void collect_tallies(glass_walkers *self, const mb_glass_view *view)
{
    const size_t count = self->layout.packs * self->temperatures * swap_counters(self);
    g_autofree uint64_t *swaps = g_new0(uint64_t, count);
    mb_buffer_read(self->swaps, 0, swaps, count * sizeof *swaps);
    for (size_t i = 0; i < count; i++)
        view->swaps[i / swap_counters(self) % self->temperatures] += swaps[i];
    for (size_t hot = 0; hot + 1 < self->temperatures; hot++)
        view->tries[hot] += self->rounds[hot % 2] * MB_GLASS_REPLICAS * self->samples;
    *view->sweeps += mb_min_loop_count(self->loop_counts, sweep_groups(self)) / 2 *
                     self->samples; /* it counts half-sweeps */
    clear_tallies(self);
}

bool mb_glass_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    glass_walkers *self = walkers;
    state->step = self->step;
    if (roles & MB_LATTICE) {
        mb_glass_download(&self->glass, &self->layout, state, "spins", self->spins);
        mb_glass_download(&self->glass, &self->layout, state, "bonds", self->bonds);
    }
    if (roles & MB_SUMMARY && self->step % self->glass.swap_every) {
        count_bonds(self);
        LAUNCH(self, "take_readings", self->layout.packs * self->temperatures,
               MB_BUFFER(self->counts), MB_BUFFER(self->readings), MB_VALUE(self->temperatures));
    }
    mb_fetch_field(self->readings, state, "readings", roles);
    mb_fetch_field(self->trips, state, "trips", roles);
    if (roles & MB_TALLY) {
        const mb_glass_view view = mb_glass_view_of(state);
        collect_tallies(self, &view);
    }
    return mb_queue_ok(self->queue, error);
}
