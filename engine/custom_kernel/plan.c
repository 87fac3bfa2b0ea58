/* Plans the launch of a user's kernel: its build options and launch sizes. Also checks that a
 * problem makes sense and fits the device. */
#include "engine/base/integers.h"
#include "engine/custom_kernel/private.h"
#include "engine/workload/knob_macros.h"

#include <string.h>

static const uint64_t MAX_WORK_ITEMS = UINT64_C(1) << 40;

static bool plan_options(const mb_scope *scope, mb_plan *plan, mb_error *error)
{
    const json_t *description = scope->custom->description;
    g_autoptr(GString) options = g_string_new(mb_text(description, "options"));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (json_object_get(description, "defines"), name, value) {
        json_auto_t *number = mb_formula_value(scope, json_string_value(value), error);
        if (!number)
            return mb_error_blame(error, "kernel.defines.%s", name);
        g_autofree char *text = mb_json_text(number);
        g_string_append_printf(options, " -D%s=%s", name, text);
    }
    mb_define_words(options, json_object_get(description, "knobs"));
    return g_strlcpy(plan->options, g_strstrip(options->str), sizeof plan->options) <
               sizeof plan->options ||
           mb_refuse(error,
                     "kernel.defines" MB_CAUSE "the build options are longer than the limit of "
                     "%zu characters" MB_REMEDY "Move some into the source",
                     sizeof plan->options - 1);
}

/* Global sizes are rounded up to whole work-groups. `path` leads to `sizes`. */
static bool plan_shape(const mb_scope *scope, const char *path, const json_t *sizes, mb_plan *plan,
                       mb_error *error)
{
    const json_t *globals = json_object_get(sizes, "global");
    const json_t *locals = json_object_get(sizes, "local");
    plan->kernel = mb_text(sizes, "name");
    plan->shape.dimensions = (unsigned)json_array_size(globals);
    plan->global = 1;
    plan->local = json_array_size(locals) > 0;
    for (unsigned i = 0; i < plan->shape.dimensions; i++) {
        const char *text = json_string_value(json_array_get(locals, i));
        uint64_t local = text ? mb_formula_count(scope, text, 1 << 20, error) : 1;
        if (local == 0)
            return mb_error_blame(error, "%s.local", path);
        uint64_t global = mb_formula_count(scope, json_string_value(json_array_get(globals, i)),
                                           MAX_WORK_ITEMS / plan->global, error);
        if (global == 0)
            return mb_error_blame(error, "%s.global", path);
        plan->shape.local[i] = text ? local : 0;
        plan->shape.global[i] = mb_round_up(global, local);
        plan->local *= local;
        plan->global *= plan->shape.global[i];
    }
    return true;
}

static bool scalar_fits(const mb_scope *scope, const mb_parameter *scalar, uint64_t *value,
                        mb_error *error)
{
    return mb_value_of(scope, mb_text(scalar->keys, "value"), scalar->type, value, error) ||
           mb_prefix_argument_error(scalar, "value", error);
}

static bool plan_arguments(const mb_scope *scope, mb_variant *variant, mb_error *error)
{
    mb_custom_variant *values = variant->values;
    for (size_t i = 0; i < scope->custom->parameter_count; i++) {
        const mb_parameter *parameter = &scope->custom->parameters[i];
        mb_argument *argument = &values->arguments[i];
        if (parameter->kind == MB_SCALAR) {
            *argument = (mb_argument){.value = &values->scalars[i], .size = parameter->type->size};
            if (!scalar_fits(scope, parameter, &values->scalars[i], error))
                return false;
        } else if (parameter->kind == MB_LOCAL_BUFFER) {
            argument->size = mb_data_size(scope, parameter, error);
            if (argument->size == 0)
                return false;
            variant->plan.local_bytes += argument->size;
        }
    }
    return true;
}

/* The tuner tries baselines outside the space, where a user's kernel need not work. */
static bool meets_constraints(const mb_scope *scope, mb_error *reason)
{
    size_t i = 0;
    const json_t *text = NULL;
    json_array_foreach (json_object_get(scope->custom->description, "constraints"), i, text) {
        json_auto_t *holds = mb_formula_value(scope, json_string_value(text), NULL);
        if (!json_integer_value(holds))
            return mb_fail(reason, "ruled out" MB_CAUSE "it breaks the constraint '%.200s'",
                           json_string_value(text));
    }
    return true;
}

static mb_scope scope_of(const mb_variant *variant)
{
    return (mb_scope){variant->problem->workload->model, variant->problem->json, variant->json,
                      variant->device};
}

bool mb_custom_plan(mb_variant *variant, mb_error *reason)
{
    const mb_scope scope = scope_of(variant);
    variant->plan.max_steps = 1 << 12;
    return meets_constraints(&scope, reason) && plan_options(&scope, &variant->plan, reason) &&
           plan_shape(&scope, "kernel", scope.custom->description, &variant->plan, reason) &&
           plan_arguments(&scope, variant, reason);
}

bool mb_custom_plan_reference(mb_variant *variant, mb_error *reason)
{
    const mb_scope scope = scope_of(variant);
    const json_t *reference = json_object_get(scope.custom->description, "reference");
    const bool is_variant = mb_is(scope.custom->description, "name", mb_text(reference, "name"));
    return plan_options(&scope, &variant->plan, reason) &&
           (!reference ||
            (plan_shape(&scope, "kernel.reference", reference, &variant->plan, reason) &&
             plan_arguments(&scope, variant, reason))) &&
           (!is_variant || meets_constraints(&scope, reason));
}

/* A formula that has no value is bad input, and has named its key. */
static bool reference_fits(const mb_scope *scope, mb_error *error)
{
    const mb_custom *custom = scope->custom;
    mb_plan plan;
    if (mb_workload_plan(&custom->reference, scope->problem,
                         json_object_get(custom->description, "baseline"), scope->device, &plan,
                         error))
        return true;
    if (error && error->fault == MB_BAD_INPUT)
        return false;
    mb_error_prefix(error, "it takes the knobs of `baseline`, which must suit it: ");
    return mb_error_blame(error, "kernel.reference");
}

/* A buffer that a kernel writes is on the device twice: as it begins, and as it is left. */
static bool fits_device(const mb_scope *scope, const mb_parameter *parameter, uint64_t *total,
                        mb_error *error)
{
    const mb_device *device = scope->device;
    if (strcmp(parameter->type->name, "double") == 0 && !device->fp64) {
        mb_refuse(error, "%s has no double precision" MB_REMEDY "Use float, or another device",
                  device->label);
        return mb_prefix_argument_error(parameter, "type", error);
    }
    uint64_t bytes = parameter->kind == MB_GLOBAL_BUFFER ? mb_data_size(scope, parameter, NULL) : 0;
    *total += bytes;
    if (bytes <= device->max_alloc_bytes && 2 * *total <= device->global_bytes)
        return true;
    mb_refuse(error,
              "too large for %s" MB_CAUSE "it takes %.0f MiB. The limits are %.0f MiB for one "
              "buffer and %.0f MiB for all" MB_REMEDY "Choose a smaller problem",
              device->label, (double)bytes / 0x1p20, (double)device->max_alloc_bytes / 0x1p20,
              (double)device->global_bytes / 0x1p21);
    return mb_prefix_argument_error(parameter, "count", error);
}

static bool makes_sense(const mb_scope *scope, const mb_parameter *parameter, mb_error *error)
{
    if (parameter->kind == MB_SCALAR)
        return mb_formula_varies(scope->custom, mb_text(parameter->keys, "value")) ||
               scalar_fits(scope, parameter, &(uint64_t){0}, error);
    return parameter->kind == MB_LOCAL_BUFFER || (mb_data_size(scope, parameter, error) > 0 &&
                                                  (!mb_is(parameter->keys, "fill", "random") ||
                                                   mb_data_draw(scope, parameter, NULL, 0, error)));
}

static uint64_t updates(const mb_problem *problem, mb_error *error)
{
    const mb_scope scope = mb_scope_of(problem);
    return mb_formula_count(&scope, mb_text(scope.custom->description, "updates"), INT64_MAX,
                            error);
}

void mb_custom_derive(mb_problem *problem)
{
    problem->work = updates(problem, NULL);
}

bool mb_custom_check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_custom *custom = problem->workload->model;
    const mb_scope scope = {custom, problem->json, .device = device};
    if (!updates(problem, error))
        return mb_error_blame(error, "kernel.updates");
    uint64_t total = 0;
    for (size_t i = 0; i < custom->parameter_count; i++)
        if (!makes_sense(&scope, &custom->parameters[i], error) ||
            (device && !fits_device(&scope, &custom->parameters[i], &total, error)))
            return false;
    return !device || reference_fits(&scope, error);
}
