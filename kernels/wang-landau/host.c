/* The host's side of the Wang-Landau walkers on a device: buffers, transfers and launches. Padding
 * lanes walk like any other, in tables that nobody reads. */
#include "engine/workload/host_helpers.h"
#include "kernels/families/muca/lattices.h"
#include "kernels/muca-ising2d/model.h"
#include "kernels/wang-landau/model.h"
#include "physics/random/random.h"

/* As in kernel.cl. */
typedef struct {
    uint64_t deposits, sum_at_launch;
} deposit_total;

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    uint64_t walkers;
    mb_walk_lattices lattices;
    mb_buffer *places, *ln_g, *deposit_totals;
    mb_wl_rule rule;
    uint64_t first, step;
} wl_walkers;

void *mb_wl_create(mb_queue *queue, mb_program *program, const json_t *problem, const json_t *knobs,
                   const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    const uint64_t padded = plan->global / plan->local * plan->width;
    wl_walkers *self = g_new(wl_walkers, 1);
    *self = (wl_walkers){
        .queue = queue,
        .program = program,
        .plan = *plan,
        .walkers = (uint64_t)mb_int(problem, "walkers"),
        .lattices = mb_walk_lattices_new(&mb_ising_model, queue, program, problem, knobs),
        .places = mb_buffer_new(queue, padded * sizeof(uint32_t)),
        .ln_g = mb_buffer_new(queue, padded * mb_windows_of(problem).width * sizeof(uint32_t)),
        .deposit_totals = mb_buffer_new(queue, padded * sizeof(deposit_total)),
    };
    return self;
}

void mb_wl_destroy(void *walkers)
{
    wl_walkers *self = walkers;
    mb_walk_lattices_clear(&self->lattices);
    mb_buffer_free(self->places);
    mb_buffer_free(self->ln_g);
    mb_buffer_free(self->deposit_totals);
    g_free(self);
}

bool mb_wl_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    wl_walkers *self = walkers;
    if (roles & MB_SHARED) {
        self->rule = *(const mb_wl_rule *)mb_state_field(state, "rule")->data;
        self->first = state->first;
        self->step = state->step;
    }
    mb_send_field(self->places, state, "place", roles);
    mb_send_field(self->ln_g, state, "ln_g", roles);
    if (roles & MB_TALLY)
        mb_buffer_zero(self->deposit_totals);
    if (roles & MB_LATTICE)
        return mb_walk_lattices_transfer(&self->lattices, mb_state_field(state, "spins")->data,
                                         false, error);
    return mb_queue_ok(self->queue, error);
}

bool mb_wl_launch(void *walkers, uint64_t steps, mb_error *error)
{
    wl_walkers *self = walkers;
    const uint64_t countable =
        UINT32_MAX / MAX(self->rule.increment, 1); /* by a deposit_total, in one launch */
    while (steps > 0) {
        uint64_t taken = MIN(steps, MIN(countable, mb_stream_room(self->step)));
        mb_block counter = mb_stream_counter(self->rule.seed, 0, self->step);
        uint32_t first = (uint32_t)self->first;
        uint32_t begin = (uint32_t)(self->step % 4);
        uint32_t end = begin + (uint32_t)taken;
        MB_LAUNCH(self->program, self->plan.kernel, self->plan.global, self->plan.local,
                  MB_BUFFER(self->lattices.cells), MB_BUFFER(self->places), MB_BUFFER(self->ln_g),
                  MB_BUFFER(self->deposit_totals), MB_VALUE(first), MB_VALUE(counter),
                  MB_VALUE(begin), MB_VALUE(end), MB_VALUE(self->rule.increment),
                  MB_VALUE(self->rule.shift));
        self->step += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

static void collect_deposits(wl_walkers *self, uint64_t *total)
{
    g_autofree deposit_total *deposit_totals = g_new(deposit_total, self->walkers);
    if (!mb_buffer_read(self->deposit_totals, 0, deposit_totals,
                        self->walkers * sizeof *deposit_totals))
        return;
    for (uint64_t w = 0; w < self->walkers; w++)
        *total += deposit_totals[w].deposits;
    mb_buffer_zero(self->deposit_totals);
}

bool mb_wl_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    wl_walkers *self = walkers;
    state->step = self->step;
    mb_fetch_field(self->places, state, "place", roles);
    mb_fetch_field(self->ln_g, state, "ln_g", roles);
    if (roles & MB_TALLY)
        collect_deposits(self, mb_state_field(state, "deposits")->data);
    if (roles & MB_LATTICE)
        return mb_walk_lattices_transfer(&self->lattices, mb_state_field(state, "spins")->data,
                                         true, error);
    return mb_queue_ok(self->queue, error);
}
