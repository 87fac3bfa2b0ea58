#include "engine/workload/recording.h"

#include "engine/workload/device_state.h"
#include "engine/workload/instance.h"

#include <inttypes.h>
#include <string.h>

/* A second launch has these, which shows the values that depend on them. */
enum { OTHER_CYCLE = 1000003, OTHER_FIRST = 1 << 16, OTHER_BYTE = 0x3F, OTHER_BYTES = 256 };

typedef struct {
    mb_instance *instance;
    mb_host *host;
    mb_state *state;
    const mb_buffer *slots[MB_MAX_BUFFERS]; /* the host's buffers when `commands` began */
    GArray *commands;
    mb_error error;
} recorder;

static void clear_command(void *pointer)
{
    g_clear_pointer(&((mb_recorded_command *)pointer)->arguments, g_array_unref);
}

static void clear_part(void *pointer)
{
    g_array_unref(((mb_recorded_part *)pointer)->commands);
}

static GArray *new_list(size_t size, GDestroyNotify clear)
{
    GArray *list = g_array_new(FALSE, FALSE, (guint)size);
    g_array_set_clear_func(list, clear);
    return list;
}

static size_t slot_of(recorder *self, const mb_buffer *buffer)
{
    for (size_t i = 0; buffer && i < MB_MAX_BUFFERS; i++)
        if (self->slots[i] == buffer)
            return i;
    mb_fail(&self->error, "it uses a buffer that is not in its table");
    return 0;
}

static mb_recorded_argument recorded_argument(recorder *self, const mb_argument *given)
{
    if (!given->size)
        return (mb_recorded_argument){MB_BUFFER_ARGUMENT, .buffer = slot_of(self, given->buffer)};
    mb_recorded_argument argument = {given->value ? MB_SCALAR_ARGUMENT : MB_LOCAL_ARGUMENT,
                                     .bytes = given->size, .varies = given->meaning != NULL,
                                     .meaning = given->meaning};
    if (given->value && given->size > sizeof argument.value)
        mb_fail(&self->error, "it has a scalar of more than %zu bytes", sizeof argument.value);
    else if (given->value)
        memcpy(argument.value, given->value, given->size);
    return argument;
}

static void observe(void *context, const mb_operation *what)
{
    recorder *self = context;
    mb_recorded_command command = {MB_DO_LAUNCH, .kernel = what->kernel};
    if (what->kind == MB_LAUNCH_KERNEL) {
        command.shape = *what->shape;
        command.arguments = new_list(sizeof(mb_recorded_argument), NULL);
        for (size_t i = 0; i < what->argument_count; i++) {
            const mb_recorded_argument argument = recorded_argument(self, &what->arguments[i]);
            g_array_append_val(command.arguments, argument);
        }
    } else {
        command.kind = what->kind == MB_WRITE_BUFFER  ? MB_DO_WRITE
                       : what->kind == MB_READ_BUFFER ? MB_DO_READ
                                                      : MB_DO_ZERO;
        command.buffer = slot_of(self, what->buffer);
    }
    g_array_append_val(self->commands, command);
}

static void begin(recorder *self)
{
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++)
        self->slots[i] = self->host->buffers[i].buffer;
    self->commands = new_list(sizeof(mb_recorded_command), clear_command);
    mb_queue_observe(self->host->queue, observe, self);
}

/* The commands since `begin`, and then the swaps that put the buffers where the host has them. */
static GArray *end(recorder *self)
{
    mb_queue_observe(self->host->queue, NULL, NULL);
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer *now = self->host->buffers[i].buffer;
        if (self->slots[i] == now)
            continue;
        const mb_recorded_command swap = {MB_DO_SWAP, i, .other = slot_of(self, now)};
        self->slots[swap.other] = self->slots[i];
        self->slots[i] = now;
        g_array_append_val(self->commands, swap);
    }
    return g_steal_pointer(&self->commands);
}

static bool same_but_for_values(const mb_recorded_command *a, const mb_recorded_command *b)
{
    if (a->kind != MB_DO_LAUNCH || b->kind != MB_DO_LAUNCH)
        return a->kind == b->kind && a->buffer == b->buffer && a->other == b->other;
    if (!g_str_equal(a->kernel, b->kernel) || a->arguments->len != b->arguments->len ||
        memcmp(a->shape.global, b->shape.global, sizeof a->shape.global) != 0)
        return false;
    for (guint i = 0; i < a->arguments->len; i++)
        if (g_array_index(a->arguments, mb_recorded_argument, i).buffer !=
            g_array_index(b->arguments, mb_recorded_argument, i).buffer)
            return false;
    return true;
}

/* Whether two lists have the same commands, apart from the values that vary. With `learn`, any
 * value may differ, and then varies. */
static bool alike(GArray *commands, const GArray *others, bool learn)
{
    if (commands->len != others->len)
        return false;
    for (guint i = 0; i < commands->len; i++) {
        const mb_recorded_command *command = &g_array_index(commands, mb_recorded_command, i);
        const mb_recorded_command *other = &g_array_index(others, mb_recorded_command, i);
        if (!same_but_for_values(command, other))
            return false;
        for (guint j = 0; command->arguments && j < command->arguments->len; j++) {
            mb_recorded_argument *a = &g_array_index(command->arguments, mb_recorded_argument, j);
            const mb_recorded_argument *b =
                &g_array_index(other->arguments, mb_recorded_argument, j);
            const bool differs = memcmp(a->value, b->value, sizeof a->value) != 0;
            if (differs && !a->varies && !learn)
                return false;
            a->varies |= differs;
        }
    }
    return true;
}

/* Takes the commands. */
static void add_part(GArray *parts, uint64_t step, GArray *commands)
{
    mb_recorded_part *last =
        parts->len ? &g_array_index(parts, mb_recorded_part, parts->len - 1) : NULL;
    if (last && alike(last->commands, commands, false)) {
        last->last = step;
        g_array_unref(commands);
    } else {
        g_array_append_vals(parts, &(mb_recorded_part){step, step, commands}, 1);
    }
}

static void set_inputs(mb_host *host, uint64_t step, bool other)
{
    host->step = step + (other ? OTHER_CYCLE * host->plan->cycle : 0);
    host->first = other ? OTHER_FIRST : 0;
    for (size_t i = 0; i < host->shared->field_count; i++) {
        const mb_field *field = &host->shared->fields[i];
        memset(field->data, other ? OTHER_BYTE : 0, MIN(field->count * field->size, OTHER_BYTES));
    }
}

static GArray *record_steps(recorder *self, uint64_t step, uint64_t steps, bool other)
{
    set_inputs(self->host, step, other);
    self->host->tallied = 0;
    self->host->unmeasured = true;
    begin(self);
    mb_instance_launch(self->instance, steps, NULL, &self->error);
    return end(self);
}

static GArray *record_read_out(recorder *self, uint64_t step)
{
    set_inputs(self->host, step, false);
    self->host->tallied = 1;
    self->host->unmeasured = self->host->measured = false;
    begin(self);
    mb_instance_save(self->instance, self->state, MB_EVERYTHING, &self->error);
    return end(self);
}

static void record_stages(recorder *self, mb_recording *recording)
{
    const mb_plan *plan = self->host->plan;
    begin(self);
    mb_instance_load(self->instance, self->state, MB_EVERYTHING, &self->error);
    g_array_append_vals(recording->set_up, &(mb_recorded_part){0, plan->cycle - 1, end(self)}, 1);

    for (uint64_t step = 0; step < plan->cycle; step++) {
        GArray *commands = record_steps(self, step, 1, false);
        g_autoptr(GArray) later = record_steps(self, step, 1, true);
        if (!alike(commands, later, true))
            mb_fail(&self->error, "its launches do not repeat with its plan's cycle");
        if (plan->cycle == 1 && plan->max_steps > 1) {
            g_autoptr(GArray) two = record_steps(self, step, 2, false);
            recording->launch_steps = alike(commands, two, true) ? plan->max_steps : 1;
        }
        add_part(recording->step, step, commands);
        add_part(recording->read_out, step, record_read_out(self, step));
    }
}

static bool can_record(const mb_plan *plan, const mb_buffers *buffers, mb_error *reason)
{
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        if (buffers->rows[i].contents)
            return mb_fail(reason, "a buffer starts with data of the host's");
        /* The kernels that empty a staging buffer index it with 32 bits. */
        if (buffers->rows[i].relay && buffers->rows[i].bytes > UINT32_MAX)
            return mb_fail(reason, "its lattices exceed 4 GiB");
    }
    return plan->cycle <= MB_LONGEST_CYCLE ||
           mb_fail(reason, "its launches repeat after %" PRIu64 " steps, and the limit is %d",
                   plan->cycle, MB_LONGEST_CYCLE);
}

mb_recording *mb_record(const mb_variant *variant, mb_error *reason)
{
    const mb_problem *problem = variant->problem;
    g_autoptr(mb_recording) recording = g_new(mb_recording, 1);
    *recording = (mb_recording){mb_variant_buffers(variant, true), 1,
                                new_list(sizeof(mb_recorded_part), clear_part),
                                new_list(sizeof(mb_recorded_part), clear_part),
                                new_list(sizeof(mb_recorded_part), clear_part)};
    if (!can_record(&variant->plan, &recording->buffers, reason))
        return NULL;
    g_autoptr(mb_queue) queue = mb_queue_open_dry(variant->device);
    g_autoptr(mb_program) program = mb_program_build(queue, "", "", NULL, NULL);
    g_autoptr(mb_instance) instance =
        mb_instance_new(queue, program, problem->workload, problem->json, variant->json, reason);
    g_autoptr(mb_state) state =
        instance ? mb_state_slice(mb_instance_host(instance)->shared, 0, problem->walkers, reason)
                 : NULL;
    if (!state)
        return NULL;
    recorder self = {instance, mb_instance_host(instance), .state = state};
    record_stages(&self, recording);
    if (self.error.fault) {
        mb_error_copy(reason, &self.error);
        return NULL;
    }
    return g_steal_pointer(&recording);
}

void mb_recording_free(mb_recording *recording)
{
    g_array_unref(recording->set_up);
    g_array_unref(recording->step);
    g_array_unref(recording->read_out);
    g_free(recording);
}
