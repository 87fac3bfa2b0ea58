/* The arguments of a user's kernel as an operator's fields and buffers, and its launch. */
#include "engine/custom_kernel/private.h"

/* The fields of other arguments than global buffers are empty. The verifier finds out which buffers
 * are results. */
mb_fields mb_custom_fields(const mb_problem *problem)
{
    const mb_scope scope = mb_scope_of(problem);
    const bool has_reference = json_object_get(scope.custom->description, "reference") != NULL;
    mb_fields fields = {0};
    for (size_t i = 0; i < scope.custom->parameter_count; i++) {
        const mb_parameter *argument = &scope.custom->parameters[i];
        const json_t *keys = argument->keys;
        const bool is_buffer = argument->kind == MB_GLOBAL_BUFFER;
        const size_t size = argument->type->size;
        fields.rows[i] =
            (mb_field_row){argument->name,
                           MB_INPUT,
                           size,
                           is_buffer ? mb_data_size(&scope, argument, NULL) / size : 0,
                           .real = argument->type->real,
                           .is_signed = argument->type->is_signed,
                           .tolerance = mb_real(keys, "tolerance"),
                           .relative_tolerance = mb_real(keys, "relative_tolerance"),
                           .scratch = !mb_given(keys, "expect") &&
                                      !(is_buffer && has_reference && mb_flag(keys, "compare")),
                           .from_file = mb_given(keys, "expect")};
    }
    return fields;
}

bool mb_custom_read_inputs(const mb_problem *problem, mb_state *state, mb_error *error)
{
    const mb_scope scope = mb_scope_of(problem);
    for (size_t i = 0; i < state->field_count; i++) {
        const mb_parameter *argument = &scope.custom->parameters[i];
        const mb_field *field = &state->fields[i];
        if ((mb_is(argument->keys, "fill", "random") &&
             !mb_data_draw(&scope, argument, field->data, field->count, error)) ||
            !mb_data_read(&scope, argument, "file", field->data, error))
            return false;
    }
    return true;
}

mb_buffers mb_custom_buffers(const mb_variant *variant)
{
    const mb_custom *custom = variant->problem->workload->model;
    mb_buffers buffers = {0};
    for (size_t i = 0; i < custom->parameter_count; i++)
        if (custom->parameters[i].kind == MB_GLOBAL_BUFFER)
            buffers.rows[i] = (mb_buffer_row){MB_HOLDS(i)};
    return buffers;
}

/* An operator is given one step at a time. */
void mb_custom_launch(mb_host *host, G_GNUC_UNUSED uint64_t steps)
{
    const mb_custom *custom = host->problem->workload->model;
    mb_argument *arguments = ((mb_custom_variant *)host->values)->arguments;
    for (size_t i = 0; i < custom->parameter_count; i++)
        arguments[i].buffer = host->buffers[i].buffer;
    mb_launch_shaped(host->program, host->plan->kernel, arguments, custom->parameter_count,
                     &host->plan->shape);
}
