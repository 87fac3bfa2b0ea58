/* What the Wang-Landau method needs to know of the Ising model. */
#include "kernels/muca-ising2d/model.h"
#include "kernels/wang-landau/model.h"

static const mb_wl_model model = {
    .transition = MB_ISING_TRANSITION,
    .ln_states_per_site = G_LN2,
    .windows = mb_windows_of,
    .spectrum = mb_wl_spectrum,
    .state_new = mb_wl_state_new,
    .view = mb_wl_view_of,
    .spread = mb_wl_spread,
};

bool mb_wl_time_to_error(const mb_solution_task *task, mb_solution *solution, mb_error *error)
{
    const uint64_t teams = mb_wl_teams(&model, task->problem, task->simulation);
    return mb_ising_time_to_error(&mb_wang_landau_simulation, mb_wl_usual_walkers(teams), teams,
                                  task, solution, error);
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    return mb_wl_problem(&model, given, settings, error);
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *checkpoint,
                    mb_error *error)
{
    return mb_wl_new(&model, problem, settings, checkpoint, error);
}

const mb_simulation mb_wang_landau_simulation = {
    .workload = &mb_wang_landau,
    .settings = mb_wl_settings,
    .changeable_settings = mb_wl_changeable_settings,
    .problem = problem_of,
    .create = create,
    .resume = mb_wl_resume,
    .next = mb_wl_next,
    .describe = mb_wl_describe,
    .analyse = mb_wl_analyse,
    .destroy = mb_wl_free,
};
