#include "bench/report/export/planned_launch.h"

#include "bench/config/config.h"
#include "bench/report/data/choice.h"
#include "bench/report/export/kernel_signatures.h"
#include "bench/report/export/program_description.h"
#include "engine/custom_kernel/custom.h"
#include "engine/tune/space/space.h"
#include "engine/workload/device_state.h"

#include <string.h>

mb_planner *mb_planner_new(const mb_workload *workload, const char *source, const json_t *problem,
                           const json_t *space, const json_t *knobs, const mb_device *device,
                           mb_error *reason)
{
    json_t *complete = space ? mb_settings_complete(workload->settings, problem, reason) : NULL;
    if (!complete)
        return NULL;
    mb_planner *planner = g_new(mb_planner, 1);
    *planner = (mb_planner){
        workload,         source, complete, json_deep_copy(space), mb_space_complete(space, knobs),
        .device = *device};
    return planner;
}

void mb_planner_free(mb_planner *planner)
{
    if (!planner)
        return;
    json_decref(planner->problem);
    json_decref(planner->space);
    json_decref(planner->knobs);
    json_decref(planner->kernels);
    g_free(planner);
}

void mb_planned_launch_free(mb_planned_launch *launch)
{
    json_decref(launch->program);
    g_free(launch);
}

/* NULL if the workload refuses it. No walkers means any number. */
static mb_problem *problem_at(const mb_planner *planner, int64_t L, int64_t walkers,
                              const mb_device *device, mb_error *reason)
{
    const mb_workload *workload = planner->workload;
    json_auto_t *json = mb_json_with(planner->problem, "walkers",
                                     walkers ? json_integer(walkers) : json_string("auto"));
    if (L)
        json_object_set_new(json, "L", json_integer(L));
    if (!mb_settings_in_range(workload->settings, json, reason))
        return NULL;
    g_autoptr(mb_problem) problem = mb_problem_new(workload, json);
    return !workload->check || workload->check(problem, device, reason) ? g_steal_pointer(&problem)
                                                                        : NULL;
}

bool mb_planner_allows(const mb_planner *planner, int64_t L, mb_error *reason)
{
    g_autoptr(mb_problem) problem = problem_at(planner, L, 0, NULL, reason);
    return problem != NULL;
}

static mb_device_needs memory_needs(const mb_variant *variant)
{
    const mb_buffers table = mb_variant_buffers(variant, true);
    mb_device_needs needs = {.local_bytes = variant->plan.local_bytes,
                             .fp64 = variant->problem->needs_fp64};
    for (const mb_buffer_row *row = table.rows; row < table.rows + MB_MAX_BUFFERS; row++) {
        needs.max_alloc_bytes = MAX(needs.max_alloc_bytes, row->bytes);
        needs.global_bytes += row->bytes;
        needs.image_width = MAX(needs.image_width, row->image.width);
        needs.image_height = MAX(needs.image_height, row->image.height);
        needs.image_r |= row->image.channels == 1;
    }
    return needs;
}

static void add_launch_needs(mb_device_needs *needs, const json_t *command, const json_t *buffers)
{
    uint64_t group = 1, constant_bytes = 0;
    size_t i = 0;
    const json_t *item = NULL;
    json_array_foreach (json_object_get(command, "local"), i, item)
        group *= (uint64_t)json_integer_value(item);
    json_array_foreach (json_object_get(command, "arguments"), i, item)
        if (strstr(mb_text(item, "type"), "constant "))
            constant_bytes +=
                (uint64_t)mb_int(json_array_get(buffers, (size_t)mb_int(item, "buffer")), "bytes");
    needs->max_group = MAX(needs->max_group, group);
    needs->constant_bytes = MAX(needs->constant_bytes, constant_bytes);
}

/* Whether the plan is the same without the device's instruction sets and runtime. */
static bool is_portable(const mb_variant *variant)
{
    mb_device plain = *variant->device;
    plain.cpu_features = 0;
    *plain.runtime = '\0';
    g_auto(mb_variant) other = {0};
    return mb_variant_plan(&other, variant->problem, variant->json, &plain, NULL) &&
           g_str_equal(other.plan.options, variant->plan.options);
}

static void add_other_needs(mb_planned_launch *launch, const mb_variant *variant)
{
    const mb_device *device = variant->device;
    mb_device_needs *needs = &launch->needs;
    for (const char *const *stage = mb_program_stages; *stage; stage++) {
        size_t i = 0;
        const json_t *command = NULL;
        json_array_foreach (json_object_get(launch->program, *stage), i, command)
            add_launch_needs(needs, command, json_object_get(launch->program, "buffers"));
    }
    /* No planner knows what a user's kernel declares, so it needs all that its own device had. */
    const bool custom = mb_custom_of(variant->problem->workload) != NULL;
    if (custom) {
        needs->local_bytes = device->local_bytes;
        needs->constant_bytes = MAX(needs->constant_bytes, MIN(device->constant_bytes, 1 << 16));
        needs->fp64 = device->fp64;
    }
    if (custom || !is_portable(variant)) {
        needs->cpu_features = device->cpu_features;
        needs->same_platform = true;
    }
    needs->same_platform |= needs->image_width > 0; /* for mb_driver_options */
}

static mb_planned_launch *describe(mb_planner *planner, const mb_variant *variant, mb_error *reason)
{
    const mb_problem *problem = variant->problem;
    if (!planner->kernels)
        planner->kernels = mb_kernel_signatures(planner->source, variant->plan.options);
    json_t *program = mb_describe_program(variant, planner->kernels, reason);
    if (!program)
        return NULL;
    mb_planned_launch *launch = g_new(mb_planned_launch, 1);
    *launch = (mb_planned_launch){mb_int(problem->json, "L"), (int64_t)problem->walkers,
                                  variant->plan, program, memory_needs(variant)};
    add_other_needs(launch, variant);
    return launch;
}

static bool has_room(const mb_variant *variant, uint64_t budget, mb_error *reason)
{
    const mb_device *device = variant->device;
    const mb_problem *problem = variant->problem;
    const mb_device_needs needs = memory_needs(variant);
    const uint64_t filling =
        variant->plan.width * (problem->workload->kind == MB_SMALL_WALKERS ? device->units : 1);
    return (needs.max_alloc_bytes <= device->max_alloc_bytes &&
            needs.global_bytes <= device->global_bytes &&
            (!budget || needs.global_bytes <= budget || problem->walkers <= filling)) ||
           mb_fail(reason, "its buffers are too large for the device");
}

static bool plans(const mb_planner *planner, const mb_problem *problem, mb_variant *variant,
                  mb_error *reason)
{
    return problem && mb_variant_plan(variant, problem, planner->knobs, &planner->device, reason);
}

/* It saves trying every count for a variant that does not suit this L at all. */
static bool plans_one_walker(const mb_planner *planner, int64_t L, mb_error *reason)
{
    g_autoptr(mb_problem) any = problem_at(planner, L, 0, NULL, reason);
    g_autoptr(mb_problem) one = any ? mb_problem_with_walkers(any, 1) : NULL;
    g_auto(mb_variant) variant = {0};
    return plans(planner, one, &variant, reason);
}

mb_planned_launch *mb_plan_launch(mb_planner *planner, int64_t L, int64_t walkers, uint64_t budget,
                                  mb_error *reason)
{
    if (budget && !plans_one_walker(planner, L, reason))
        return NULL;
    for (mb_fail(reason, "it has no walkers"); walkers > 0; walkers = budget ? walkers / 2 : 0) {
        g_autoptr(mb_problem) problem = problem_at(planner, L, walkers, &planner->device, reason);
        g_auto(mb_variant) variant = {0};
        if (plans(planner, problem, &variant, reason) && has_room(&variant, budget, reason))
            return mb_narrow_space(planner->space, problem->json, planner->knobs, &planner->device,
                                   reason)
                       ? describe(planner, &variant, reason)
                       : NULL;
    }
    return NULL;
}
