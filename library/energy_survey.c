/* Finding the energies that occur, and a state of each, by a walk that avoids where it has been: a
 * move into a bin with k more visits is made with probability 2⁻ᵏ. This is Wang and Landau's walk
 * with a fixed factor of 2, in integers, so that every process takes the same one. It also checks
 * the user's functions against one another. */
#include "library/model.h"
#include "physics/random/random.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_BINS = 1 << 16,
    MAX_CELLS = 1 << 22,
    MAX_SAMPLE_BYTES = 1 << 30,
    FEWEST_ENERGIES = 8, /* as the method needs */
    LEAST_STEPS = 1 << 20,
    STEPS_FACTOR = 4, /* it continues for this many times the steps that the last find took */
    ROUNDS = 10,
};

#define MOST_STEPS (UINT64_C(1) << 32)

/* Places are bins counted from MAX_BINS below the first state's. */
typedef struct {
    const mb_user_model *model;
    uint8_t *state;
    int64_t first_energy;
    size_t place, lowest, highest, found;
    uint64_t step, last_find;
    uint64_t visits[2 * MAX_BINS + 1];
    uint8_t *states[2 * MAX_BINS + 1];
} walk;

static int64_t energy_at(const walk *self, size_t place)
{
    return self->first_energy + ((int64_t)place - MAX_BINS) * self->model->shape.spacing;
}

/* Called at visits 1, 2, 4, …, since a bin's later states are more typical of it. */
static bool keep_state(walk *self, mb_error *error)
{
    const mb_user_model *model = self->model;
    size_t bytes = model->shape.state_bytes;
    int64_t energy = model->given->energy(&model->problem, self->state);
    if (energy != energy_at(self, self->place))
        return mb_refuse(error,
                         "after %" PRIu64 " steps, `energy` gives %" PRId64 ", but the changes "
                         "from `propose` add up to %" PRId64 MB_REMEDY
                         "Make `propose` give the change that `apply` brings about",
                         self->step, energy, energy_at(self, self->place));
    uint8_t **kept = &self->states[self->place];
    if (!*kept) {
        self->last_find = self->step;
        *kept = ++self->found * bytes <= MAX_SAMPLE_BYTES ? g_try_malloc(bytes) : NULL;
    }
    if (!*kept)
        return mb_refuse(error,
                         "a state for each energy takes more than the limit of 1 GiB, or than the "
                         "host has" MB_REMEDY "Use a smaller problem");
    memcpy(*kept, self->state, bytes);
    return true;
}

static bool visit(walk *self, mb_error *error)
{
    uint64_t visits = ++self->visits[self->place];
    return (visits & (visits - 1)) != 0 || keep_state(self, error);
}

static bool take_step(walk *self, mb_error *error)
{
    const mb_user_model *model = self->model;
    const muca_shape *shape = &model->shape;
    mb_block random =
        mb_stream_block(ROUNDS, 0, mb_stream_counter(0, 0, MB_WORDS_PER_STEP * self->step++));
    int64_t change = model->given->propose(&model->problem, self->state, random.word);
    if (change > shape->largest_change || change < -shape->largest_change ||
        change % shape->spacing != 0)
        return mb_refuse(error,
                         "`propose` gave a change of %" PRId64 ", but the shape allows only "
                         "multiples of %" PRId64 " up to %" PRId64 MB_REMEDY
                         "Correct one of the two",
                         change, shape->spacing, shape->largest_change);
    size_t next = self->place + (size_t)(change / shape->spacing);
    if (next > self->lowest + MAX_BINS - 1 || next < self->highest - (MAX_BINS - 1) ||
        (MAX(next, self->highest) - MIN(next, self->lowest) + 1) *
                (size_t)(2 * (shape->largest_change / shape->spacing) + 1) >
            MAX_CELLS)
        return mb_refuse(error,
                         "the energies span more than the limit of %d bins, or of %d bins times "
                         "moves" MB_REMEDY "Use a smaller problem, or a wider spacing",
                         MAX_BINS, MAX_CELLS);
    int64_t excess = (int64_t)(self->visits[next] - self->visits[self->place]);
    if (excess <= 0 || (excess < 32 && random.word[3] >> (32 - excess) == 0)) {
        model->given->apply(&model->problem, self->state, random.word);
        self->place = next;
        self->lowest = MIN(self->lowest, next);
        self->highest = MAX(self->highest, next);
    }
    return visit(self, error);
}

/* To be driven to the ends, the walk must visit the fullest bins about log₂ g times. */
static bool must_continue(const walk *self)
{
    const muca_shape *shape = &self->model->shape;
    return self->step < MAX(shape->survey_steps, LEAST_STEPS) ||
           self->step < STEPS_FACTOR * self->last_find ||
           (double)self->step < STEPS_FACTOR * shape->ln_states * (double)self->found;
}

static bool explore(walk *self, mb_error *error)
{
    const mb_user_model *model = self->model;
    if (model->given->start)
        model->given->start(&model->problem, self->state);
    self->first_energy = model->given->energy(&model->problem, self->state);
    self->place = self->lowest = self->highest = MAX_BINS;
    if (self->first_energy > INT64_C(1) << 49 || self->first_energy < -(INT64_C(1) << 49))
        return mb_refuse(error,
                         "`energy` is beyond the limit of 2^49" MB_REMEDY "Shift or scale it");
    bool ok = visit(self, error);
    while (ok && must_continue(self)) {
        if (STEPS_FACTOR * model->shape.ln_states * (double)self->found > (double)MOST_STEPS ||
            self->step >= MAX(MOST_STEPS, STEPS_FACTOR * model->shape.survey_steps))
            return mb_refuse(error,
                             "the search for its energies would take more than the limit of 2^32 "
                             "steps" MB_REMEDY "Use a smaller problem");
        ok = take_step(self, error);
    }
    return ok &&
           (self->found >= FEWEST_ENERGIES ||
            mb_refuse(error,
                      "only %zu energies occur, and %d are needed" MB_REMEDY "Use a larger problem",
                      self->found, FEWEST_ENERGIES));
}

static GArray *stray_cells(const mb_survey *survey)
{
    const size_t moves = 2 * survey->reach + 1;
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t cell = 0; cell < survey->bins * moves; cell++) {
        size_t from = cell / moves;
        size_t to = from + cell % moves - survey->reach;
        if (survey->visits[from] && (to >= survey->bins || !survey->visits[to]))
            g_array_append_val(cells, cell);
    }
    return cells;
}

bool mb_survey_make(const mb_user_model *model, mb_survey *survey, mb_error *error)
{
    g_autofree walk *self = g_new0(walk, 1);
    g_autofree uint8_t *state = g_malloc0(model->shape.state_bytes);
    self->model = model;
    self->state = state;
    bool ok = explore(self, error);
    size_t bins = self->highest - self->lowest + 1;
    *survey = (mb_survey){
        .lowest = energy_at(self, self->lowest),
        .bins = bins,
        .reach = (size_t)(model->shape.largest_change / model->shape.spacing),
        .steps = self->step,
        .visits = g_malloc_n(bins, sizeof *self->visits),
        .states = g_malloc_n(bins, sizeof *self->states),
    };
    memcpy(survey->visits, self->visits + self->lowest, bins * sizeof *self->visits);
    memcpy(survey->states, self->states + self->lowest, bins * sizeof *self->states);
    survey->strays = stray_cells(survey);
    return ok;
}

void mb_survey_clear(mb_survey *survey)
{
    for (size_t bin = 0; bin < survey->bins; bin++)
        g_free(survey->states[bin]);
    g_free(survey->states);
    g_free(survey->visits);
    g_clear_pointer(&survey->strays, g_array_unref);
}
