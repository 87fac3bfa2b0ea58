#include "bench/report/plots.h"

#include "bench/report/solutions.h"
#include "engine/solver.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SERIES_WITH_ASIDES = 3, /* more leave no room for baselines and floors */
    COMFORTABLE_BATCH = 8,
    LARGEST_BATCH = 15,
    MOST_BATCHES = 8,
};

#define CURVES "plot/axes.gp plot/curves.gp"

static bool starts_series(const GPtrArray *jobs, size_t i)
{
    return i == 0 || strcmp(((const mb_job *)jobs->pdata[i - 1])->series,
                            ((const mb_job *)jobs->pdata[i])->series) != 0;
}

int mb_series_style(const mb_results *results, const mb_job *job)
{
    int style = 0;
    for (size_t i = 0; i < results->jobs->len; i++) {
        style += starts_series(results->jobs, i);
        if (results->jobs->pdata[i] == job)
            break;
    }
    return style;
}

static mb_chart *labelled_chart(const char *x_name, const char *y_name, const char *y_label)
{
    mb_chart *chart = mb_chart_new(x_name, y_name);
    mb_chart_set(chart, "x_label", mb_json_string(x_name));
    mb_chart_set(chart, "y_label", mb_json_string(y_label));
    return chart;
}

mb_chart *mb_time_chart(const char *unit, const char *x_name)
{
    g_autofree char *name = g_strconcat("ns_per_", unit, NULL);
    g_autofree char *label = g_strdup_printf("time per %s (ns)", unit);
    return labelled_chart(x_name, name, label);
}

static bool add_plot(mb_plots *plots, mb_chart *chart, mb_figure figure, int number, int part,
                     const char *heading, const char *caption, mb_error *error)
{
    if (mb_chart_empty(chart))
        return true;
    mb_plot *plot = g_new(mb_plot, 1);
    plot->topic = figure.name;
    GString *name = g_string_new(figure.name);
    if (number > 1)
        g_string_append_printf(name, "-%d", number);
    if (part > 1)
        g_string_append_printf(name, "-part%d", part);
    plot->name = g_string_free(name, FALSE);
    plot->caption = g_strdup(caption);
    g_ptr_array_add(plots->made, plot);
    figure.name = plot->name;
    mb_chart_set(chart, "caption", mb_json_string(caption));
    return mb_chart_add(chart, plots->figures, figure, heading, error);
}

static mb_estimate time_of_kind(const mb_job *job, mb_series_kind kind)
{
    if (kind == MB_FLOOR_SERIES && job->floors->len)
        return g_array_index(job->floors, mb_measured_floor, 0).ns;
    return mb_candidate_time(kind == MB_MAIN_SERIES       ? job->winner
                             : kind == MB_BASELINE_SERIES ? job->baseline
                                                          : NULL);
}

static mb_estimate over_floor(const mb_job *job, mb_series_kind kind)
{
    (void)kind;
    return mb_job_over_floor(job);
}

/* The name of the only series, which then heads a figure; or "". */
static const char *sole_series(const mb_results *results)
{
    return mb_series_style(results, NULL) == 1 ? ((const mb_job *)results->jobs->pdata[0])->series
                                               : "";
}

static void add_against_size(mb_chart *chart, const mb_results *results, mb_series_kind kind,
                             mb_estimate (*value)(const mb_job *, mb_series_kind))
{
    static const char *const asides[] = {"", "baseline", "floor"};
    int style = 0;
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_job *job = results->jobs->pdata[i];
        if (starts_series(results->jobs, i))
            mb_chart_series(chart, *sole_series(results) ? "winner" : job->series, kind, ++style);
        mb_chart_point(chart, (double)job->L, value(job, kind),
                       kind == MB_MAIN_SERIES ? mb_text(job->winner, "variant") : asides[kind],
                       false);
    }
    mb_chart_set(chart, "x_label", json_string("lattice size L"));
}

static bool plot_scaling(mb_plots *plots, mb_error *error)
{
    const mb_results *results = plots->results;
    g_autoptr(mb_chart) chart = mb_time_chart(results->unit, "L");
    add_against_size(chart, results, MB_MAIN_SERIES, time_of_kind);
    if (mb_series_style(results, NULL) <= SERIES_WITH_ASIDES) {
        add_against_size(chart, results, MB_BASELINE_SERIES, time_of_kind);
        add_against_size(chart, results, MB_FLOOR_SERIES, time_of_kind);
    }
    return add_plot(plots, chart, (mb_figure){.name = "scaling", .script = CURVES}, 1, 1,
                    sole_series(plots->results),
                    "The fastest verified variant at each lattice size. Points are medians, and "
                    "bars 95% confidence intervals.",
                    error);
}

static bool plot_floor(mb_plots *plots, mb_error *error)
{
    g_autoptr(mb_chart) chart = labelled_chart("L", "over_floor", "time of winner / floor");
    add_against_size(chart, plots->results, MB_MAIN_SERIES, over_floor);
    mb_chart_set(chart, "y_mark", json_real(1));
    return add_plot(
        plots, chart, (mb_figure){.name = "floor", .script = CURVES}, 1, 1,
        sole_series(plots->results),
        "The winner's time over that of the floor that binds. Only a variant that skips a "
        "part of the floor's work can go below 1. Bars are 95% confidence intervals.",
        error);
}

static bool one_device(const GPtrArray *jobs)
{
    const mb_job *first = jobs->pdata[0];
    for (size_t i = 1; i < jobs->len; i++)
        if (strcmp(((const mb_job *)jobs->pdata[i])->device_name, first->device_name) != 0)
            return false;
    return true;
}

static bool plot_ranking(mb_plots *plots, const mb_job *goal, int number, mb_error *error)
{
    const GPtrArray *jobs = plots->results->jobs;
    g_autofree char *name = mb_job_goal(goal);
    const bool repeats =
        mb_is(json_object_get(goal->record, "method"), "goal", MB_INDEPENDENT_SAMPLE);
    g_autofree char *label = g_strconcat(repeats ? "seconds per " : "seconds to ", name, NULL);
    g_autoptr(mb_chart) chart = labelled_chart("L", "seconds", label);
    mb_chart_set(chart, "x_label", json_string("lattice size L"));
    int style = 0;
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_job *job = jobs->pdata[i];
        if (starts_series(jobs, i))
            mb_chart_series(chart, one_device(jobs) ? mb_job_method(job) : job->series,
                            MB_MAIN_SERIES, ++style);
        if (mb_same_goal(job, goal))
            mb_chart_point(chart, (double)job->L, mb_job_solution(job),
                           mb_text(job->winner, "variant"), false);
    }
    return add_plot(plots, chart, (mb_figure){.name = "ranking", .script = CURVES}, number, 1,
                    one_device(jobs) ? goal->device_name : "",
                    "Each method's time to solution, with its fastest verified variant. Bars are "
                    "95% confidence intervals.",
                    error);
}

static bool one_series(const GPtrArray *jobs)
{
    for (size_t i = 1; i < jobs->len; i++)
        if (starts_series(jobs, i))
            return false;
    return true;
}

static bool one_size(const GPtrArray *jobs)
{
    return ((const mb_job *)jobs->pdata[0])->L == ((const mb_job *)jobs->pdata[jobs->len - 1])->L;
}

/* What the batch's jobs share goes in the heading, and the rest in the key. */
void mb_batch_series(const mb_batch *batch, size_t index, mb_chart *chart)
{
    const mb_job *job = batch->jobs->pdata[index];
    g_autofree char *title = !job->L                   ? g_strdup(job->series)
                             : one_series(batch->jobs) ? g_strdup_printf("L=%" PRId64, job->L)
                             : one_size(batch->jobs)   ? g_strdup(job->series)
                                                       : mb_job_title(job);
    mb_chart_series(chart, title, MB_MAIN_SERIES,
                    one_size(batch->jobs) ? mb_series_style(batch->plots->results, job)
                                          : (int)index + 1);
}

bool mb_batch_add(const mb_batch *batch, mb_chart *chart, mb_figure figure, const char *caption,
                  mb_error *error)
{
    const mb_job *job = batch->jobs->pdata[0];
    g_autofree char *heading = one_series(batch->jobs) ? g_strdup(job->series)
                               : one_size(batch->jobs) && job->L
                                   ? g_strdup_printf("L=%" PRId64, job->L)
                                   : g_strdup("");
    return add_plot(batch->plots, chart, figure, batch->number, batch->part, heading, caption,
                    error);
}

static int fewest_walkers_first(const void *left, const void *right)
{
    int64_t a = mb_int(*(json_t *const *)left, "walkers");
    int64_t b = mb_int(*(json_t *const *)right, "walkers");
    return (a > b) - (a < b);
}

/* The walker scan of the job's winner, or else of the variant that was scanned last. */
static GPtrArray *walker_scan(const mb_job *job)
{
    const json_t *knobs = NULL;
    const json_t *winning = json_object_get(job->winner, "knobs");
    GPtrArray *scan = g_ptr_array_new();
    for (size_t i = 0; i < job->candidates->len; i++) {
        json_t *candidate = job->candidates->pdata[i];
        if (!mb_is(candidate, "phase", "walkers") || !mb_candidate_ok(candidate))
            continue;
        const json_t *own = json_object_get(candidate, "knobs");
        if (!json_equal(own, knobs) && !json_equal(knobs, winning)) {
            knobs = own;
            g_ptr_array_set_size(scan, 0);
        }
        if (json_equal(own, knobs))
            g_ptr_array_add(scan, candidate);
    }
    g_ptr_array_sort(scan, fewest_walkers_first);
    return scan;
}

static bool plot_walkers(const mb_batch *batch, mb_error *error)
{
    g_autoptr(mb_chart) chart = mb_time_chart(batch->unit, "walkers");
    for (size_t i = 0; i < batch->jobs->len; i++) {
        g_autoptr(GPtrArray) scan = walker_scan(batch->jobs->pdata[i]);
        mb_batch_series(batch, i, chart);
        for (size_t j = 0; j < scan->len; j++)
            mb_chart_point(chart, (double)mb_int(scan->pdata[j], "walkers"),
                           mb_candidate_time(scan->pdata[j]), mb_text(scan->pdata[j], "variant"),
                           false);
    }
    return mb_batch_add(batch, chart, (mb_figure){.name = "walkers", .script = CURVES},
                        "One variant per curve, named in the figure's data, at several walker "
                        "counts. The device is saturated where a curve levels off. Bars are 95% "
                        "confidence intervals.",
                        error);
}

static void add_progress(mb_chart *chart, const mb_job *job)
{
    const json_t *best = NULL;
    int tried = 0;
    int drawn = 0;
    for (size_t i = 0; i < job->candidates->len; i++) {
        const json_t *candidate = job->candidates->pdata[i];
        if (mb_is(candidate, "phase", "final") || mb_candidate_scans(candidate) ||
            mb_is(candidate, "status", "declined"))
            continue;
        tried++;
        if (!mb_candidate_ok(candidate) || mb_int(candidate, "walkers") != job->walkers ||
            (best && mb_real(candidate, "ns") >= mb_real(best, "ns")))
            continue;
        best = candidate;
        drawn = tried;
        mb_chart_point(chart, tried, mb_candidate_time(best), mb_text(best, "variant"), false);
    }
    if (drawn < tried) /* without bounds, it only carries the line on */
        mb_chart_point(chart, tried, (mb_estimate){mb_candidate_time(best).value, NAN, NAN},
                       "end of the search", false);
}

static bool plot_search(const mb_batch *batch, mb_error *error)
{
    g_autoptr(mb_chart) chart = mb_time_chart(batch->unit, "candidates");
    for (size_t i = 0; i < batch->jobs->len; i++) {
        mb_batch_series(batch, i, chart);
        add_progress(chart, batch->jobs->pdata[i]);
    }
    return mb_batch_add(batch, chart,
                        (mb_figure){.name = "search", .script = "plot/axes.gp plot/search.gp"},
                        "The best time so far, as the search went on. A curve that still falls at "
                        "its end calls for a larger budget. Bars are 95% confidence intervals.",
                        error);
}

static int by_workload(const void *left, const void *right)
{
    return strcmp((*(mb_job *const *)left)->workload, (*(mb_job *const *)right)->workload);
}

static int by_workload_and_size(const void *left, const void *right)
{
    int64_t a = (*(mb_job *const *)left)->L;
    int64_t b = (*(mb_job *const *)right)->L;
    int order = by_workload(left, right);
    return order ? order : (a > b) - (a < b);
}

static size_t end_of_size(const GPtrArray *jobs, size_t start)
{
    size_t end = start;
    while (end < jobs->len && by_workload_and_size(&jobs->pdata[start], &jobs->pdata[end]) == 0)
        end++;
    return end;
}

/* A batch takes whole sizes while they fit, so that devices are seen side by side. Workloads
 * stay apart, as each has its own knobs. */
static size_t end_of_batch(const GPtrArray *jobs, size_t start)
{
    size_t end = MIN(end_of_size(jobs, start), start + LARGEST_BATCH);
    while (end < jobs->len && by_workload(&jobs->pdata[start], &jobs->pdata[end]) == 0 &&
           end_of_size(jobs, end) - start <= COMFORTABLE_BATCH)
        end = end_of_size(jobs, end);
    return end;
}

static bool plot_batches(mb_plots *plots, mb_error *error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t i = 0; i < plots->results->jobs->len; i++)
        g_ptr_array_add(jobs, plots->results->jobs->pdata[i]);
    g_ptr_array_sort(jobs, by_workload_and_size);
    size_t next = 0;
    for (int number = 1; number <= MOST_BATCHES && next < jobs->len; number++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        for (size_t end = end_of_batch(jobs, next); next < end; next++)
            g_ptr_array_add(members, jobs->pdata[next]);
        mb_batch batch = {plots, members, ((const mb_job *)members->pdata[0])->unit, number, 1};
        if (!plot_walkers(&batch, error) || !mb_plot_pairs(&batch, error) ||
            !mb_plot_sweep(&batch, error) || !mb_plot_knobs(&batch, error) ||
            !plot_search(&batch, error))
            return false;
    }
    plots->unshown = jobs->len - next;
    return true;
}

static void free_plot(void *pointer)
{
    mb_plot *plot = pointer;
    g_free(plot->name);
    g_free(plot->caption);
    g_free(plot);
}

mb_plots *mb_plots_draw(const mb_results *results, const char *folder, int columns, mb_error *error)
{
    g_autoptr(mb_plots) plots = g_new(mb_plots, 1);
    *plots = (mb_plots){results, mb_figures_new(folder, columns),
                        g_ptr_array_new_with_free_func(free_plot),
                        mb_table_new("device", "L", "varied", "held fixed", NULL), 0};
    g_autoptr(GPtrArray) goals = mb_goals(results);
    for (guint i = 0; i < goals->len; i++)
        if (!plot_ranking(plots, goals->pdata[i], (int)i + 1, error))
            return NULL;
    if (!plot_scaling(plots, error) || !plot_floor(plots, error) || !plot_batches(plots, error))
        return NULL;
    (void)mb_figures_draw(plots->figures); /* it gives its own notices */
    return g_steal_pointer(&plots);
}

void mb_plots_free(mb_plots *plots)
{
    if (!plots)
        return;
    mb_figures_free(plots->figures);
    g_ptr_array_unref(plots->made);
    mb_table_free(plots->held);
    g_free(plots);
}
