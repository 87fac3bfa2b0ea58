#include "bench/report/tables/ratio_tables.h"

#include "bench/report/tables/tables.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define SCREENED "screened"

enum { CSV_DIGITS = 6 };

static void free_ratio_table(void *pointer)
{
    mb_ratio_table *ratios = pointer;
    g_free(ratios->name);
    g_ptr_array_unref(ratios->experiments);
    g_ptr_array_unref(ratios->unmeasured);
    mb_table_free(ratios->table);
    g_free(ratios);
}

/* A ratio is no better than the rougher of its two times. */
static bool is_screened(const mb_timing_experiment *experiment, const json_t *point)
{
    return mb_candidate_screened(point) || mb_candidate_screened(experiment->reference);
}

/* Words go in the order in which the job's space declares them, and numbers upward. */
static double place_of(const mb_recorded_job *job, const char *knob, const json_t *value)
{
    const json_t *declared =
        json_object_get(json_object_get(mb_recorded_job_space(job), "knobs"), knob);
    size_t place = 0;
    while (place < json_array_size(declared) && !json_equal(json_array_get(declared, place), value))
        place++;
    return json_is_number(value) ? json_number_value(value) : (double)place;
}

typedef struct {
    const mb_recorded_job *job;
    const char *const *knobs;
} ordering;

static int in_declared_order(const void *left, const void *right, void *data)
{
    const ordering *by = data;
    for (const char *const *knob = by->knobs; *knob; knob++) {
        double a = place_of(by->job, *knob, mb_candidate_knob(*(json_t *const *)left, *knob));
        double b = place_of(by->job, *knob, mb_candidate_knob(*(json_t *const *)right, *knob));
        if (a != b)
            return a < b ? -1 : 1;
    }
    return 0;
}

/* The point that has the same values of the knobs as `model`, or NULL. */
static const json_t *point_like(const GPtrArray *points, const char *const *knobs,
                                const json_t *model)
{
    for (guint i = 0; i < points->len; i++) {
        const char *const *knob = knobs;
        while (*knob && json_equal(mb_candidate_knob(points->pdata[i], *knob),
                                   mb_candidate_knob(model, *knob)))
            knob++;
        if (!*knob)
            return points->pdata[i];
    }
    return NULL;
}

/* A point for each value, or pair of values, that any of `count` experiments has. */
static GPtrArray *rows_of(mb_timing_experiment *const *experiments, guint count,
                          const char *const *knobs)
{
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 0; i < count; i++)
        for (guint j = 0; j < experiments[i]->points->len; j++)
            if (!point_like(rows, knobs, experiments[i]->points->pdata[j]))
                g_ptr_array_add(rows, experiments[i]->points->pdata[j]);
    g_ptr_array_sort_with_data(rows, in_declared_order, &(ordering){experiments[0]->job, knobs});
    return rows;
}

static void add_knob_cells(mb_table *table, const char *const *knobs, const json_t *point)
{
    for (; *knobs; knobs++)
        mb_table_json(table, mb_candidate_knob(point, *knobs));
}

static void add_estimate(mb_table *table, mb_estimate estimate, bool screened)
{
    int decimals = mb_decimals(estimate.value, screened ? 2 : 3);
    decimals += estimate.high - estimate.low < pow(10, -decimals) && !screened;
    if (screened)
        mb_table_textf(table, "%.*f (" SCREENED ")", decimals, estimate.value);
    else if (isfinite(estimate.low) && isfinite(estimate.high))
        mb_table_textf(table, "%.*f (%.*f–%.*f)", decimals, estimate.value, decimals, estimate.low,
                       decimals, estimate.high);
    else
        mb_table_textf(table, "%.*f", decimals, estimate.value);
}

static void add_ratio(mb_table *table, const mb_timing_experiment *experiment, const json_t *point)
{
    if (!point)
        mb_table_text(table, "not timed");
    else if (point == experiment->reference)
        mb_table_text(table, is_screened(experiment, point) ? "1 (" SCREENED ")" : "1");
    else
        add_estimate(table, mb_candidate_ratio(point, experiment->reference),
                     is_screened(experiment, point));
}

static const mb_timing_experiment *at_size(mb_timing_experiment *const *experiments, guint count,
                                           int64_t L)
{
    for (guint i = 0; i < count; i++)
        if (experiments[i]->job->L == L)
            return experiments[i];
    return NULL;
}

/* The rows of `count` experiments of one series, and a last one with their references' times. */
static void add_series(const mb_ratio_table *ratios, mb_timing_experiment *const *experiments,
                       guint count, const GArray *sizes)
{
    mb_table *table = ratios->table;
    const mb_recorded_job *job = experiments[0]->job;
    g_autoptr(GPtrArray) rows = rows_of(experiments, count, ratios->knobs);
    for (guint row = 0; row <= rows->len; row++) {
        mb_table_text(table, job->series);
        if (row < rows->len) {
            add_knob_cells(table, ratios->knobs, rows->pdata[row]);
        } else {
            mb_table_textf(table, "ns/%s at ratio 1", job->unit);
            if (ratios->knobs[1])
                mb_table_text(table, "");
        }
        for (guint i = 0; i < sizes->len; i++) {
            const mb_timing_experiment *own =
                at_size(experiments, count, g_array_index(sizes, int64_t, i));
            if (!own)
                mb_table_text(table, "");
            else if (row < rows->len)
                add_ratio(table, own, point_like(own->points, ratios->knobs, rows->pdata[row]));
            else
                add_estimate(table, (mb_estimate){mb_real(own->reference, "ns"), NAN, NAN},
                             mb_candidate_screened(own->reference));
        }
    }
}

static GArray *sizes_of(const GPtrArray *experiments)
{
    GArray *sizes = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (guint i = 0; i < experiments->len; i++) {
        const int64_t L = ((const mb_timing_experiment *)experiments->pdata[i])->job->L;
        guint place = 0;
        while (place < sizes->len && g_array_index(sizes, int64_t, place) < L)
            place++;
        if (place == sizes->len || g_array_index(sizes, int64_t, place) != L)
            g_array_insert_val(sizes, place, L);
    }
    return sizes;
}

static void fill_table(mb_ratio_table *ratios)
{
    mb_timing_experiment *const *all = (mb_timing_experiment *const *)ratios->experiments->pdata;
    const guint count = ratios->experiments->len;
    g_autoptr(GArray) sizes = sizes_of(ratios->experiments);
    ratios->table = mb_table_new("device", ratios->knobs[0], ratios->knobs[1], NULL);
    for (guint i = 0; i < sizes->len; i++) {
        if (g_array_index(sizes, int64_t, i))
            mb_table_column(ratios->table, "L=%" PRId64, g_array_index(sizes, int64_t, i));
        else
            mb_table_column(ratios->table, "ratio");
    }
    for (guint first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(all[end]->job->series, all[first]->job->series) == 0)
            end++;
        add_series(ratios, all + first, end - first, sizes);
    }
}

/* The table of these knobs, which is added if need be. */
static mb_ratio_table *table_for(GPtrArray *tables, const char *const *knobs)
{
    for (guint i = 0; i < tables->len; i++) {
        mb_ratio_table *known = tables->pdata[i];
        if (strcmp(known->knobs[0], knobs[0]) == 0 && g_strcmp0(known->knobs[1], knobs[1]) == 0)
            return known;
    }
    mb_ratio_table *added = g_new(mb_ratio_table, 1);
    *added = (mb_ratio_table){
        .unmeasured = g_ptr_array_new_with_free_func(g_free),
        .knobs = {knobs[0], knobs[1], NULL},
        .experiments = g_ptr_array_new_with_free_func((GDestroyNotify)mb_timing_experiment_free),
    };
    g_ptr_array_add(tables, added);
    return added;
}

/* The knobs that the job's space names for the experiment. False if it names none. */
static bool name_knobs(const mb_recorded_job *job, bool pairs, const char *knobs[3])
{
    const json_t *space = mb_recorded_job_space(job);
    const json_t *pair = json_object_get(space, "pairs");
    knobs[0] = json_string_value(pairs ? json_array_get(pair, 0) : json_object_get(space, "sweep"));
    knobs[1] = pairs ? json_string_value(json_array_get(pair, 1)) : NULL;
    knobs[2] = NULL;
    return knobs[0] && (!pairs || knobs[1]);
}

static void add_experiment(GPtrArray *tables, const mb_recorded_job *job, bool pairs)
{
    const char *knobs[3];
    if (!name_knobs(job, pairs, knobs))
        return;
    mb_timing_experiment *experiment =
        pairs ? mb_experiment_pairs(job, knobs) : mb_experiment_sweep(job, knobs);
    mb_ratio_table *ratios = table_for(tables, knobs);
    if (!experiment) {
        g_ptr_array_add(ratios->unmeasured, mb_recorded_job_title(job));
        return;
    }
    g_ptr_array_add(ratios->experiments, experiment);
    for (guint i = 0; i < experiment->points->len; i++)
        ratios->screened |= is_screened(experiment, experiment->points->pdata[i]);
}

GPtrArray *mb_ratio_tables(const mb_results *results)
{
    GPtrArray *tables = g_ptr_array_new_with_free_func(free_ratio_table);
    for (guint i = 0; i < results->jobs->len; i++)
        add_experiment(tables, results->jobs->pdata[i], true);
    for (guint i = 0; i < results->jobs->len; i++)
        add_experiment(tables, results->jobs->pdata[i], false);
    for (guint i = tables->len; i-- > 0;)
        if (!((const mb_ratio_table *)tables->pdata[i])->experiments->len)
            g_ptr_array_remove_index(tables, i);
    int pairs = 0, sweeps = 0;
    for (guint i = 0; i < tables->len; i++) {
        mb_ratio_table *ratios = tables->pdata[i];
        const char *topic = ratios->knobs[1] ? "pairs" : "sweep";
        const int number = ratios->knobs[1] ? ++pairs : ++sweeps;
        ratios->name = number > 1 ? g_strdup_printf("%s-%d", topic, number) : g_strdup(topic);
        fill_table(ratios);
    }
    return tables;
}

char *mb_ratio_table_caption(const mb_ratio_table *ratios)
{
    g_autofree char *knobs = g_strjoinv(" × ", (char **)ratios->knobs);
    return g_strdup_printf(
        "The time against %s, divided by the time in each device's last row, with its 95%% "
        "confidence interval.%s The other knobs are held fixed within each device and L. A variant "
        "that is "
        "not timed could not run with them, or the budget ended. The data is in tables/%s.csv.",
        knobs,
        ratios->screened ? " A value marked " SCREENED " rests on a screening time, which is rough "
                           "and has no interval."
                         : "",
        ratios->name);
}

static void add_csv_row(mb_table *table, const mb_ratio_table *ratios,
                        const mb_timing_experiment *experiment, const json_t *point)
{
    const bool screened = is_screened(experiment, point);
    const mb_estimate ratio = mb_candidate_ratio(point, experiment->reference);
    g_autofree char *fixed = mb_assignments(experiment->fixed, NULL);
    mb_cells_job(table, experiment->job);
    add_knob_cells(table, ratios->knobs, point);
    mb_cells_estimate(table, screened ? (mb_estimate){ratio.value, NAN, NAN} : ratio, CSV_DIGITS);
    mb_table_integer(table, screened);
    mb_table_integer(table, point == experiment->reference);
    mb_table_integer(table, point == experiment->job->winner);
    mb_table_real(table, mb_candidate_time(point).value, CSV_DIGITS);
    mb_table_text(table, experiment->job->unit);
    mb_table_json(table, json_object_get(point, "walkers"));
    mb_table_text(table, fixed);
}

static mb_table *csv_of(const mb_ratio_table *ratios)
{
    static const char *const own[] = {"ratio",     "ratio_low",  "ratio_high", "screening",
                                      "reference", "winner",     "ns",         "unit",
                                      "walkers",   "held_fixed", NULL};
    mb_table *table = mb_table_new("device", "L", NULL);
    for (const char *const *knob = ratios->knobs; *knob; knob++) {
        const bool taken = g_strv_contains(own, *knob) || strcmp(*knob, "device") == 0;
        mb_table_column(table, "%s%s", taken ? "knobs." : "", *knob);
    }
    for (const char *const *name = own; *name; name++)
        mb_table_column(table, "%s", *name);
    for (guint i = 0; i < ratios->experiments->len; i++) {
        mb_timing_experiment *experiment = ratios->experiments->pdata[i];
        g_autoptr(GPtrArray) points = rows_of(&experiment, 1, ratios->knobs);
        for (guint j = 0; j < points->len; j++)
            add_csv_row(table, ratios, experiment, points->pdata[j]);
    }
    return table;
}

bool mb_ratio_table_publish(const mb_ratio_table *ratios, mb_output *output, mb_error *error)
{
    g_autoptr(mb_table) csv = csv_of(ratios);
    return mb_table_publish_apart(ratios->table, csv, output, ratios->name, error);
}
