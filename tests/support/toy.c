#include "tests/support/toy.h"

#include <inttypes.h>
#include <string.h>

enum { LEVELS = 16 };

mb_toy_bug mb_toy_current_bug;
bool mb_toy_options_by_count;

typedef struct {
    mb_state *state;
    uint64_t width;
} walkers;

static const mb_setting settings[] = {
    {"size", MB_INTEGER, "1", 1, 1 << 20, .compiled = true},
    {"walkers", MB_INTEGER, "auto", 1, 1 << 30, .words = "auto"},
    {0},
};

static bool check(const json_t *problem, const mb_device *device, mb_error *error)
{
    uint64_t bytes = 4 * (uint64_t)(mb_int(problem, "size") * mb_int(problem, "walkers"));
    return !device || bytes <= device->global_bytes || mb_refuse(error, "walkers: too many");
}

static bool make_plan(const json_t *problem, const json_t *knobs,
                      G_GNUC_UNUSED const mb_device *device, mb_plan *plan, mb_error *reason)
{
    uint64_t count = (uint64_t)mb_int(problem, "walkers");
    plan->kernel = "toy";
    plan->local = (size_t)mb_int(knobs, "work_group");
    plan->width = plan->local * (uint64_t)mb_int(knobs, "lanes");
    plan->global = (count + plan->width - 1) / plan->width * plan->local;
    plan->max_steps = 1 << 20;
    g_snprintf(plan->options, sizeof plan->options, "-DSIZE=%" PRId64 " -DCOUNT=%" PRIu64,
               mb_int(problem, "size"), mb_toy_options_by_count ? count : 0);
    return !mb_is(knobs, "table", "huge") || mb_fail(reason, "table too large: for any device");
}

static mb_state *typical(const json_t *problem, mb_error *error)
{
    g_autoptr(mb_state) state = mb_state_new(0, (uint64_t)mb_int(problem, "walkers"));
    bool ok = mb_state_add(state, "cells", MB_LATTICE, 4, (size_t)mb_int(problem, "size"), error) &&
              mb_state_add(state, "value", MB_SUMMARY, 4, 1, error) &&
              mb_state_add(state, "levels", MB_TALLY, 8, LEVELS, error);
    return ok ? g_steal_pointer(&state) : NULL;
}

static void advance(mb_state *state, uint64_t steps, mb_toy_bug bug)
{
    uint32_t *values = mb_state_field(state, "value")->data;
    uint64_t *levels = mb_state_field(state, "levels")->data;
    uint64_t first = bug == MB_TOY_UNEVEN_LAUNCH ? state->step / 4 * 4 : state->step;
    uint64_t made = bug == MB_TOY_SHORT_LOOPS ? MIN(steps, 1000) : steps;
    for (uint64_t w = 0; w < state->walkers; w++)
        for (uint64_t step = first; step < first + made; step++) {
            values[w] = values[w] * 2654435761U + (uint32_t)(state->first + w + step) +
                        (bug == MB_TOY_LATE_DEPARTURE && step == 1000);
            levels[((values[w] >> 28) + (bug == MB_TOY_MISPLACED)) % LEVELS]++;
        }
    state->step += steps;
}

static void reference(G_GNUC_UNUSED const json_t *problem, mb_state *state, uint64_t steps)
{
    advance(state, steps, MB_TOY_NO_BUG);
}

static bool audit(G_GNUC_UNUSED const json_t *problem, const mb_state *state, uint64_t steps,
                  mb_error *error)
{
    const uint64_t *levels = mb_state_field(state, "levels")->data;
    uint64_t total = 0;
    for (size_t i = 0; i < LEVELS; i++)
        total += levels[i];
    return total == steps * state->walkers || mb_fail(error, "%" PRIu64 " counts", total);
}

static void *create(G_GNUC_UNUSED mb_queue *queue, G_GNUC_UNUSED mb_program *program,
                    G_GNUC_UNUSED const json_t *problem, G_GNUC_UNUSED const json_t *knobs,
                    const mb_plan *plan, G_GNUC_UNUSED mb_error *error)
{
    walkers *self = g_new0(walkers, 1);
    self->width = plan->width;
    return self;
}

static bool load(void *pointer, const mb_state *state, G_GNUC_UNUSED unsigned roles,
                 mb_error *error)
{
    walkers *self = pointer;
    mb_state_free(self->state);
    self->state = mb_state_slice(state, 0, state->walkers, error);
    return self->state != NULL;
}

static bool launch(void *pointer, uint64_t steps, G_GNUC_UNUSED mb_error *error)
{
    advance(((walkers *)pointer)->state, steps, mb_toy_current_bug);
    return true;
}

static bool save(void *pointer, mb_state *state, unsigned roles, G_GNUC_UNUSED mb_error *error)
{
    walkers *self = pointer;
    mb_toy_bug bug = mb_toy_current_bug;
    for (size_t i = 0; i < state->field_count; i++) {
        mb_field *field = &state->fields[i];
        if ((field->role & roles) && (bug != MB_TOY_IDLE || field->role == MB_TALLY))
            memcpy(field->data, self->state->fields[i].data, field->count * field->size);
    }
    if ((bug == MB_TOY_PARTIAL_GROUP && state->walkers % self->width) ||
        (bug == MB_TOY_LARGE_COUNT && state->walkers > 1000))
        ((uint32_t *)mb_state_field(state, "value")->data)[state->walkers - 1] ^= 1;
    if (roles & MB_TALLY)
        mb_state_clear_tallies(self->state);
    state->step = self->state->step;
    return true;
}

static void destroy(void *pointer)
{
    mb_state_free(((walkers *)pointer)->state);
    g_free(pointer);
}

static size_t floors(G_GNUC_UNUSED const json_t *problem, G_GNUC_UNUSED const mb_device *device,
                     mb_floor *found)
{
    json_t *problem_of_floor = json_pack("{si ss}", "size", 1, "walkers", "auto");
    found[0] = (mb_floor){"random", &mb_toy_floor, problem_of_floor, 0.25, NULL};
    return 1;
}

/* The source is only ever hashed, so any embedded file serves. */
#define TOY_MEMBERS                                                                                \
  .unit = "step", .source = "Random123/array.h", .settings = settings, .check = check,             \
  .plan = make_plan, .typical = typical, .reference = reference, .audit = audit, .create = create, \
  .load = load, .launch = launch, .save = save, .destroy = destroy

const mb_workload mb_toy = {.name = "toy", .floors = floors, TOY_MEMBERS};
const mb_workload mb_toy_floor = {.name = "toy-floor", TOY_MEMBERS};
