#include "tests/support/toy.h"

#include <inttypes.h>
#include <string.h>

enum { LEVELS = 16 };
enum { CELLS, VALUES, COUNTS }; /* the fields, and their buffers */

mb_toy_bug mb_toy_current_bug;
bool mb_toy_options_by_count;

typedef struct {
    size_t size;
} toy_problem;

typedef struct {
    size_t work_group, lanes;
} toy_variant;

static const mb_setting settings[] = {
    {MB_SETTING(toy_problem, size), MB_INTEGER, "1", 1, 1 << 20, .compiled = true},
    MB_WALKERS_SETTING(1 << 30, NULL),
    {0},
};

static const mb_knob knobs[] = {MB_KNOB(toy_variant, work_group), MB_KNOB(toy_variant, lanes), {0}};

static size_t size_of(const mb_problem *problem)
{
    return ((const toy_problem *)problem->values)->size;
}

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    return !device || 4 * size_of(problem) * problem->walkers <= device->global_bytes ||
           mb_refuse(error, "walkers" MB_CAUSE "too many");
}

static bool make_plan(mb_variant *variant, mb_error *reason)
{
    const toy_variant *chosen = variant->values;
    const uint64_t count = variant->problem->walkers;
    mb_plan *plan = &variant->plan;
    plan->kernel = "toy";
    plan->local = chosen->work_group;
    plan->width = plan->local * chosen->lanes;
    plan->global = mb_divide_up(count, plan->width) * plan->local;
    plan->max_steps = 1 << 20;
    g_snprintf(plan->options, sizeof plan->options, "-DSIZE=%zu -DCOUNT=%" PRIu64,
               size_of(variant->problem), mb_toy_options_by_count ? count : 0);
    return !mb_is(variant->json, "table", "huge") ||
           mb_fail(reason, "table too large" MB_CAUSE "for any device");
}

static mb_fields fields(const mb_problem *problem)
{
    return (mb_fields){{
        [CELLS] = {MB_FIELD("cells", MB_LATTICE, uint32_t, size_of(problem))},
        [VALUES] = {MB_FIELD("value", MB_SUMMARY, uint32_t, 1)},
        [COUNTS] = {MB_FIELD("levels", MB_TALLY, uint64_t, LEVELS)},
    }};
}

static void advance(const mb_state *range, uint32_t *values, uint64_t *levels, uint64_t steps,
                    mb_toy_bug bug)
{
    uint64_t first = bug == MB_TOY_UNEVEN_LAUNCH ? range->step / 4 * 4 : range->step;
    uint64_t made = bug == MB_TOY_SHORT_LOOPS ? MIN(steps, 1000) : steps;
    for (uint64_t w = 0; w < range->walkers; w++)
        for (uint64_t step = first; step < first + made; step++) {
            values[w] = values[w] * 2654435761U + (uint32_t)(range->first + w + step) +
                        (bug == MB_TOY_LATE_DEPARTURE && step == 1000);
            levels[((values[w] >> 28) + (bug == MB_TOY_MISPLACED)) % LEVELS]++;
        }
}

static void reference(G_GNUC_UNUSED const mb_problem *problem, mb_state *state, uint64_t steps)
{
    advance(state, mb_data(state, VALUES), mb_data(state, COUNTS), steps, MB_TOY_NO_BUG);
}

static bool audit(G_GNUC_UNUSED const mb_problem *problem, const mb_state *state, uint64_t steps,
                  mb_error *error)
{
    const uint64_t *levels = mb_data(state, COUNTS);
    uint64_t total = 0;
    for (size_t i = 0; i < LEVELS; i++)
        total += levels[i];
    return total == steps * state->walkers || mb_fail(error, "%" PRIu64 " counts", total);
}

static void pack_values(const mb_host *host, const mb_transfer *transfer)
{
    const mb_toy_bug bug = mb_toy_current_bug;
    const uint64_t walkers = host->problem->walkers;
    if (transfer->to_device) {
        memcpy(transfer->packed, transfer->field, transfer->bytes);
        return;
    }
    if (bug != MB_TOY_IDLE)
        memcpy(transfer->field, transfer->packed, transfer->bytes);
    if ((bug == MB_TOY_PARTIAL_GROUP && walkers % host->plan->width) ||
        (bug == MB_TOY_LARGE_COUNT && walkers > 1000))
        ((uint32_t *)transfer->field)[walkers - 1] ^= 1;
}

static mb_buffers buffers(G_GNUC_UNUSED const mb_variant *variant)
{
    return (mb_buffers){{
        [CELLS] = {MB_HOLDS(CELLS)},
        [VALUES] = {MB_HOLDS(VALUES), .pack = pack_values},
        [COUNTS] = {MB_HOLDS(COUNTS)},
    }};
}

static void launch(mb_host *host, uint64_t steps)
{
    const mb_state range = {host->first, host->problem->walkers, .step = host->step};
    g_autofree uint32_t *values = g_new0(uint32_t, range.walkers);
    uint64_t levels[LEVELS] = {0};
    mb_buffer_read(host->buffers[VALUES].buffer, 0, values, range.walkers * sizeof *values);
    mb_buffer_read(host->buffers[COUNTS].buffer, 0, levels, sizeof levels);
    advance(&range, values, levels, steps, mb_toy_current_bug);
    mb_buffer_write(host->buffers[VALUES].buffer, 0, values, range.walkers * sizeof *values);
    mb_buffer_write(host->buffers[COUNTS].buffer, 0, levels, sizeof levels);
}

static size_t floors(G_GNUC_UNUSED const mb_problem *problem, G_GNUC_UNUSED const mb_device *device,
                     mb_floor *found)
{
    json_t *problem_of_floor = json_pack("{si ss}", "size", 1, "walkers", "auto");
    found[0] = (mb_floor){"random", &mb_toy_floor, problem_of_floor, 0.25, NULL};
    return 1;
}

/* The source is only ever hashed, so any embedded file serves. */
#define TOY_MEMBERS                                                                              \
  .kind = MB_SMALL_WALKERS, .unit = "step", .source = "Random123/array.h", .settings = settings, \
  .problem_size = sizeof(toy_problem), .check = check, .fields = fields, .reference = reference, \
  .audit = audit, .knobs = knobs, .variant_size = sizeof(toy_variant), .plan = make_plan,        \
  .buffers = buffers, .launch = launch

const mb_workload mb_toy = {.name = "toy", .floors = floors, TOY_MEMBERS};
const mb_workload mb_toy_floor = {.name = "toy-floor", TOY_MEMBERS};
