#include "bench/report/export/program_description.h"

#include "engine/workload/recording.h"

const char *const mb_program_stages[] = {"set_up", "step", "read_out", NULL};

typedef struct {
    json_t *kernels, *buffers;
    size_t index[MB_MAX_BUFFERS]; /* in `buffers`, of each row that has one */
} describer;

static void set_number(json_t *object, const char *key, uint64_t number)
{
    json_object_set_new(object, key, json_integer((json_int_t)number));
}

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, mb_json_string(text));
}

static const char *role_name(unsigned role)
{
    return role == MB_SHARED    ? "shared"
           : role == MB_LATTICE ? "lattice"
           : role == MB_SUMMARY ? "summary"
           : role == MB_TALLY   ? "tally"
                                : "array";
}

static json_t *buffer_json(const mb_buffer_row *row, const mb_field_row *field, uint64_t walkers)
{
    json_t *buffer = json_pack("{ss}", "name", "");
    set_number(buffer, "bytes", row->bytes);
    set_text(buffer, "role", row->holds_field ? role_name(field->role) : "internal");
    if (row->holds_field) {
        set_text(buffer, "name", field->name);
        set_number(buffer, "data_bytes",
                   row->pack ? row->bytes : mb_field_row_bytes(field, walkers));
    }
    if (row->holds_field && row->pack)
        set_text(buffer, "layout", row->layout ? row->layout : "one of the kernel's own");
    else if (row->holds_field)
        set_number(buffer, "element_bytes", field->size);
    set_number(buffer, "fill", row->fill);
    if (row->image.width) {
        set_number(buffer, "width", row->image.width);
        set_number(buffer, "height", row->image.height);
        set_number(buffer, "channels", row->image.channels ? row->image.channels : 4);
    }
    return buffer;
}

static const json_t *parameters_of(const json_t *kernels, const char *name)
{
    size_t i = 0;
    const json_t *kernel = NULL;
    json_array_foreach (kernels, i, kernel)
        if (mb_is(kernel, "name", name))
            return json_object_get(kernel, "parameters");
    return NULL;
}

/* A buffer that holds no field is called after the first parameter that it is passed to. */
static json_t *argument_json(describer *self, const mb_recorded_argument *recorded,
                             const json_t *parameter)
{
    static const char *const kinds[] = {[MB_BUFFER_ARGUMENT] = "buffer",
                                        [MB_SCALAR_ARGUMENT] = "scalar",
                                        [MB_LOCAL_ARGUMENT] = "local"};
    json_t *argument = json_pack("{ss ss ss}", "name", mb_text(parameter, "name"), "type",
                                 mb_text(parameter, "type"), "kind", kinds[recorded->kind]);
    if (recorded->kind == MB_BUFFER_ARGUMENT) {
        json_t *buffer = json_array_get(self->buffers, self->index[recorded->buffer]);
        if (mb_is(buffer, "name", ""))
            set_text(buffer, "name", mb_text(parameter, "name"));
        set_number(argument, "buffer", self->index[recorded->buffer]);
        return argument;
    }
    set_number(argument, "bytes", recorded->bytes);
    if (recorded->kind == MB_LOCAL_ARGUMENT)
        return argument;
    json_t *words = json_array();
    for (size_t i = 0; i < mb_divide_up(recorded->bytes, sizeof(uint32_t)); i++)
        json_array_append_new(words, json_integer(recorded->value[i]));
    json_object_set_new(argument, "value", words);
    json_object_set_new(argument, "varies", json_boolean(recorded->varies));
    set_text(argument, "meaning",
             recorded->meaning  ? recorded->meaning
             : recorded->varies ? "it depends on the step, the first walker or a shared input"
                                : "a constant of this launch");
    return argument;
}

static json_t *sizes_json(const size_t *sizes, unsigned count)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < count; i++)
        json_array_append_new(list, json_integer((json_int_t)sizes[i]));
    return list;
}

static json_t *command_json(describer *self, const mb_recorded_part *part,
                            const mb_recorded_command *recorded)
{
    static const char *const actions[] = {[MB_DO_LAUNCH] = "launch",
                                          [MB_DO_WRITE] = "write",
                                          [MB_DO_READ] = "read",
                                          [MB_DO_ZERO] = "zero",
                                          [MB_DO_SWAP] = "swap"};
    json_t *command = json_pack("{ss}", "action", actions[recorded->kind]);
    set_number(command, "first", part->first);
    set_number(command, "last", part->last);
    if (recorded->kind == MB_DO_SWAP)
        set_number(command, "other", self->index[recorded->other]);
    if (recorded->kind != MB_DO_LAUNCH) {
        set_number(command, "buffer", self->index[recorded->buffer]);
        return command;
    }
    const mb_shape *shape = &recorded->shape;
    set_text(command, "kernel", recorded->kernel);
    json_object_set_new(command, "global", sizes_json(shape->global, shape->dimensions));
    json_object_set_new(command, "local", sizes_json(shape->local, shape->dimensions));
    const json_t *parameters = parameters_of(self->kernels, recorded->kernel);
    if (json_array_size(parameters) != recorded->arguments->len)
        parameters = NULL;
    json_t *arguments = json_array();
    for (guint i = 0; i < recorded->arguments->len; i++)
        json_array_append_new(
            arguments,
            argument_json(self, &g_array_index(recorded->arguments, mb_recorded_argument, i),
                          json_array_get(parameters, i)));
    json_object_set_new(command, "arguments", arguments);
    return command;
}

static json_t *stage_json(describer *self, const GArray *parts)
{
    json_t *commands = json_array();
    for (guint i = 0; i < parts->len; i++) {
        const mb_recorded_part *part = &g_array_index(parts, mb_recorded_part, i);
        for (guint j = 0; j < part->commands->len; j++)
            json_array_append_new(
                commands,
                command_json(self, part, &g_array_index(part->commands, mb_recorded_command, j)));
    }
    return commands;
}

json_t *mb_describe_program(const mb_variant *variant, json_t *kernels, mb_error *reason)
{
    g_autoptr(mb_recording) recording = mb_record(variant, reason);
    if (!recording)
        return NULL;
    const mb_problem *problem = variant->problem;
    const mb_plan *plan = &variant->plan;
    const mb_fields fields = problem->workload->fields(problem);
    describer self = {kernels, .buffers = json_array()};
    for (size_t i = 0; i < MB_MAX_BUFFERS; i++) {
        const mb_buffer_row *row = &recording->buffers.rows[i];
        self.index[i] = json_array_size(self.buffers);
        if (row->bytes)
            json_array_append_new(self.buffers,
                                  buffer_json(row, &fields.rows[row->field], problem->walkers));
    }
    json_t *program = json_object();
    g_autofree char *settings =
        mb_assignments(problem->json, (const char *[]){"L", "walkers", NULL});
    set_text(program, "settings", settings);
    set_number(program, "cycle", plan->cycle);
    set_number(program, "launch_steps", recording->launch_steps);
    set_number(program, "tally_steps", plan->narrow_tallies ? plan->max_steps : 0);
    set_number(program, "alignment", MAX(plan->alignment, 1));
    json_object_set(program, "kernels", kernels);
    json_object_set_new(program, "buffers", self.buffers);
    const GArray *stages[] = {recording->set_up, recording->step, recording->read_out};
    for (size_t i = 0; i < G_N_ELEMENTS(stages); i++)
        json_object_set_new(program, mb_program_stages[i], stage_json(&self, stages[i]));
    return program;
}
