/* The host's side of the Swendsen-Wang lattices on a device: buffers, transfers and launches. */
#include "engine/workload/host_helpers.h"
#include "kernels/swendsen-wang/model.h"

#include <string.h>

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    mb_cluster_shape shape;
    mb_cluster_layout layout;
    uint64_t walkers, measure_every;
    uint32_t cells, tiles; /* of all walkers */

    mb_buffer *spins, *offers, *bonds, *labels, *rounds, *slices, *steps;
    bool measured; /* `slices` are those of the lattices as they are */

    uint32_t seed, threshold;
    uint64_t first, step;
} cluster_walkers;

static size_t spin_bytes(const cluster_walkers *self)
{
    return sizeof(uint32_t) * self->cells * self->shape.planes;
}

static size_t slice_bytes(const cluster_walkers *self)
{
    return sizeof(uint32_t) * self->walkers * self->shape.slices * self->shape.states;
}

void *mb_cluster_create(mb_queue *queue, mb_program *program, const json_t *problem,
                        const json_t *knobs, const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    cluster_walkers *self = g_new0(cluster_walkers, 1);
    self->queue = queue;
    self->program = program;
    self->plan = *plan;
    self->shape = mb_cluster_shape_of(problem);
    self->layout = mb_cluster_layout_of(problem, knobs);
    self->walkers = (uint64_t)mb_int(problem, "walkers");
    self->measure_every = (uint64_t)mb_int(problem, "measure_every");
    self->cells = (uint32_t)(self->walkers * self->shape.cells);
    self->tiles = (uint32_t)(self->walkers * self->layout.across * self->layout.down);

    self->spins = mb_buffer_new(queue, spin_bytes(self));
    self->offers = mb_buffer_new(queue, spin_bytes(self));
    self->bonds = mb_buffer_new(queue, sizeof(mb_cell_bonds) * self->cells);
    self->labels = mb_buffer_new(queue, sizeof(uint32_t[32]) * self->cells);
    self->rounds = mb_buffer_new(queue, sizeof(uint32_t[2]) * self->walkers);
    self->slices = mb_buffer_new(queue, slice_bytes(self));
    self->steps = mb_buffer_new(queue, sizeof(uint64_t));
    return self;
}

void mb_cluster_destroy(void *walkers)
{
    cluster_walkers *self = walkers;
    mb_buffer *buffers[] = {self->spins,  self->offers, self->bonds, self->labels,
                            self->rounds, self->slices, self->steps};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        mb_buffer_free(buffers[i]);
    g_free(self);
}

bool mb_cluster_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    cluster_walkers *self = walkers;
    const mb_cluster_view view = mb_cluster_view_of(state);
    mb_send_field(self->spins, state, "spins", roles);
    if (roles & MB_LATTICE)
        self->measured = false;
    if (roles & MB_SHARED) {
        self->seed = *view.seed;
        self->threshold = *view.threshold;
        self->first = state->first;
        self->step = state->step;
    }
    if (roles & MB_TALLY)
        mb_buffer_zero(self->steps);
    return mb_queue_ok(self->queue, error);
}

#define LAUNCH(self, kernel, items, ...) \
  MB_LAUNCH((self)->program, kernel, items, (self)->plan.local, __VA_ARGS__)

static void activate(cluster_walkers *self)
{
    uint32_t first_key = (uint32_t)(self->first * self->shape.cells);
    mb_block counter = mb_sweep_counter(MB_SWEEP_TAG, self->seed, self->step, 0);
    LAUNCH(self, "activate", self->layout.cell_items, MB_BUFFER(self->spins),
           MB_BUFFER(self->bonds), MB_BUFFER(self->offers), MB_VALUE(self->cells),
           MB_VALUE(first_key), MB_VALUE(counter), MB_VALUE(self->threshold));
}

static void label(cluster_walkers *self)
{
    LAUNCH(self, "label", self->plan.global, MB_BUFFER(self->bonds), MB_BUFFER(self->labels),
           MB_VALUE(self->tiles));
}

static void join(cluster_walkers *self)
{
    const mb_cluster_layout *layout = &self->layout;
    const mb_argument bonds = MB_BUFFER(self->bonds), labels = MB_BUFFER(self->labels);
    const size_t per_tile = self->tiles * self->plan.local;
    const size_t per_lattice = self->walkers * self->plan.local;
    if (layout->joining == MB_RELAXATION) {
        for (uint32_t round = 0; round < layout->rounds; round++)
            LAUNCH(self, "relax", per_tile, bonds, labels, MB_BUFFER(self->rounds),
                   MB_VALUE(round));
        LAUNCH(self, "relax_to_the_end", per_lattice, bonds, labels, MB_BUFFER(self->rounds),
               MB_VALUE(layout->rounds));
        return;
    }
    if (layout->joining == MB_UNION_FIND)
        LAUNCH(self, "unite", per_tile, bonds, labels);
    for (uint32_t level = 1; level <= layout->rounds; level++) {
        size_t blocks = (((layout->across - 1) >> level) + 1) * (((layout->down - 1) >> level) + 1);
        LAUNCH(self, "sew", blocks * per_lattice, bonds, labels, MB_VALUE(level));
    }
    LAUNCH(self, "settle", per_tile, bonds, labels);
}

static void flip(cluster_walkers *self)
{
    LAUNCH(self, "flip", self->layout.cell_items, MB_BUFFER(self->spins), MB_BUFFER(self->bonds),
           MB_BUFFER(self->offers), MB_BUFFER(self->labels), MB_VALUE(self->cells),
           MB_BUFFER(self->steps));
    self->step++;
    self->measured = false;
}

static void measure(cluster_walkers *self)
{
    LAUNCH(self, "measure", self->walkers * self->shape.slices * self->plan.local,
           MB_BUFFER(self->spins), MB_BUFFER(self->slices));
    self->measured = true;
}

static void measure_if_due(cluster_walkers *self)
{
    if (self->step % self->measure_every == 0)
        measure(self);
}

const char *const mb_cluster_phases[] = {"bonds", "labelling",   "joining",
                                         "flip",  "measurement", NULL};
static void (*const phases[])(cluster_walkers *) = {activate, label, join, flip, measure_if_due};

bool mb_cluster_launch_phase(void *walkers, size_t phase, mb_error *error)
{
    cluster_walkers *self = walkers;
    phases[phase](self);
    return mb_queue_ok(self->queue, error);
}

bool mb_cluster_launch(void *walkers, uint64_t steps, mb_error *error)
{
    bool ok = true;
    for (uint64_t i = 0; ok && i < steps * G_N_ELEMENTS(phases); i++)
        ok = mb_cluster_launch_phase(walkers, i % G_N_ELEMENTS(phases), error);
    return ok;
}

static void read_summary(cluster_walkers *self, uint32_t *summary)
{
    const size_t states = self->shape.states;
    g_autofree uint32_t *slices = g_malloc0(slice_bytes(self));
    if (!self->measured)
        measure(self);
    mb_buffer_read(self->slices, 0, slices, slice_bytes(self));
    memset(summary, 0, sizeof *summary * self->walkers * states);
    for (size_t slice = 0; slice < self->walkers * self->shape.slices; slice++)
        for (size_t i = 0; i < states; i++)
            summary[slice / self->shape.slices * states + i] += slices[slice * states + i];
}

bool mb_cluster_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    cluster_walkers *self = walkers;
    const mb_cluster_view view = mb_cluster_view_of(state);
    state->step = self->step;
    mb_fetch_field(self->spins, state, "spins", roles);
    if (roles & MB_SUMMARY)
        read_summary(self, view.summary);
    if (roles & MB_TALLY)
        *view.steps += mb_min_loop_count(self->steps, 1) * self->walkers;
    return mb_queue_ok(self->queue, error);
}

/* Each site's label, by the two steps that the kernel `flip` takes from the start of its run. */
static void look_up(const mb_cluster_shape *shape, const mb_cell_bonds *bonds,
                    const uint32_t *node_labels, uint32_t *labels)
{
    const size_t pitch = 32 * shape->row_cells;
    for (size_t site = 0; site < shape->sites; site++) {
        size_t node = site / shape->L * pitch + site % shape->L;
        while (node % 32 > 0 && bonds[node / 32].left >> node % 32 & 1)
            node--;
        uint32_t first = node_labels[node_labels[node] & ~MB_MEMBER];
        labels[site] = (uint32_t)(first / pitch * shape->L + first % pitch);
    }
}

bool mb_cluster_labels(void *walkers, const mb_cell_bonds *bonds, uint32_t *labels, mb_error *error)
{
    cluster_walkers *self = walkers;
    const mb_cluster_shape *shape = &self->shape;
    const size_t bytes = sizeof(uint32_t[32]) * shape->cells;
    g_autofree uint32_t *node_labels = g_malloc(bytes);
    mb_buffer_write(self->bonds, 0, bonds, sizeof *bonds * self->cells);
    label(self);
    join(self);
    for (size_t i = 0;
         i < self->walkers && mb_buffer_read(self->labels, i * bytes, node_labels, bytes); i++)
        look_up(shape, bonds + i * shape->cells, node_labels, labels + i * shape->sites);
    return mb_queue_finish(self->queue, NULL, error);
}
