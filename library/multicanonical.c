/* The multicanonical method on a user's model, with the checks that an unknown model needs. */
#include "library/model.h"
#include "physics/methods/multicanonical/muca.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void spread(const mb_muca_model *muca)
{
    mb_chain_spread(muca->problem, muca->state, muca->spectrum.open);
}

static void set_weights(const mb_muca_model *muca, const double *ln_w, G_GNUC_UNUSED bool floats)
{
    mb_chain_set_weights(muca->problem, muca->state, ln_w);
}

static void order(const mb_muca_model *muca, size_t first, size_t count, double *values)
{
    const mb_user_model *model = muca->problem->workload->model;
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(
            model->given->order(&model->problem, mb_chain_walker(model, muca->state, first + i)));
}

static bool fix(mb_problem *problem, const void *simulation, mb_error *error)
{
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    const mb_muca_values *settings = simulation;
    const bool holds_ground = !(settings->energy_min > (double)model->survey.lowest);
    if (settings->method != MB_BY_TRANSITIONS)
        return mb_refuse(error, "simulation.method" MB_CAUSE "the library has only transitions");
    if (settings->magnetisation && !model->given->order)
        return mb_refuse(error, "simulation.magnetisation" MB_CAUSE "the workload has no function "
                                "`order`" MB_REMEDY "Add one, or leave the setting out");
    if (holds_ground && !isnan(settings->energy_max) && model->shape.ground_states == 0)
        return mb_refuse(error,
                         "simulation.energy_max" MB_CAUSE "this window is normalised by the "
                         "number of ground states" MB_REMEDY "Set `ground_states` in the shape");
    const mb_muca_cost cost = {.variance = 2, .walker_bytes = model->shape.state_bytes};
    return mb_muca_fix(problem, &values->group_size, &values->measure, cost, settings, error);
}

static int64_t energy_of(const mb_user_model *model, size_t bin)
{
    return model->survey.lowest + (int64_t)bin * model->shape.spacing;
}

/* A proposal proves that its energy occurs. Without that energy, ln g would be wrong. */
static bool survey_holds(const mb_user_model *model, const mb_state *state, mb_error *error)
{
    const mb_field *tally = &state->fields[MB_CHAIN_COUNTS];
    const GArray *strays = model->survey.strays;
    const size_t moves = mb_user_model_moves(model);
    for (size_t row = 0; row < tally->count; row += mb_user_model_cells(model)) {
        for (guint i = 0; i < strays->len; i++) {
            size_t cell = g_array_index(strays, size_t, i);
            if (((const uint64_t *)tally->data)[row + cell] > 0)
                return mb_fail(error,
                               "the energy %" PRId64 " occurs, but a survey of %" PRIu64 " steps "
                               "did not find it" MB_REMEDY
                               "Set `survey_steps` in the shape above that, or make `start` give "
                               "a state of that energy, and use a new folder",
                               energy_of(model, cell / moves + cell % moves - model->survey.reach),
                               model->survey.steps);
        }
    }
    return true;
}

/* Verification covers a short run. This notices a kernel that errs in a rare case. */
static bool energies_hold(const mb_user_model *model, const mb_state *state, mb_error *error)
{
    const uint32_t *bins = mb_data(state, MB_CHAIN_BIN);
    for (size_t w = 0; w < state->walkers; w++) {
        int64_t own = model->given->energy(&model->problem, mb_chain_walker(model, state, w));
        int64_t tracked = energy_of(model, bins[w]);
        if (own != tracked)
            return mb_fail(error,
                           "walker %zu ended with the energy %" PRId64 ", but the kernel took it "
                           "for %" PRId64 MB_REMEDY "Correct the kernel, and use a new folder",
                           w, own, tracked);
    }
    return true;
}

static bool is_sound(const mb_muca_model *muca, bool finished, mb_error *error)
{
    const mb_user_model *model = muca->problem->workload->model;
    return (!finished || energies_hold(model, muca->state, error)) &&
           survey_holds(model, muca->state, error);
}

static void *create(const mb_problem *problem, const void *settings, mb_checkpoint *kept,
                    mb_error *error)
{
    const mb_user_model *model = problem->workload->model;
    const mb_user_values *values = problem->values;
    const mb_survey *survey = &model->survey;
    bool *occurs = g_new(bool, survey->bins);
    for (size_t bin = 0; bin < survey->bins; bin++)
        occurs[bin] = survey->visits[bin] > 0;
    const mb_muca_model facts = {
        .problem = problem,
        .state = kept->state,
        .group_size = values->group_size,
        .spectrum = {survey->bins, survey->reach, survey->lowest, model->shape.spacing,
                     model->shape.sites, occurs},
        .ln_states = model->shape.ln_states,
        .ln_ground_states = log(model->shape.ground_states),
        .relaxation = model->shape.relaxation,
        .jagged = true,
        .bin = mb_data(kept->state, MB_CHAIN_BIN),
        .tally = mb_data(kept->state, MB_CHAIN_COUNTS),
        .spread = spread,
        .set_weights = set_weights,
        .order = order,
        .is_sound = is_sound,
    };
    return mb_muca_new(&facts, settings, kept, error);
}

static mb_snapshot_shape snapshot_shape(const mb_problem *problem)
{
    const mb_user_model *model = problem->workload->model;
    return (mb_snapshot_shape){MB_STATE_BYTES, 1, model->shape.state_bytes, model->shape.sites};
}

static void read_snapshot(const mb_problem *problem, const mb_state *state, mb_snapshot *snapshot,
                          void *sites)
{
    const mb_user_model *model = problem->workload->model;
    const uint32_t *bins = mb_data(state, MB_CHAIN_BIN);
    memcpy(sites, mb_chain_walker(model, state, snapshot->walker), model->shape.state_bytes);
    snapshot->energy = (double)energy_of(model, bins[snapshot->walker]);
}

static const mb_snapshot_reader snapshots = {snapshot_shape, .read = read_snapshot};

const mb_simulation mb_user_model_simulation = {MB_MUCA_MEMBERS, .snapshots = &snapshots,
                                                .fix = fix, .create = create};
