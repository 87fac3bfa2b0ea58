#include "kernels/floors/checksums.h"
#include "engine/workload/host_helpers.h"

static size_t work_groups(const mb_plan *plan)
{
    return plan->global / plan->local;
}

void mb_checksums_plan(const json_t *problem, const json_t *knobs, const char *kernel,
                       mb_plan *plan)
{
    plan->kernel = kernel;
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->width = plan->local * (uint64_t)(mb_int(knobs, "lanes") * mb_int(knobs, "depth"));
    plan->global = mb_divide_up((uint64_t)mb_int(problem, "walkers"), plan->width) * plan->local;
    plan->max_steps = INT32_MAX;
}

void mb_checksums_advance(mb_state *state, uint64_t steps)
{
    *(uint64_t *)mb_state_field(state, "steps")->data += steps;
    state->step += steps;
}

bool mb_checksums_check(const json_t *problem, const mb_device *device, mb_error *error)
{
    uint64_t bytes = (uint64_t)mb_int(problem, "walkers") * sizeof(uint32_t);
    if (device && bytes > device->max_alloc_bytes / 2)
        return mb_refuse(error, "walkers" MB_CAUSE
                                "their checksums do not fit on the device" MB_REMEDY "Use fewer");
    return true;
}

mb_state *mb_checksums_typical(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    if (!mb_state_add(state, "checksum", MB_SUMMARY, 4, 1, error) ||
        !mb_state_add(state, "steps", MB_TALLY, 8, 1, error))
        return NULL;
    return g_steal_pointer(&state);
}

bool mb_checksums_audit(G_GNUC_UNUSED const json_t *problem, const mb_state *state, uint64_t steps,
                        mb_error *error)
{
    return mb_audit_count(state, "steps", steps, error);
}

void *mb_checksums_create(mb_queue *queue, mb_program *program, G_GNUC_UNUSED const json_t *problem,
                          G_GNUC_UNUSED const json_t *knobs, const mb_plan *plan,
                          G_GNUC_UNUSED mb_error *error)
{
    mb_checksums *self = g_new(mb_checksums, 1);
    *self = (mb_checksums){.queue = queue, .program = program, .plan = *plan};
    self->sums = mb_buffer_new(queue, work_groups(plan) * plan->width * sizeof(uint32_t));
    self->loop_counts = mb_buffer_new(queue, work_groups(plan) * sizeof(uint64_t));
    return self;
}

void mb_checksums_destroy(void *walkers)
{
    mb_checksums *self = walkers;
    mb_buffer_free(self->sums);
    mb_buffer_free(self->loop_counts);
    mb_buffer_free(self->buffer);
    g_free(self);
}

bool mb_checksums_load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    mb_checksums *self = walkers;
    if (roles & MB_SHARED) {
        self->first = state->first;
        self->step = state->step;
    }
    mb_send_field(self->sums, state, "checksum", roles);
    if (roles & MB_TALLY)
        mb_buffer_zero(self->loop_counts);
    return mb_queue_ok(self->queue, error);
}

bool mb_checksums_save(void *walkers, mb_state *state, unsigned roles, mb_error *error)
{
    mb_checksums *self = walkers;
    state->step = self->step;
    mb_fetch_field(self->sums, state, "checksum", roles);
    if (roles & MB_TALLY)
        *(uint64_t *)mb_state_field(state, "steps")->data +=
            mb_min_loop_count(self->loop_counts, work_groups(&self->plan));
    return mb_queue_ok(self->queue, error);
}
