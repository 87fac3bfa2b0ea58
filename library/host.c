/* A model's walkers on a device. library/muca-bench.cl has the kernel's side of the contract. */
#include "engine/workload/host_helpers.h"
#include "engine/workload/knob_macros.h"
#include "library/model.h"
#include "physics/random/random.h"

#include <inttypes.h>
#include <string.h>

#define KERNEL "walk"

typedef struct {
    uint32_t walkers, steps, first;
    mb_block counter;
} kernel_launch;

typedef struct {
    mb_queue *queue;
    mb_program *program;
    mb_plan plan;
    uint32_t seed, first, count;
    uint64_t step;
    mb_buffer *states, *bins, *counts, *limits, *table;

    /* The device counts in 32 bits, so its counts are moved here before they can overflow. */
    size_t cells;
    uint32_t *staging;
    uint64_t *totals;
    uint64_t unread_steps;
} walkers;

static size_t count_cells(const json_t *problem)
{
    return mb_user_model_cells(mb_user_model_of(problem)) *
           mb_divide_up((uint64_t)mb_int(problem, "walkers"),
                        (uint64_t)mb_int(problem, "group_size"));
}

static bool check(const json_t *problem, const mb_device *device, mb_error *error)
{
    if (!mb_stream_check(problem, error))
        return false;
    const mb_user_model *model = mb_user_model_of(problem);
    uint64_t states = (uint64_t)mb_int(problem, "walkers") * model->shape.state_bytes;
    uint64_t counts = count_cells(problem) * sizeof(uint32_t);
    return !device ||
           (MAX(MAX(states, counts), model->shape.table_bytes) <= device->max_alloc_bytes &&
            states + counts + model->shape.table_bytes <= device->global_bytes) ||
           mb_refuse(error,
                     "walkers" MB_CAUSE "their states and counts take %" PRIu64 " MiB, which %s "
                     "cannot hold" MB_REMEDY "Use fewer",
                     (states + counts) >> 20, device->label);
}

static bool make_plan(const json_t *problem, const json_t *knobs,
                      G_GNUC_UNUSED const mb_device *device, mb_plan *plan,
                      G_GNUC_UNUSED mb_error *reason)
{
    const mb_user_model *model = mb_user_model_of(problem);
    plan->kernel = KERNEL;
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->width = plan->local * (uint64_t)MAX(mb_int(knobs, "depth"), 1);
    plan->global = mb_divide_up((uint64_t)mb_int(problem, "walkers"), plan->width) * plan->local;
    plan->max_steps = UINT32_MAX / (uint64_t)mb_int(problem, "group_size");

    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DMUCA_BINS=%zu -DMUCA_SPACING=%" PRId64 " -DMUCA_REACH=%zu "
                    "-DMUCA_GROUP_SIZE=%" PRId64 " -DMUCA_ROUNDS=%" PRId64,
                    model->survey.bins, model->shape.spacing, model->survey.reach,
                    mb_int(problem, "group_size"), mb_int(problem, "rounds"));
    for (size_t i = 0; i < model->parameter_count; i++) {
        g_autofree char *macro = g_ascii_strup(model->given->parameters[i].name, -1);
        g_string_append_printf(options, " -D%s=%d", macro, model->values[i]);
    }
    mb_define_words(options, json_object_get(model->space, "knobs"));
    g_strlcpy(plan->options, options->str, sizeof plan->options);
    return true;
}

static void destroy(void *pointer)
{
    walkers *self = pointer;
    mb_buffer *buffers[] = {self->states, self->bins, self->counts, self->limits, self->table};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        mb_buffer_free(buffers[i]);
    g_free(self->staging);
    g_free(self->totals);
    g_free(self);
}

static void *create(mb_queue *queue, mb_program *program, const json_t *problem,
                    G_GNUC_UNUSED const json_t *knobs, const mb_plan *plan, mb_error *error)
{
    const mb_user_model *model = mb_user_model_of(problem);
    walkers *self = g_new(walkers, 1);
    *self = (walkers){queue,
                      program,
                      *plan,
                      (uint32_t)mb_int(problem, "seed"),
                      .count = (uint32_t)mb_int(problem, "walkers"),
                      .cells = count_cells(problem)};
    self->staging = g_try_new(uint32_t, self->cells);
    self->totals = g_try_new0(uint64_t, self->cells);
    if (!self->staging || !self->totals) {
        mb_fail(error,
                "the host has no room for the counts" MB_REMEDY "Use a larger problem.group_size");
        destroy(self);
        return NULL;
    }
    self->states = mb_buffer_new(queue, self->count * model->shape.state_bytes);
    self->bins = mb_buffer_new(queue, self->count * sizeof(uint32_t));
    self->counts = mb_buffer_new(queue, self->cells * sizeof(uint32_t));
    self->limits = mb_buffer_new(queue, mb_user_model_cells(model) * sizeof(uint32_t));
    self->table = mb_buffer_new(queue, model->shape.table_bytes);
    mb_buffer_write(self->table, 0, model->problem.table, model->shape.table_bytes);
    return self;
}

static bool load(void *pointer, const mb_state *state, unsigned roles, mb_error *error)
{
    walkers *self = pointer;
    mb_send_field(self->limits, state, "limits", roles);
    mb_send_field(self->bins, state, "bin", roles);
    mb_send_field(self->states, state, "state", roles);
    if (roles & MB_SHARED) {
        self->first = (uint32_t)state->first;
        self->step = state->step;
    }
    if (roles & MB_TALLY) {
        mb_buffer_zero(self->counts);
        memset(self->totals, 0, self->cells * sizeof *self->totals);
        self->unread_steps = 0;
    }
    return mb_queue_ok(self->queue, error);
}

static void drain(walkers *self)
{
    if (!mb_buffer_read(self->counts, 0, self->staging, self->cells * sizeof *self->staging))
        return;
    for (size_t cell = 0; cell < self->cells; cell++)
        self->totals[cell] += self->staging[cell];
    mb_buffer_zero(self->counts);
    self->unread_steps = 0;
}

static bool launch(void *pointer, uint64_t steps, mb_error *error)
{
    walkers *self = pointer;
    if (self->unread_steps + steps > self->plan.max_steps)
        drain(self);
    self->unread_steps += steps;
    while (steps > 0) {
        uint64_t word = MB_WORDS_PER_STEP * self->step;
        uint32_t taken = (uint32_t)MIN(steps, mb_stream_room(word) / MB_WORDS_PER_STEP);
        kernel_launch facts = {self->count, taken, self->first,
                               mb_stream_counter(self->seed, 0, word)};
        MB_LAUNCH(self->program, KERNEL, self->plan.global, self->plan.local,
                  MB_BUFFER(self->states), MB_BUFFER(self->bins), MB_BUFFER(self->counts),
                  MB_BUFFER(self->limits), MB_BUFFER(self->table), MB_VALUE(facts));
        self->step += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

static bool save(void *pointer, mb_state *state, unsigned roles, mb_error *error)
{
    walkers *self = pointer;
    mb_fetch_field(self->bins, state, "bin", roles);
    mb_fetch_field(self->states, state, "state", roles);
    if (roles & MB_TALLY) {
        drain(self);
        uint64_t *counts = mb_state_field(state, "counts")->data;
        for (size_t cell = 0; cell < self->cells; cell++)
            counts[cell] += self->totals[cell];
        memset(self->totals, 0, self->cells * sizeof *self->totals);
    }
    state->step = self->step;
    return mb_queue_ok(self->queue, error);
}

const mb_workload mb_user_model_workload = {
    .summary = "a multicanonical model defined through the library",
    .unit = "update",
    .check = check,
    .plan = make_plan,
    .typical = mb_chain_typical,
    .reference = mb_chain_reference,
    .audit = mb_chain_audit,
    .create = create,
    .load = load,
    .launch = launch,
    .save = save,
    .destroy = destroy,
};
