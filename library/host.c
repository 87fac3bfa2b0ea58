/* A model's walkers on a device. library/muca-bench.cl has the kernel's side of the contract. */
#include "engine/workload/knob_macros.h"
#include "library/model.h"
#include "physics/random/random.h"

#include <inttypes.h>

#define KERNEL "walk"

typedef struct {
    uint32_t walkers, steps, first;
    mb_block counter;
} kernel_launch;

typedef struct {
    size_t work_group;
    uint64_t depth; /* 0 if the model has no such knob */
} variant_values;

static const mb_knob knobs[] = {
    MB_KNOB(variant_values, work_group), MB_KNOB(variant_values, depth), {0}};

enum { STATES, BINS, COUNTS, LIMITS, TABLE };

/* The device counts in 32 bits. */
static size_t count_bytes(const mb_problem *problem)
{
    const mb_user_values *values = problem->values;
    return mb_divide_up(problem->walkers, values->group_size) *
           mb_user_model_cells(problem->workload->model) * sizeof(uint32_t);
}

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    if (!mb_stream_check(values->rounds, error))
        return false;
    uint64_t states = problem->walkers * model->shape.state_bytes;
    uint64_t counts = count_bytes(problem);
    return !device ||
           (MAX(MAX(states, counts), model->shape.table_bytes) <= device->max_alloc_bytes &&
            states + counts + model->shape.table_bytes <= device->global_bytes) ||
           mb_refuse(error,
                     "walkers" MB_CAUSE "their states and counts take %" PRIu64 " MiB, which %s "
                     "cannot hold" MB_REMEDY "Use fewer",
                     (states + counts) >> 20, device->label);
}

static bool make_plan(mb_variant *variant, G_GNUC_UNUSED mb_error *reason)
{
    const mb_problem *problem = variant->problem;
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    const variant_values *chosen = variant->values;
    mb_plan *plan = &variant->plan;
    plan->kernel = KERNEL;
    plan->local = chosen->work_group;
    plan->width = plan->local * MAX(chosen->depth, 1);
    plan->global = mb_divide_up(problem->walkers, plan->width) * plan->local;
    plan->max_steps = UINT32_MAX / values->group_size;
    plan->narrow_tallies = true;

    g_autoptr(GString) options = g_string_new("");
    g_string_printf(options,
                    "-DMUCA_BINS=%zu -DMUCA_SPACING=%" PRId64 " -DMUCA_REACH=%zu "
                    "-DMUCA_GROUP_SIZE=%" PRIu64 " -DMUCA_ROUNDS=%u",
                    model->survey.bins, model->shape.spacing, model->survey.reach,
                    values->group_size, values->rounds);
    for (size_t i = 0; i < model->parameter_count; i++) {
        g_autofree char *macro = g_ascii_strup(model->given->parameters[i].name, -1);
        g_string_append_printf(options, " -D%s=%d", macro, model->values[i]);
    }
    mb_define_words(options, json_object_get(model->space, "knobs"));
    g_strlcpy(plan->options, options->str, sizeof plan->options);
    return true;
}

static void add_counts(G_GNUC_UNUSED const mb_host *host, const mb_transfer *transfer)
{
    const uint32_t *counts = transfer->packed;
    uint64_t *sums = transfer->field;
    for (size_t cell = 0; cell < transfer->bytes / sizeof *counts; cell++)
        sums[cell] += counts[cell];
}

static mb_buffers buffers(const mb_variant *variant)
{
    const mb_user_model *model = variant->problem->workload->model;
    return (mb_buffers){{
        [STATES] = {MB_HOLDS(MB_CHAIN_STATE)},
        [BINS] = {MB_HOLDS(MB_CHAIN_BIN)},
        [COUNTS] = {MB_HOLDS(MB_CHAIN_COUNTS), .bytes = count_bytes(variant->problem),
                    .pack = add_counts},
        [LIMITS] = {MB_HOLDS(MB_CHAIN_LIMITS)},
        [TABLE] = {MAX(model->shape.table_bytes, 1), .contents = model->problem.table},
    }};
}

static void launch(mb_host *host, uint64_t steps)
{
    const mb_user_values *values = host->problem->values;
    const mb_argument *buffer = host->buffers;
    while (steps > 0) {
        uint64_t word = MB_WORDS_PER_STEP * host->step;
        uint32_t taken = (uint32_t)MIN(steps, mb_stream_room(word) / MB_WORDS_PER_STEP);
        kernel_launch facts = {(uint32_t)host->problem->walkers, taken, (uint32_t)host->first,
                               mb_stream_counter(values->seed, 0, word)};
        MB_LAUNCH(host, KERNEL, host->plan->global, buffer[STATES], buffer[BINS], buffer[COUNTS],
                  buffer[LIMITS], buffer[TABLE], MB_VALUE(facts));
        host->step += taken;
        steps -= taken;
    }
}

const mb_workload mb_user_model_workload = {
    .summary = "a multicanonical model defined through the library",
    .kind = MB_SMALL_WALKERS,
    .unit = "update",
    .simulation = &mb_user_model_simulation,
    .problem_size = sizeof(mb_user_values),
    .check = check,
    .fields = mb_chain_fields,
    .typical = mb_chain_typical,
    .reference = mb_chain_reference,
    .audit = mb_chain_audit,
    .knobs = knobs,
    .variant_size = sizeof(variant_values),
    .plan = make_plan,
    .buffers = buffers,
    .launch = launch,
};
