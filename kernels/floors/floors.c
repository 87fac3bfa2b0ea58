#include "kernels/floors/floors.h"

#include "kernels/floors/buffer.h"
#include "physics/random/random.h"

enum { COLUMN_BYTES = MB_COLUMN_WORDS * sizeof(uint32_t), WIDEST_GROUP = 4096 };

enum { CHECKSUM, STEPS };            /* the fields */
enum { SUMS, LOOP_COUNTS, COLUMNS }; /* the buffers */

typedef struct {
    size_t work_group, lanes, depth;
    uint64_t column_bytes; /* of all walkers; 0 for the random floor */
} floor_variant;

static const mb_knob knobs[] = {
    MB_KNOB(floor_variant, work_group),
    MB_KNOB(floor_variant, lanes),
    MB_KNOB(floor_variant, depth),
    {0},
};

static bool check(const mb_problem *problem, const mb_device *device, mb_error *error)
{
    if (device && problem->walkers * sizeof(uint32_t) > device->max_alloc_bytes / 2)
        return mb_refuse(error, "walkers" MB_CAUSE
                                "their checksums do not fit on the device" MB_REMEDY "Use fewer");
    return true;
}

static mb_fields fields(G_GNUC_UNUSED const mb_problem *problem)
{
    return (mb_fields){{
        [CHECKSUM] = {MB_FIELD("checksum", MB_SUMMARY, uint32_t, 1)},
        [STEPS] = {MB_COUNTER("steps", 1)},
    }};
}

static void plan_launch(mb_variant *variant, const char *kernel)
{
    const floor_variant *self = variant->values;
    mb_plan *plan = &variant->plan;
    plan->kernel = kernel;
    plan->local = self->work_group;
    plan->width = self->work_group * self->lanes * self->depth;
    plan->global = mb_divide_up(variant->problem->walkers, plan->width) * plan->local;
}

static mb_buffers buffers(const mb_variant *variant)
{
    const floor_variant *self = variant->values;
    const size_t groups = mb_plan_groups(&variant->plan);
    return (mb_buffers){{
        [SUMS] = {MB_HOLDS(CHECKSUM), .bytes = groups * variant->plan.width * sizeof(uint32_t)},
        [LOOP_COUNTS] = {MB_LOOP_COUNTS(STEPS, groups)},
        [COLUMNS] = {.bytes = self->column_bytes},
    }};
}

#define FLOOR_MEMBERS                                                         \
  .kind = MB_SMALL_WALKERS, .check = check, .fields = fields, .knobs = knobs, \
  .variant_size = sizeof(floor_variant), .buffers = buffers

/* The random-number floor only draws Philox blocks. */

typedef struct {
    unsigned rounds;
} random_problem;

static const mb_setting random_settings[] = {
    MB_WALKERS_SETTING(1 << 26, "number of streams"),
    {MB_SETTING(random_problem, rounds), MB_INTEGER, "10", 7, 10, .compiled = true,
     .help = "rounds of Philox4x32"},
    {0},
};

mb_floor mb_random_floor(unsigned rounds, double words)
{
    json_t *problem = json_pack("{s:s, s:i}", "walkers", "auto", "rounds", (int)rounds);
    return (mb_floor){"random", &mb_floor_random, problem, words / 4, NULL};
}

static mb_block counter_at(uint64_t step)
{
    return mb_stream_counter(1, 0, 4 * step);
}

static void random_reference(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    const random_problem *self = problem->values;
    uint32_t *sums = mb_data(state, CHECKSUM);
    for (uint64_t w = 0; w < state->walkers; w++) {
        for (uint64_t step = state->step; step < state->step + steps; step++) {
            mb_block block =
                mb_stream_block(self->rounds, (uint32_t)(state->first + w), counter_at(step));
            sums[w] ^= block.word[0] ^ block.word[1] ^ block.word[2] ^ block.word[3];
        }
    }
}

static bool random_plan(mb_variant *variant, G_GNUC_UNUSED mb_error *reason)
{
    const random_problem *self = variant->problem->values;
    plan_launch(variant, "draw");
    g_snprintf(variant->plan.options, sizeof variant->plan.options, "-DROUNDS=%u", self->rounds);
    return true;
}

static void random_launch(mb_host *host, uint64_t steps)
{
    for (const uint64_t end = host->step + steps; host->step < end;) {
        const uint64_t taken = MIN(end - host->step, mb_stream_room(4 * host->step) / 4);
        mb_block counter = counter_at(host->step);
        MB_LAUNCH(host, host->plan->kernel, host->plan->global, host->buffers[SUMS],
                  host->buffers[LOOP_COUNTS], MB_FIRST_WALKER(host),
                  mb_meaning(MB_VALUE(counter), "the Philox counter = step, value, value, value"),
                  MB_STEP_COUNT(taken));
        host->step += taken;
    }
}

const mb_workload mb_floor_random = {
    .name = "floor-random",
    .summary = "the random numbers alone",
    .unit = "block",
    .source = "kernels/floors/random.cl",
    .settings = random_settings,
    .problem_size = sizeof(random_problem),
    .reference = random_reference,
    .plan = random_plan,
    .launch = random_launch,
    FLOOR_MEMBERS,
};

/* The bandwidth floor only reads a large buffer. */

static const mb_setting bandwidth_settings[] = {
    {"walkers", MB_INTEGER, NULL, 1, 1 << 26, .help = "size of the buffer, in units of 4 KiB"},
    {0},
};

mb_floor mb_bandwidth_floor(const mb_device *device, double bytes)
{
    /* GPU drivers tend to report a first-level cache, so their buffer is large regardless. */
    uint64_t size = device->type == MB_CPU ? CLAMP(4 * device->cache_bytes, 64U << 20, 2U << 30)
                                           : (uint64_t)1 << 30;
    uint64_t walkers = MIN(size, device->max_alloc_bytes / 2) / COLUMN_BYTES;
    if (walkers > WIDEST_GROUP)
        walkers -= walkers % WIDEST_GROUP;
    json_t *problem = json_pack("{s:I}", "walkers", (json_int_t)walkers);
    return (mb_floor){"bandwidth", &mb_floor_bandwidth, problem, bytes / sizeof(uint32_t), NULL};
}

/* GPU drivers report too small a cache. */
bool mb_beyond_caches(const mb_device *device, double bytes)
{
    return bytes >= MAX(4 * (double)device->cache_bytes, 0x1p27);
}

static void bandwidth_reference(G_GNUC_UNUSED const mb_problem *problem, mb_state *state,
                                uint64_t steps)
{
    uint32_t *sums = mb_data(state, CHECKSUM);
    for (uint64_t w = 0; w < state->walkers; w++)
        for (uint64_t step = state->step; step < state->step + steps; step++)
            sums[w] ^=
                MB_COLUMN_WORD((uint32_t)(state->first + w), (uint32_t)step % MB_COLUMN_WORDS);
}

static bool bandwidth_plan(mb_variant *variant, mb_error *reason)
{
    floor_variant *self = variant->values;
    mb_plan *plan = &variant->plan;
    plan_launch(variant, "stream");
    plan->max_steps = 1 << 18; /* each pass over the buffer is one more command in the queue */
    self->column_bytes = mb_plan_groups(plan) * plan->width * COLUMN_BYTES;
    if (self->column_bytes > variant->device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");
    return true;
}

static void fill_columns(mb_host *host, unsigned roles)
{
    if (roles & MB_SHARED)
        MB_LAUNCH(host, "fill", host->plan->global, host->buffers[COLUMNS], MB_FIRST_WALKER(host));
}

/* One kernel never reads a word twice, or it would find it in a cache. */
static void bandwidth_launch(mb_host *host, uint64_t steps)
{
    for (const uint64_t end = host->step + steps; host->step < end;) {
        const uint64_t row = host->step % MB_COLUMN_WORDS;
        const uint64_t taken = MIN(end - host->step, MB_COLUMN_WORDS - row);
        MB_LAUNCH(host, host->plan->kernel, host->plan->global, host->buffers[SUMS],
                  host->buffers[LOOP_COUNTS], host->buffers[COLUMNS],
                  mb_meaning(MB_UINT(row),
                             "the first row. A launch must end with the last = step % " G_STRINGIFY(
                                 MB_COLUMN_WORDS)),
                  MB_STEP_COUNT(taken));
        host->step += taken;
    }
}

const mb_workload mb_floor_bandwidth = {
    .name = "floor-bandwidth",
    .summary = "streaming reads from memory",
    .unit = "word",
    .source = "kernels/floors/bandwidth.cl",
    .settings = bandwidth_settings,
    .reference = bandwidth_reference,
    .plan = bandwidth_plan,
    .loaded = fill_columns,
    .launch = bandwidth_launch,
    FLOOR_MEMBERS,
};
