/* The bandwidth floor: a workload that only reads a large buffer. */
#include "engine/workload/host_helpers.h"
#include "kernels/floors/buffer.h"
#include "kernels/floors/checksums.h"
#include "kernels/floors/floors.h"

enum { COLUMN_BYTES = MB_COLUMN_WORDS * sizeof(uint32_t), WIDEST_GROUP = 4096 };

static const mb_setting settings[] = {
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

static uint64_t buffer_bytes(const mb_plan *plan)
{
    return plan->global / plan->local * plan->width * COLUMN_BYTES;
}

static bool make_plan(const json_t *problem, const json_t *knobs, const mb_device *device,
                      mb_plan *plan, mb_error *reason)
{
    mb_checksums_plan(problem, knobs, "stream", plan);
    plan->max_steps = 1 << 18; /* each pass over the buffer is one more command in the queue */
    if (buffer_bytes(plan) > device->max_alloc_bytes)
        return mb_fail(reason,
                       "buffer too large" MB_CAUSE "it exceeds the device's largest allocation");
    return true;
}

static void reference(G_GNUC_UNUSED const json_t *problem, mb_state *state, uint64_t steps)
{
    uint32_t *sums = mb_state_field(state, "checksum")->data;
    for (uint64_t w = 0; w < state->walkers; w++)
        for (uint64_t step = state->step; step < state->step + steps; step++)
            sums[w] ^=
                MB_COLUMN_WORD((uint32_t)(state->first + w), (uint32_t)step % MB_COLUMN_WORDS);
    mb_checksums_advance(state, steps);
}

static bool load(void *walkers, const mb_state *state, unsigned roles, mb_error *error)
{
    mb_checksums *self = walkers;
    if (!self->buffer)
        self->buffer = mb_buffer_new(self->queue, buffer_bytes(&self->plan));
    if (roles & MB_SHARED) {
        uint32_t first = (uint32_t)state->first;
        MB_LAUNCH(self->program, "fill", self->plan.global, self->plan.local,
                  MB_BUFFER(self->buffer), MB_VALUE(first));
        mb_queue_finish(self->queue, NULL, NULL);
    }
    return mb_checksums_load(self, state, roles, error);
}

/* One kernel never reads a word twice, or it would find it in a cache. */
static bool launch(void *walkers, uint64_t steps, mb_error *error)
{
    mb_checksums *self = walkers;
    while (steps > 0) {
        uint32_t row = (uint32_t)(self->step % MB_COLUMN_WORDS);
        uint32_t taken = (uint32_t)MIN(steps, MB_COLUMN_WORDS - row);
        MB_LAUNCH(self->program, self->plan.kernel, self->plan.global, self->plan.local,
                  MB_BUFFER(self->sums), MB_BUFFER(self->loop_counts), MB_BUFFER(self->buffer),
                  MB_VALUE(row), MB_VALUE(taken));
        self->step += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

const mb_workload mb_floor_bandwidth = {
    .name = "floor-bandwidth",
    .summary = "streaming reads from memory",
    .unit = "word",
    .source = "kernels/floors/bandwidth.cl",
    .settings = settings,
    .plan = make_plan,
    .reference = reference,
    .load = load,
    .launch = launch,
    MB_CHECKSUMS_MEMBERS,
};
