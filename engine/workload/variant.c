#include "engine/workload/knob_macros.h"
#include "engine/workload/workload.h"

#include <inttypes.h>

bool mb_plan_fits(const mb_plan *plan, const mb_device *device, mb_error *reason)
{
    if (plan->local > device->max_group)
        return mb_fail(reason, "work-group too large" MB_CAUSE "%zu, and the device allows %zu",
                       plan->local, device->max_group);
    if (plan->local_bytes > device->local_bytes)
        return mb_fail(reason,
                       "local memory too small" MB_CAUSE "needs %" PRIu64 " bytes, and the device "
                       "has %" PRIu64,
                       plan->local_bytes, device->local_bytes);
    return true;
}

static bool add_knob_options(mb_plan *plan, const json_t *knobs, mb_error *reason)
{
    g_autoptr(GString) options = g_string_new("-cl-std=CL1.2 ");
    g_string_append(options, plan->options);
    mb_define_knobs(options, knobs);
    if (g_strlcpy(plan->options, options->str, sizeof plan->options) >= sizeof plan->options)
        return mb_fail(reason, "build options too long" MB_CAUSE "the limit is %zu characters",
                       sizeof plan->options - 1);
    return true;
}

bool mb_variant_plan(mb_variant *variant, const mb_problem *problem, const json_t *knobs,
                     const mb_device *device, mb_error *reason)
{
    const mb_workload *workload = problem->workload;
    *variant = (mb_variant){problem, device, g_malloc0(workload->variant_size), knobs,
                            .plan = {.width = 1, .max_steps = INT32_MAX, .cycle = 1}};
    mb_knobs_fill(workload->knobs, knobs, variant->values);
    return mb_problem_supported(problem, device, reason) && workload->plan(variant, reason) &&
           mb_plan_fits(&variant->plan, device, reason) &&
           add_knob_options(&variant->plan, knobs, reason);
}

void mb_variant_clear(mb_variant *variant)
{
    g_clear_pointer(&variant->values, g_free);
}

json_t *mb_plan_shape(const mb_plan *plan)
{
    if (plan->shape.dimensions < 2)
        return NULL;
    json_t *global = json_array();
    json_t *local = json_array();
    for (unsigned i = 0; i < plan->shape.dimensions; i++) {
        json_array_append_new(global, json_integer((json_int_t)plan->shape.global[i]));
        json_array_append_new(local, json_integer((json_int_t)plan->shape.local[i]));
    }
    return json_pack("{so so}", "global", global, "local", local);
}
