/* The multicanonical method on a user's model, with the checks that an unknown model needs. */
#include "library/model.h"
#include "physics/methods/multicanonical/muca.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const mb_user_model *model;
    const mb_state *state;
    void *muca;
    GArray *strays; /* the cells, as size_t, of proposals into energies that the survey missed */
} method;

static void spread(const mb_muca_model *muca)
{
    mb_chain_spread(muca->problem, muca->state, muca->spectrum.open);
}

static void set_weights(const mb_muca_model *muca, const double *ln_w, G_GNUC_UNUSED bool floats)
{
    mb_chain_set_weights(muca->problem, muca->state, ln_w);
}

static const void *walker_state(const mb_user_model *model, const mb_state *state, size_t walker)
{
    return (const uint8_t *)mb_state_field(state, "state")->data +
           walker * model->shape.state_bytes;
}

static void order(const mb_muca_model *muca, size_t first, size_t count, double *values)
{
    const mb_user_model *model = mb_user_model_of(muca->problem);
    for (size_t i = 0; i < count; i++)
        values[i] =
            fabs(model->given->order(&model->problem, walker_state(model, muca->state, first + i)));
}

static bool check_settings(const mb_user_model *model, const json_t *settings, mb_error *error)
{
    const json_t *low = json_object_get(settings, "energy_min");
    bool holds_ground = !json_is_integer(low) || json_integer_value(low) <= model->survey.lowest;
    if (!mb_is(settings, "method", "transitions"))
        return mb_refuse(error, "simulation.method" MB_CAUSE "the library has only transitions");
    if (mb_flag(settings, "magnetisation") && !model->given->order)
        return mb_refuse(error, "simulation.magnetisation" MB_CAUSE "the workload has no function "
                                "`order`" MB_REMEDY "Add one, or leave the setting out");
    if (holds_ground && json_is_integer(json_object_get(settings, "energy_max")) &&
        model->shape.ground_states == 0)
        return mb_refuse(error,
                         "simulation.energy_max" MB_CAUSE "this window is normalised by the "
                         "number of ground states" MB_REMEDY "Set `ground_states` in the shape");
    return true;
}

static json_t *problem_of(const json_t *given, const json_t *settings, mb_error *error)
{
    return check_settings(mb_user_model_of(given), settings, error)
               ? mb_muca_problem(given, settings, error)
               : NULL;
}

static GArray *stray_cells(const mb_user_model *model)
{
    const mb_survey *survey = &model->survey;
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t cell = 0; cell < mb_user_model_cells(model); cell++) {
        size_t from = cell / mb_user_model_moves(model);
        size_t to = from + cell % mb_user_model_moves(model) - survey->reach;
        if (survey->visits[from] && (to >= survey->bins || !survey->visits[to]))
            g_array_append_val(cells, cell);
    }
    return cells;
}

static void *create(const json_t *problem, const json_t *settings, mb_checkpoint *kept,
                    mb_error *error)
{
    const mb_user_model *model = mb_user_model_of(problem);
    const mb_survey *survey = &model->survey;
    kept->state = mb_chain_state(problem, error);
    if (!kept->state)
        return NULL;
    bool *occurs = g_new(bool, survey->bins);
    for (size_t bin = 0; bin < survey->bins; bin++)
        occurs[bin] = survey->visits[bin] > 0;
    const mb_muca_model facts = {
        .problem = problem,
        .state = kept->state,
        .spectrum = {survey->bins, survey->reach, survey->lowest, model->shape.spacing,
                     model->shape.sites, occurs},
        .ln_states = model->shape.ln_states,
        .ln_ground_states = log(model->shape.ground_states),
        .relaxation = model->shape.relaxation,
        .jagged = true,
        .bin = mb_state_field(kept->state, "bin")->data,
        .tally = mb_state_field(kept->state, "counts")->data,
        .spread = spread,
        .set_weights = set_weights,
        .order = order,
    };
    void *muca = mb_muca_new(&facts, settings, kept, error);
    if (!muca)
        return NULL;
    method *self = g_new(method, 1);
    *self = (method){model, kept->state, muca, stray_cells(model)};
    return self;
}

static void destroy(void *pointer)
{
    method *self = pointer;
    mb_muca_free(self->muca);
    g_array_unref(self->strays);
    g_free(self);
}

static int64_t energy_of(const mb_survey *survey, int64_t spacing, size_t bin)
{
    return survey->lowest + (int64_t)bin * spacing;
}

/* A proposal proves that its energy occurs. Without that energy, ln g would be wrong. */
static bool survey_holds(const method *self, mb_error *error)
{
    const mb_user_model *model = self->model;
    const mb_field *tally = mb_state_field(self->state, "counts");
    const size_t moves = mb_user_model_moves(model);
    for (size_t row = 0; row < tally->count; row += mb_user_model_cells(model)) {
        for (guint i = 0; i < self->strays->len; i++) {
            size_t cell = g_array_index(self->strays, size_t, i);
            if (((const uint64_t *)tally->data)[row + cell] > 0)
                return mb_fail(error,
                               "the energy %" PRId64 " occurs, but a survey of %" PRIu64 " steps "
                               "did not find it" MB_REMEDY
                               "Set `survey_steps` in the shape above that, or make `start` give "
                               "a state of that energy, and use a new folder",
                               energy_of(&model->survey, model->shape.spacing,
                                         cell / moves + cell % moves - model->survey.reach),
                               model->survey.steps);
        }
    }
    return true;
}

/* Verification covers a short run. This notices a kernel that errs in a rare case. */
static bool energies_hold(const method *self, mb_error *error)
{
    const mb_user_model *model = self->model;
    const uint32_t *bins = mb_state_field(self->state, "bin")->data;
    for (size_t w = 0; w < self->state->walkers; w++) {
        int64_t own = model->given->energy(&model->problem, walker_state(model, self->state, w));
        int64_t tracked = energy_of(&model->survey, model->shape.spacing, bins[w]);
        if (own != tracked)
            return mb_fail(error,
                           "walker %zu ended with the energy %" PRId64 ", but the kernel took it "
                           "for %" PRId64 MB_REMEDY "Correct the kernel, and use a new folder",
                           w, own, tracked);
    }
    return true;
}

static mb_segment next(void *pointer)
{
    method *self = pointer;
    return survey_holds(self, NULL) ? mb_muca_next(self->muca) : (mb_segment){0};
}

static void analyse(const void *pointer, mb_findings *findings)
{
    const method *self = pointer;
    if (energies_hold(self, &findings->failure) && survey_holds(self, &findings->failure))
        mb_muca_analyse(self->muca, findings);
}

static bool start_from(void *pointer, const char *text, mb_error *error)
{
    return mb_muca_start_from(((method *)pointer)->muca, text, error);
}

static bool resume(void *pointer, const mb_checkpoint *kept, mb_segment *under_way, mb_error *error)
{
    return mb_muca_resume(((method *)pointer)->muca, kept, under_way, error);
}

static char *describe(const void *pointer, uint64_t left, double *fraction)
{
    return mb_muca_describe(((const method *)pointer)->muca, left, fraction);
}

const mb_simulation mb_user_model_simulation = {
    .settings = mb_muca_settings,
    .changeable_settings = mb_muca_changeable_settings,
    .problem = problem_of,
    .create = create,
    .start_setting = "start_from",
    .start_from = start_from,
    .resume = resume,
    .next = next,
    .describe = describe,
    .analyse = analyse,
    .destroy = destroy,
};
