/* The figures of controlled experiments: knobs, pairs, sweep and walkers. */
#include "bench/report/figures/plots.h"

#include "bench/report/figures/fixed_knobs.h"
#include "bench/report/tables/tables.h"

/* A knob's values are plotted only up to this many, and a figure goes on in another beyond these
 * rows. */
enum { MOST_VALUES = 64, MOST_ROWS = 48 };

#define MISSING " A missing point could not run with the others' knobs, or was not timed."
#define STRETCHED " The axis is stretched near 1."

/* One experiment, done on each job of a batch. */
typedef struct {
    const mb_plot_batch *batch;
    mb_varied varied;
    const char *knobs[3];   /* of a sweep or a pair, ending with NULL */
    GPtrArray *experiments; /* one for each job, or NULL */
    json_t *values;         /* {knob: [value, …]}: those on the axis, in its order */
} study;

static void clear_study(study *self)
{
    g_ptr_array_unref(self->experiments);
    json_decref(self->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(study, clear_study)

static mb_timing_experiment *experiment_of(const study *self, const mb_recorded_job *job)
{
    return self->varied == MB_VARIES_ONE_KNOB ? mb_experiment_knobs(job)
           : self->varied == MB_VARIES_SWEEP  ? mb_experiment_sweep(job, self->knobs)
           : self->varied == MB_VARIES_PAIR   ? mb_experiment_pairs(job, self->knobs)
                                              : mb_experiment_walkers(job);
}

/* It also fills the table of fixed knobs. */
static study begin_study(const mb_plot_batch *batch, mb_varied varied, const char *knob,
                         const char *second)
{
    study self = {batch,
                  varied,
                  {knob, second, NULL},
                  g_ptr_array_new_with_free_func((GDestroyNotify)mb_timing_experiment_free),
                  json_object()};
    g_autofree char *subject =
        knob ? g_strjoinv(" × ", (char **)self.knobs)
             : g_strdup(varied == MB_VARIES_WALKERS ? "walkers" : "each knob alone");
    for (size_t i = 0; i < batch->jobs->len; i++) {
        mb_timing_experiment *experiment = experiment_of(&self, batch->jobs->pdata[i]);
        g_ptr_array_add(self.experiments, experiment);
        if (!experiment)
            continue;
        g_autofree char *fixed = mb_fixed_knobs_text(experiment, varied);
        mb_cells_job(batch->plots->fixed, experiment->job);
        mb_table_text(batch->plots->fixed, subject);
        mb_table_text(batch->plots->fixed, fixed);
    }
    return self;
}

static size_t place_of(const json_t *values, const json_t *value)
{
    size_t place = 0;
    while (place < json_array_size(values) && !json_equal(json_array_get(values, place), value))
        place++;
    return place;
}

static void note_value(json_t *values, const json_t *value)
{
    size_t place = place_of(values, value);
    if (!value || place < json_array_size(values) || place >= MOST_VALUES)
        return;
    while (json_is_integer(value) && place > 0 &&
           json_integer_value(json_array_get(values, place - 1)) > json_integer_value(value))
        place--;
    json_array_insert(values, place, (json_t *)value);
}

static bool varies(const mb_timing_experiment *experiment, const char *knob)
{
    for (size_t i = 0; experiment && i < experiment->points->len; i++)
        if (!json_equal(mb_candidate_knob(experiment->points->pdata[i], knob),
                        mb_candidate_knob(experiment->reference, knob)))
            return true;
    return false;
}

/* The figure of all knobs shows a knob only for the jobs that changed it. */
static bool shows(const study *self, const mb_timing_experiment *experiment, const char *knob)
{
    return experiment && (self->varied != MB_VARIES_ONE_KNOB || varies(experiment, knob));
}

/* The values of a knob that the experiments use: words as declared, numbers upward. */
static json_t *values_used(const study *self, const char *knob)
{
    json_auto_t *used = json_array();
    for (size_t i = 0; i < self->experiments->len; i++) {
        const mb_timing_experiment *experiment = self->experiments->pdata[i];
        for (size_t j = shows(self, experiment, knob) ? experiment->points->len : 0; j-- > 0;)
            note_value(used, mb_candidate_knob(experiment->points->pdata[j], knob));
    }
    json_t *ordered = json_array();
    const json_t *declared =
        json_object_get(json_object_get(mb_recorded_job_space(self->batch->first), "knobs"), knob);
    for (size_t i = 0; i < json_array_size(declared); i++)
        if (place_of(used, json_array_get(declared, i)) < json_array_size(used))
            note_value(ordered, json_array_get(declared, i));
    for (size_t i = 0; i < json_array_size(used); i++)
        note_value(ordered, json_array_get(used, i));
    return ordered;
}

typedef void add_points_function(mb_chart *chart, const study *self,
                                 const mb_timing_experiment *experiment);

static void add_panels(mb_chart *chart, const study *self, bool ratios,
                       add_points_function *add_points)
{
    mb_timing_experiment *const *experiments =
        (mb_timing_experiment *const *)self->experiments->pdata;
    for (size_t i = 0; i < self->batch->by_device->len; i++) {
        const mb_device_jobs *device_jobs = self->batch->by_device->pdata[i];
        g_autofree char *heading = mb_device_jobs_title(device_jobs);
        g_autofree char *note = mb_fixed_knobs_note(device_jobs, experiments, self->varied, ratios);
        mb_chart_panel(chart, heading, note);
        for (size_t j = 0; j < device_jobs->jobs->len; j++, experiments++) {
            mb_chart_job_series(chart, device_jobs, j);
            if (*experiments)
                add_points(chart, self, *experiments);
        }
    }
}

static bool finish(mb_chart *chart, const study *self, const char *topic, int part,
                   const char *subject, mb_error *error)
{
    const mb_plot_batch *batch = self->batch;
    return mb_plots_add(batch->plots, chart, (mb_plot_name){topic, batch->number, part}, subject,
                        batch->jobs, error);
}

static void add_ratio(mb_chart *chart, size_t row, const mb_timing_experiment *experiment,
                      const json_t *point)
{
    mb_chart_point(chart, (mb_point){(double)row, mb_experiment_ratio(experiment, point),
                                     experiment->job, point});
}

static void add_time(mb_chart *chart, double x, const mb_timing_experiment *experiment,
                     const json_t *point)
{
    mb_chart_point(chart, (mb_point){x, mb_candidate_time(point), experiment->job, point});
}

/* The reference goes before the other points that have its value. */
static const json_t *point_with(const mb_timing_experiment *experiment, const char *knob,
                                const json_t *value)
{
    if (json_equal(mb_candidate_knob(experiment->reference, knob), value))
        return experiment->reference;
    for (size_t i = 0; i < experiment->points->len; i++)
        if (json_equal(mb_candidate_knob(experiment->points->pdata[i], knob), value))
            return experiment->points->pdata[i];
    return NULL;
}

/* A group of rows for each knob of the study's `values`. */
static void add_knob_rows(mb_chart *chart, const study *self,
                          const mb_timing_experiment *experiment)
{
    size_t rows = 0;
    const char *knob = NULL;
    json_t *values = NULL;
    json_object_foreach (self->values, knob, values) {
        for (size_t i = shows(self, experiment, knob) ? 0 : SIZE_MAX; i < json_array_size(values);
             i++)
            add_ratio(chart, rows + i + 1, experiment,
                      point_with(experiment, knob, json_array_get(values, i)));
        rows += json_array_size(values);
    }
}

static bool refers_to_winners(const study *self)
{
    for (size_t i = 0; i < self->experiments->len; i++) {
        const mb_timing_experiment *experiment = self->experiments->pdata[i];
        if (experiment && experiment->reference != experiment->job->winner)
            return false;
    }
    return true;
}

static mb_chart *ratio_chart(const study *self)
{
    return mb_chart_new(MB_ROWS, "row", "", "relative",
                        refers_to_winners(self) ? "time / winner's" : "relative time");
}

static mb_chart *knob_rows_chart(const study *self)
{
    mb_chart *chart = ratio_chart(self);
    const char *knob = NULL;
    json_t *values = NULL;
    json_object_foreach (self->values, knob, values)
        mb_chart_add_rows(chart, knob, values);
    add_panels(chart, self, true, add_knob_rows);
    /* Where every winner is at 1, rings would only hide its neighbours. */
    if (!refers_to_winners(self))
        mb_chart_ring_winners(chart);
    return chart;
}

static bool plot_some_knobs(const study *self, int part, mb_error *error)
{
    g_autoptr(mb_chart) chart = knob_rows_chart(self);
    return finish(chart, self, "knobs", part,
                  "The effect of each knob, changed alone from the variant that is named under the "
                  "panel. That is the winner unless the panel says otherwise, and its own values "
                  "lie at 1." STRETCHED MISSING,
                  error);
}

static bool plot_knobs(const mb_plot_batch *batch, mb_error *error)
{
    g_auto(study) self = begin_study(batch, MB_VARIES_ONE_KNOB, NULL, NULL);
    g_autoptr(GPtrArray) knobs = mb_knob_names(batch->jobs);
    int part = 1;
    size_t rows = 0;
    for (size_t i = 0; i < knobs->len; i++) {
        json_auto_t *used = values_used(&self, knobs->pdata[i]);
        if (json_array_size(used) == 0)
            continue;
        if (rows > 0 && rows + json_array_size(used) > MOST_ROWS) {
            if (!plot_some_knobs(&self, part++, error))
                return false;
            json_object_clear(self.values);
            rows = 0;
        }
        json_object_set(self.values, knobs->pdata[i], used);
        rows += json_array_size(used);
    }
    return plot_some_knobs(&self, part, error);
}

static void add_pair_rows(mb_chart *chart, const study *self,
                          const mb_timing_experiment *experiment)
{
    const json_t *firsts = json_object_get(self->values, self->knobs[0]);
    const json_t *seconds = json_object_get(self->values, self->knobs[1]);
    for (size_t i = 0; i < experiment->points->len; i++) {
        const json_t *point = experiment->points->pdata[i];
        const size_t group = place_of(firsts, mb_candidate_knob(point, self->knobs[0]));
        const size_t member = place_of(seconds, mb_candidate_knob(point, self->knobs[1]));
        if (group < json_array_size(firsts) && member < json_array_size(seconds))
            add_ratio(chart, group * json_array_size(seconds) + member + 1, experiment, point);
    }
}

static bool plot_pairs(const mb_plot_batch *batch, mb_error *error)
{
    const json_t *pair = json_object_get(mb_recorded_job_space(batch->first), "pairs");
    const char *first = json_string_value(json_array_get(pair, 0));
    const char *second = json_string_value(json_array_get(pair, 1));
    if (!first || !second)
        return true;
    g_auto(study) self = begin_study(batch, MB_VARIES_PAIR, first, second);
    json_object_set_new(self.values, first, values_used(&self, first));
    json_object_set_new(self.values, second, values_used(&self, second));
    g_autoptr(mb_chart) chart = ratio_chart(&self);
    mb_chart_name_rows(chart, first, second);
    const json_t *firsts = json_object_get(self.values, first);
    for (size_t i = 0; i < json_array_size(firsts); i++) {
        g_autofree char *value = mb_json_text(json_array_get(firsts, i));
        mb_chart_add_rows(chart, value, json_object_get(self.values, second));
    }
    mb_chart_ring_winners(chart);
    add_panels(chart, &self, true, add_pair_rows);
    g_autofree char *subject = g_strdup_printf(
        "The effect of %s and %s together, with the other knobs held as each panel says. Times are "
        "over the winner's or, where the winner has other knobs, over the fastest pair's." STRETCHED
            MISSING,
        first, second);
    return finish(chart, &self, "pairs", 1, subject, error);
}

static void add_sweep_curve(mb_chart *chart, const study *self,
                            const mb_timing_experiment *experiment)
{
    const json_t *values = json_object_get(self->values, self->knobs[0]);
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        add_time(chart, json_number_value(value), experiment,
                 point_with(experiment, self->knobs[0], value));
    }
}

static bool plot_sweep(const mb_plot_batch *batch, mb_error *error)
{
    const char *knob = mb_text(mb_recorded_job_space(batch->first), "sweep");
    if (!*knob)
        return true;
    g_auto(study) self = begin_study(batch, MB_VARIES_SWEEP, knob, NULL);
    json_t *values = values_used(&self, knob);
    json_object_set_new(self.values, knob, values);
    /* Words and zero have no place on a logarithmic axis. */
    const bool curves = json_integer_value(json_array_get(values, 0)) > 0;
    g_autoptr(mb_chart) chart =
        curves ? mb_time_chart(MB_CURVES, batch->first->unit, knob, knob) : knob_rows_chart(&self);
    if (curves)
        add_panels(chart, &self, false, add_sweep_curve);
    mb_chart_ring_winners(chart);
    g_autofree char *subject = g_strdup_printf(
        "The effect of %s, with the other knobs held as each panel says." MISSING, knob);
    return finish(chart, &self, "sweep", 1, subject, error);
}

static void add_walker_curve(mb_chart *chart, const study *self,
                             const mb_timing_experiment *experiment)
{
    (void)self;
    for (size_t i = 0; i < experiment->points->len; i++) {
        const json_t *point = experiment->points->pdata[i];
        add_time(chart, (double)mb_int(point, "walkers"), experiment, point);
    }
}

static bool plot_walkers(const mb_plot_batch *batch, mb_error *error)
{
    g_auto(study) self = begin_study(batch, MB_VARIES_WALKERS, NULL, NULL);
    g_autoptr(mb_chart) chart = mb_time_chart(MB_CURVES, batch->first->unit, "walkers", "walkers");
    mb_chart_ring_winners(chart);
    add_panels(chart, &self, false, add_walker_curve);
    return finish(chart, &self, "walkers", 1,
                  "One variant per curve, named under the panel, at several walker counts. The "
                  "device is saturated where a curve levels off.",
                  error);
}

bool mb_plot_experiments(const mb_plot_batch *batch, mb_error *error)
{
    return plot_knobs(batch, error) && plot_pairs(batch, error) && plot_sweep(batch, error) &&
           plot_walkers(batch, error);
}
