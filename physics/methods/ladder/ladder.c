/* The ladder method's settings, its arrays, and the order of its phases. */
#include "physics/methods/ladder/private.h"

#include <inttypes.h>
#include <math.h>

const mb_setting mb_ladder_settings[] = {
    {MB_SETTING(mb_ladder_values, target_error), MB_REAL, "none", 1e-7, 10, "none",
     .changeable = true, .help = "continue production until the RMS error of ln g is this small"},
    {MB_SETTING(mb_ladder_values, thermalisation), MB_INTEGER, "auto", 0, 1e12, MB_OR_AUTOMATIC,
     .changeable = true, .help = "steps of each walker before production; a step is 32 sweeps"},
    {MB_SETTING(mb_ladder_values, production), MB_INTEGER, "auto", 1, 1e17, MB_OR_AUTOMATIC,
     .changeable = true,
     .help = "flips of all walkers together; with a target error, the most allowed"},
    MB_DENSITY_SETTINGS(mb_ladder_values),
    MB_RUN_SETTINGS,
    {0},
};

bool mb_ladder_fix(mb_problem *problem, const uint64_t *group_size, mb_ladder_scales scales,
                   const mb_ladder_values *settings, mb_error *error)
{
    mb_groups groups = {problem->walkers, *group_size};
    if (!groups.walkers)
        groups.walkers = mb_ladder_walkers(scales, settings->target_error);
    if (!groups.size)
        groups.size = mb_divide_up(groups.walkers, MB_LADDER_GROUPS);
    if (groups.walkers < mb_ladder_fewest_walkers(scales))
        return mb_refuse(error,
                         "problem.walkers" MB_CAUSE "%" PRIu64 " temperatures would leave gaps "
                         "between their energies" MB_REMEDY "Use auto, or at least %" PRIu64,
                         groups.walkers, mb_ladder_fewest_walkers(scales));
    if (!mb_density_check_groups(groups, settings->target_error, error))
        return false;
    if (2 * (groups.walkers - groups.size) < mb_ladder_fewest_walkers(scales))
        return mb_refuse(error,
                         "problem.group_size" MB_CAUSE "errors come from leaving out one group, "
                         "and the other %" PRIu64 " walkers do not cover the ladder" MB_REMEDY
                         "Leave group_size out",
                         groups.walkers - groups.size);
    mb_problem_set(problem, &problem->walkers, json_integer((json_int_t)groups.walkers));
    mb_problem_set(problem, group_size, json_integer((json_int_t)groups.size));
    return true;
}

static void destroy(void *method)
{
    mb_ladder *self = method;
    g_free(self->model.spectrum.open);
    g_free(self);
}

void *mb_ladder_new(const mb_ladder_model *model, const mb_ladder_values *settings,
                    mb_checkpoint *checkpoint, mb_error *error)
{
    mb_ladder *self = g_new(mb_ladder, 1);
    *self = (mb_ladder){*model, settings, .groups = {model->state->walkers, model->group_size}};
    if (!mb_density_check(settings->betas, model->transition, error)) {
        destroy(self);
        return NULL;
    }
    const size_t cells = model->spectrum.bins * mb_moves(&model->spectrum);
    self->progress = mb_checkpoint_array(checkpoint, "progress", 8, sizeof *self->progress / 8);
    self->early = mb_checkpoint_array(checkpoint, "early", 8, mb_group_count(self->groups) * cells);
    return self;
}

/* Walkers only ever warm up. One that was cooled through the transition could keep a straight
 * domain wall for far longer than thermalisation lasts. */
static mb_segment from_ground_states(const mb_ladder *self, mb_segment segment)
{
    self->model.order_lattices(self->model.problem, self->model.state);
    segment.load |= MB_LATTICE | MB_SUMMARY;
    return segment;
}

static mb_segment next(void *method)
{
    mb_ladder *self = method;
    mb_ladder_progress *progress = self->progress;
    const uint64_t steps = mb_ladder_pilot_steps(self->model.scales);
    switch (progress->phase) {
    case MB_LADDER_UNSTARTED:
        progress->phase = MB_LADDER_SETTLING;
        progress->pilot_steps = 2 * steps;
        mb_ladder_space_evenly(self);
        return from_ground_states(self, (mb_segment){.steps = steps});
    case MB_LADDER_SETTLING:
        progress->phase = MB_LADDER_PILOT;
        return (mb_segment){steps, MB_TALLY, MB_TALLY};
    case MB_LADDER_PILOT:
        progress->phase = MB_LADDER_BUILT;
        mb_ladder_space_by_pilot(self);
        mb_ladder_plan_lengths(self);
        return from_ground_states(self, mb_ladder_produce(self));
    default:
        return mb_ladder_produce(self);
    }
}

static char *describe(const void *method, uint64_t left, double *fraction)
{
    const mb_ladder_progress *progress = ((const mb_ladder *)method)->progress;
    *fraction = NAN;
    if (progress->phase != MB_LADDER_BUILT)
        return g_strdup("pilot");
    *fraction = ((double)progress->position - (double)left) / (double)progress->end;
    if (progress->last_error > 0)
        return g_strdup_printf("production, error %.2g", progress->last_error);
    return g_strdup(progress->position <= progress->begin ? "thermalisation" : "production");
}

const mb_method mb_ladder_method = {
    .report = &mb_ladder_report,
    .resume = mb_ladder_resume,
    .next = next,
    .describe = describe,
    .analyse = mb_ladder_analyse,
    .split_steps = mb_ladder_split_steps,
    .destroy = destroy,
};
