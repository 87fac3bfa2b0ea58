/* The figures that show what knobs do: a pair, a sweep, and each knob at its best. */
#include "bench/report/plots.h"

#include "bench/report/slice.h"
#include "bench/report/tables.h"

#include <math.h>
#include <string.h>

#define CATEGORIES "plot/axes.gp plot/categories.gp"

/* A knob's values are plotted only up to this many. */
enum { MOST_VALUES = 64 };

/* The upright labels that fit across one and two columns. */
enum { NARROW_PLACES = 22, WIDE_PLACES = 56 };

static const json_t *knob_value(const json_t *candidate, const char *knob)
{
    return json_object_get(json_object_get(candidate, "knobs"), knob);
}

static const json_t *first_with(const GPtrArray *candidates, const char *knob, const json_t *value)
{
    for (size_t i = 0; i < candidates->len; i++)
        if (json_equal(knob_value(candidates->pdata[i], knob), value))
            return candidates->pdata[i];
    return NULL;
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

/* The values of a knob that these lists of candidates use: words as declared, numbers upward. */
static json_t *values_used(const mb_batch *batch, const GPtrArray *lists, const char *knob)
{
    json_auto_t *used = json_array();
    for (size_t i = 0; i < lists->len; i++) {
        const GPtrArray *list = lists->pdata[i];
        for (size_t j = 0; j < list->len; j++)
            if (mb_candidate_ok(list->pdata[j]))
                note_value(used, knob_value(list->pdata[j], knob));
    }
    json_t *ordered = json_array();
    const json_t *declared =
        json_object_get(json_object_get(mb_job_space(batch->jobs->pdata[0]), "knobs"), knob);
    for (size_t i = 0; i < json_array_size(declared); i++)
        if (place_of(used, json_array_get(declared, i)) < json_array_size(used))
            note_value(ordered, json_array_get(declared, i));
    for (size_t i = 0; i < json_array_size(used); i++)
        note_value(ordered, json_array_get(used, i));
    return ordered;
}

/* A slice, or NULL, for each job of the batch. */
static GPtrArray *slices_of(const mb_batch *batch, const char *phase, const char *const *knobs)
{
    GPtrArray *slices = g_ptr_array_new_with_free_func((GDestroyNotify)mb_slice_free);
    g_autofree char *varied = g_strjoinv(" × ", (char **)knobs);
    for (size_t i = 0; i < batch->jobs->len; i++) {
        mb_slice *slice = mb_slice_new(batch->jobs->pdata[i], phase, knobs);
        g_ptr_array_add(slices, slice);
        if (!slice)
            continue;
        mb_cells_job(batch->plots->held, batch->jobs->pdata[i]);
        mb_table_text(batch->plots->held, varied);
        mb_table_text(batch->plots->held, slice->held);
    }
    return slices;
}

static json_t *values_in_slices(const mb_batch *batch, const GPtrArray *slices, const char *knob)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    for (size_t i = 0; i < slices->len; i++) {
        const mb_slice *slice = slices->pdata[i];
        if (slice) {
            g_ptr_array_add(lists, slice->alike);
            g_ptr_array_add(lists, slice->unlike);
        }
    }
    return values_used(batch, lists, knob);
}

static char *slice_caption(const GPtrArray *slices, const char *subject)
{
    const char *held = NULL;
    bool shared = true;
    bool ringed = false;
    for (size_t i = 0; i < slices->len; i++) {
        const mb_slice *slice = slices->pdata[i];
        if (!slice)
            continue;
        shared &= !held || strcmp(held, slice->held) == 0;
        ringed |= slice->unlike->len > 0;
        held = slice->held;
    }
    return g_strdup_printf(
        "The effect of %s. Held fixed: %s.%s A missing point was not run, or failed. Bars are 95%% "
        "confidence intervals.",
        subject, held && shared ? held : "the other knobs of each series (tables/held-fixed.md)",
        ringed ? " Ringed points could only run with other knobs changed too." : "");
}

/* The x of a category, or NaN. With one knob, `values[0]` is NULL. */
static double category(const json_t *candidate, const char *const *knobs, json_t *const *values)
{
    size_t group = values[0] ? place_of(values[0], knob_value(candidate, *knobs++)) : 0;
    size_t member = place_of(values[1], knob_value(candidate, *knobs));
    size_t members = json_array_size(values[1]);
    bool known = member < members && (!values[0] || group < json_array_size(values[0]));
    return known ? (double)(group * members + member + 1) : NAN;
}

static void add_candidate(mb_chart *chart, double x, const json_t *candidate, bool odd)
{
    g_autofree char *knobs = mb_candidate_knobs(candidate, NULL);
    mb_chart_point(chart, x, mb_candidate_time(candidate), knobs, odd);
}

static void add_categories(const mb_batch *batch, const GPtrArray *slices, const char *const *knobs,
                           json_t *const *values, mb_chart *chart)
{
    for (size_t i = 0; i < slices->len; i++) {
        const mb_slice *slice = slices->pdata[i];
        mb_batch_series(batch, i, chart);
        for (size_t j = 0; slice && j < slice->alike->len + slice->unlike->len; j++) {
            bool odd = j >= slice->alike->len;
            const json_t *candidate =
                odd ? slice->unlike->pdata[j - slice->alike->len] : slice->alike->pdata[j];
            add_candidate(chart, category(candidate, knobs, values), candidate, odd);
        }
    }
}

static void append_as_text(json_t *texts, const json_t *values)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *text = mb_json_text(json_array_get(values, i));
        json_array_append_new(texts, mb_json_string(text));
    }
}

/* The x axis of plot/categories.gp: named groups of labelled places. */
typedef struct {
    json_t *groups, *ends, *labels;
} category_axis;

static category_axis new_axis(mb_chart *chart)
{
    category_axis axis = {json_array(), json_array(), json_array()};
    mb_chart_set(chart, "groups", axis.groups);
    mb_chart_set(chart, "group_ends", axis.ends);
    mb_chart_set(chart, "labels", axis.labels);
    return axis;
}

static void add_group(const category_axis *axis, const char *name, const json_t *values)
{
    append_as_text(axis->labels, values);
    json_array_append_new(axis->groups, mb_json_string(name));
    json_array_append_new(axis->ends, json_integer((json_int_t)json_array_size(axis->labels)));
}

/* Two columns wide unless the user says otherwise, and then tall enough for upright labels. */
static mb_figure category_figure(const mb_batch *batch, const char *name)
{
    int columns = mb_figures_columns(batch->plots->figures, 2);
    return (mb_figure){.name = name,
                       .script = CATEGORIES,
                       .columns = columns,
                       .aspect = columns == 1 ? 0.95 : 0.46};
}

bool mb_plot_pairs(const mb_batch *batch, mb_error *error)
{
    const json_t *pair = json_object_get(mb_job_space(batch->jobs->pdata[0]), "pairs");
    const char *knobs[] = {json_string_value(json_array_get(pair, 0)),
                           json_string_value(json_array_get(pair, 1)), NULL};
    if (!knobs[0] || !knobs[1])
        return true;
    g_autoptr(GPtrArray) slices = slices_of(batch, "pairs", knobs);
    json_auto_t *firsts = values_in_slices(batch, slices, knobs[0]);
    json_auto_t *seconds = values_in_slices(batch, slices, knobs[1]);
    g_autoptr(mb_chart) chart = mb_time_chart(batch->unit, "place");
    add_categories(batch, slices, knobs, (json_t *[]){firsts, seconds}, chart);
    category_axis axis = new_axis(chart);
    for (size_t i = 0; i < json_array_size(firsts); i++) {
        g_autofree char *value = mb_json_text(json_array_get(firsts, i));
        g_autofree char *name = g_strconcat(knobs[0], "=", value, NULL);
        add_group(&axis, name, seconds);
    }
    mb_chart_set(chart, "x_label", mb_json_string(knobs[1]));
    g_autofree char *subject = g_strjoinv(" and ", (char **)knobs);
    g_autofree char *caption = slice_caption(slices, subject);
    return mb_batch_add(batch, chart, category_figure(batch, "pairs"), caption, error);
}

static void add_curve(mb_chart *chart, const mb_slice *slice, const char *knob,
                      const json_t *values)
{
    for (size_t i = 0; slice && i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        const json_t *alike = first_with(slice->alike, knob, value);
        add_candidate(chart, json_number_value(value),
                      alike ? alike : first_with(slice->unlike, knob, value), !alike);
    }
}

bool mb_plot_sweep(const mb_batch *batch, mb_error *error)
{
    const char *knobs[] = {mb_text(mb_job_space(batch->jobs->pdata[0]), "sweep"), NULL};
    if (!*knobs[0])
        return true;
    g_autoptr(GPtrArray) slices = slices_of(batch, "sweep", knobs);
    json_auto_t *values = values_in_slices(batch, slices, knobs[0]);
    g_autoptr(mb_chart) chart = mb_time_chart(batch->unit, knobs[0]);
    mb_figure figure = {.name = "sweep", .script = "plot/axes.gp plot/curves.gp"};
    if (json_integer_value(json_array_get(values, 0)) > 0) {
        for (size_t i = 0; i < slices->len; i++) {
            mb_batch_series(batch, i, chart);
            add_curve(chart, slices->pdata[i], knobs[0], values);
        }
    } else { /* words and zero have no place on a logarithmic axis */
        add_categories(batch, slices, knobs, (json_t *[]){NULL, values}, chart);
        category_axis axis = new_axis(chart);
        add_group(&axis, "", values);
        figure.script = CATEGORIES;
    }
    g_autofree char *caption = slice_caption(slices, knobs[0]);
    return mb_batch_add(batch, chart, figure, caption, error);
}

/* The job's timed variants, fastest first, that are the fastest with some value of some knob. */
static GPtrArray *leaders_of(const mb_job *job)
{
    GPtrArray *leaders = g_ptr_array_new();
    g_autoptr(GPtrArray) ranking = mb_ranked_variants(job);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) setting = g_string_new("");
    for (size_t i = 0; i < ranking->len && mb_candidate_ok(ranking->pdata[i]); i++) {
        unsigned known = g_hash_table_size(seen);
        const char *knob = NULL;
        json_t *value = NULL;
        json_object_foreach (json_object_get(ranking->pdata[i], "knobs"), knob, value) {
            mb_append_assignment(g_string_truncate(setting, 0), knob, value);
            if (!g_hash_table_contains(seen, setting->str))
                g_hash_table_add(seen, g_strdup(setting->str));
        }
        if (g_hash_table_size(seen) > known)
            g_ptr_array_add(leaders, ranking->pdata[i]);
    }
    return leaders;
}

/* `values` is {knob: [value, …]}, in the order of the axis. */
static void add_leaders(mb_chart *chart, const GPtrArray *leaders, json_t *values)
{
    double unit = leaders->len ? mb_real(leaders->pdata[0], "ns") : NAN;
    double x = 0;
    const char *knob = NULL;
    json_t *list = NULL;
    json_object_foreach (values, knob, list) {
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *leader = first_with(leaders, knob, json_array_get(list, i));
            mb_estimate ns = mb_candidate_time(leader);
            g_autofree char *remark = mb_candidate_knobs(leader, NULL);
            mb_chart_point(chart, ++x,
                           (mb_estimate){ns.value / unit, ns.low / unit, ns.high / unit}, remark,
                           false);
        }
    }
}

/* `lists` has the leaders of each job. */
static bool plot_some_knobs(const mb_batch *batch, const GPtrArray *lists, json_t *values,
                            mb_error *error)
{
    g_autoptr(mb_chart) chart = mb_chart_new("place", "over_fastest");
    category_axis axis = new_axis(chart);
    const char *knob = NULL;
    json_t *used = NULL;
    json_object_foreach (values, knob, used)
        add_group(&axis, knob, used);
    for (size_t i = 0; i < lists->len; i++) {
        mb_batch_series(batch, i, chart);
        add_leaders(chart, lists->pdata[i], values);
    }
    mb_chart_set(chart, "x_label", json_string(""));
    mb_chart_set(chart, "y_label", json_string("best time with it / winner's"));
    mb_chart_set(chart, "y_mark", json_real(1));
    return mb_batch_add(
        batch, chart, category_figure(batch, "knobs"),
        "The fastest variant found with each value of each knob, over the winner. The other knobs "
        "are free, so a value that the search seldom tried may look worse than it is. Bars are 95% "
        "confidence intervals.",
        error);
}

bool mb_plot_knobs(const mb_batch *batch, mb_error *error)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < batch->jobs->len; i++)
        g_ptr_array_add(lists, leaders_of(batch->jobs->pdata[i]));
    g_autoptr(GPtrArray) knobs = mb_knob_names(batch->jobs);
    const size_t room =
        mb_figures_columns(batch->plots->figures, 2) == 1 ? NARROW_PLACES : WIDE_PLACES;
    mb_batch part = *batch;
    json_auto_t *values = json_object();
    size_t places = 0;
    for (size_t i = 0; i < knobs->len; i++) {
        json_auto_t *used = values_used(batch, lists, knobs->pdata[i]);
        if (json_array_size(used) < 2)
            continue;
        if (places > 0 && places + json_array_size(used) > room) {
            if (!plot_some_knobs(&part, lists, values, error))
                return false;
            part.part++;
            json_object_clear(values);
            places = 0;
        }
        json_object_set(values, knobs->pdata[i], used);
        places += json_array_size(used);
    }
    return plot_some_knobs(&part, lists, values, error);
}
