#include "engine/workload/workload.h"

#include "engine/device/source.h"
#include "engine/workload/knob_macros.h"

#include <inttypes.h>
#include <string.h>

char *mb_workload_source(const mb_workload *workload, mb_error *error)
{
    return workload->source ? mb_source_flatten(workload->source, error)
                            : g_strdup(workload->source_text);
}

bool mb_workload_check(const mb_workload *workload, const json_t *problem, const mb_device *device,
                       mb_error *error)
{
    if (workload->custom)
        return workload->custom_check(workload->custom, problem, device, error);
    return !workload->check || workload->check(problem, device, error);
}

bool mb_workload_plan(const mb_workload *workload, const json_t *problem, const json_t *knobs,
                      const mb_device *device, mb_plan *plan, mb_error *reason)
{
    *plan = (mb_plan){0};
    if (workload->supported && !workload->supported(problem, device, reason))
        return false;
    bool planned = workload->custom ? workload->custom_plan(workload->custom, problem, knobs,
                                                            device, plan, reason)
                                    : workload->plan(problem, knobs, device, plan, reason);
    return planned && mb_plan_complete(plan, knobs, device, reason);
}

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

bool mb_plan_complete(mb_plan *plan, const json_t *knobs, const mb_device *device, mb_error *reason)
{
    if (!mb_plan_fits(plan, device, reason))
        return false;
    g_autoptr(GString) options = g_string_new("-cl-std=CL1.2 ");
    g_string_append(options, plan->options);
    mb_define_knobs(options, knobs);
    if (g_strlcpy(plan->options, options->str, sizeof plan->options) >= sizeof plan->options)
        return mb_fail(reason, "build options too long" MB_CAUSE "the limit is %zu characters",
                       sizeof plan->options - 1);
    return true;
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

uint64_t mb_workload_work(const mb_workload *workload, const json_t *problem)
{
    return workload->work ? workload->work(problem) : 1;
}

bool mb_workload_agree(const mb_workload *workload, const json_t *problem, const mb_state *expected,
                       const mb_state *got, unsigned roles, mb_error *error)
{
    return workload->agree ? workload->agree(problem, expected, got, roles, error)
                           : mb_state_equal(expected, got, roles, error);
}
