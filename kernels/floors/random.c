/* The random-number floor: a workload that only draws Philox blocks. */
#include "physics/random/random.h"
#include "engine/workload/host_helpers.h"
#include "kernels/floors/checksums.h"
#include "kernels/floors/floors.h"

static const mb_setting settings[] = {
    {"walkers", MB_INTEGER, "auto", 1, 1 << 26, .words = "auto", .help = "number of streams"},
    {"rounds", MB_INTEGER, "10", 7, 10, .compiled = true, .help = "rounds of Philox4x32"},
    {0},
};

mb_floor mb_random_floor(unsigned rounds, double words)
{
    json_t *problem = json_pack("{s:s, s:i}", "walkers", "auto", "rounds", (int)rounds);
    return (mb_floor){"random", &mb_floor_random, problem, words / 4, NULL};
}

static bool make_plan(const json_t *problem, const json_t *knobs,
                      G_GNUC_UNUSED const mb_device *device, mb_plan *plan,
                      G_GNUC_UNUSED mb_error *reason)
{
    mb_checksums_plan(problem, knobs, "draw", plan);
    g_snprintf(plan->options, sizeof plan->options, "-DROUNDS=%d", (int)mb_int(problem, "rounds"));
    return true;
}

static mb_block counter_at(uint64_t step)
{
    return mb_stream_counter(1, 0, 4 * step);
}

static void reference(const json_t *problem, mb_state *state, uint64_t steps)
{
    uint32_t *sums = mb_state_field(state, "checksum")->data;
    unsigned rounds = (unsigned)mb_int(problem, "rounds");
    for (uint64_t w = 0; w < state->walkers; w++) {
        for (uint64_t step = state->step; step < state->step + steps; step++) {
            mb_block block =
                mb_stream_block(rounds, (uint32_t)(state->first + w), counter_at(step));
            sums[w] ^= block.word[0] ^ block.word[1] ^ block.word[2] ^ block.word[3];
        }
    }
    mb_checksums_advance(state, steps);
}

static bool launch(void *walkers, uint64_t steps, mb_error *error)
{
    mb_checksums *self = walkers;
    while (steps > 0) {
        uint32_t taken = (uint32_t)MIN(steps, mb_stream_room(4 * self->step) / 4);
        uint32_t first = (uint32_t)self->first;
        mb_block counter = counter_at(self->step);
        MB_LAUNCH(self->program, self->plan.kernel, self->plan.global, self->plan.local,
                  MB_BUFFER(self->sums), MB_BUFFER(self->loop_counts), MB_VALUE(first),
                  MB_VALUE(counter), MB_VALUE(taken));
        self->step += taken;
        steps -= taken;
    }
    return mb_queue_ok(self->queue, error);
}

const mb_workload mb_floor_random = {
    .name = "floor-random",
    .summary = "the random numbers alone",
    .unit = "block",
    .source = "kernels/floors/random.cl",
    .settings = settings,
    .plan = make_plan,
    .reference = reference,
    .load = mb_checksums_load,
    .launch = launch,
    MB_CHECKSUMS_MEMBERS,
};
