/* The figures of the winners against the lattice size: ranking, scaling and floor. */
#include "bench/report/figures/plots.h"

#include "bench/report/data/comparable.h"
#include "bench/report/tables/time_to_solution.h"
#include "engine/workload/measurements.h"
#include "kernels/muca-ising2d/workload.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { SERIES_WITH_BASELINES = 3 }; /* more leave no room for baselines and floors */

#define SIZE_LABEL "lattice size L"
#define FLOOR_LABEL "time of winner / floor"

typedef mb_point point_function(const mb_recorded_job *job);

static const mb_recorded_job *job_at(const GPtrArray *jobs, size_t i)
{
    return jobs->pdata[i];
}

static bool starts_series(const GPtrArray *jobs, size_t i)
{
    return i == 0 || strcmp(job_at(jobs, i - 1)->series, job_at(jobs, i)->series) != 0;
}

/* The number of series among the first `count` jobs. */
static int count_series(const GPtrArray *jobs, size_t count)
{
    int series = 0;
    for (size_t i = 0; i < count; i++)
        series += starts_series(jobs, i);
    return series;
}

static bool one_device(const GPtrArray *jobs)
{
    for (size_t i = 1; i < jobs->len; i++)
        if (strcmp(job_at(jobs, i)->device_name, job_at(jobs, 0)->device_name) != 0)
            return false;
    return true;
}

/* "2 cores, 256 to 1024 walkers", for the jobs that ran on this job's device. */
static void append_resources(GString *note, const GPtrArray *jobs, const mb_recorded_job *job)
{
    int64_t fewest = INT64_MAX, most = 0;
    for (size_t i = 0; i < jobs->len; i++) {
        const int64_t walkers = mb_int(job_at(jobs, i)->winner, "walkers");
        if (walkers > 0 && strcmp(job_at(jobs, i)->device_name, job->device_name) == 0) {
            fewest = MIN(fewest, walkers);
            most = MAX(most, walkers);
        }
    }
    g_autofree char *units = mb_recorded_job_units(job);
    g_string_append_printf(note, "%s%s", units, *units && most ? ", " : "");
    if (fewest < most)
        g_string_append_printf(note, "%" PRId64 " to ", fewest);
    if (most)
        g_string_append_printf(note, "%" PRId64 " walker%s", most, most > 1 ? "s" : "");
}

static GPtrArray *jobs_like(const GPtrArray *all, const mb_recorded_job *model,
                            bool (*alike)(const mb_recorded_job *, const mb_recorded_job *))
{
    GPtrArray *jobs = g_ptr_array_new();
    for (size_t i = 0; i < all->len; i++)
        if (alike(all->pdata[i], model))
            g_ptr_array_add(jobs, all->pdata[i]);
    return jobs;
}

static bool same_method(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return strcmp(a->workload, b->workload) == 0 && strcmp(a->method, b->method) == 0;
}

static void append_settings(GString *note, const GPtrArray *jobs)
{
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = job_at(jobs, i);
        g_autoptr(GPtrArray) alike = jobs_like(jobs, job, same_method);
        if (alike->pdata[0] != job)
            continue;
        g_autofree char *settings = mb_shared_settings(alike);
        g_string_append_printf(note, "Held%s%s: %s.\n", *job->method ? " for " : "", job->method,
                               settings);
    }
}

static void begin_panel(mb_chart *chart, const GPtrArray *jobs)
{
    g_autoptr(GString) note = g_string_new("");
    append_settings(note, jobs);
    g_string_append(note, "Each L has its own winner.");
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = job_at(jobs, i);
        if (!job->winner || !g_hash_table_add(seen, job->device_name))
            continue;
        g_string_append_printf(note, "\n%s%s", one_device(jobs) ? "Run with" : job->device_name,
                               one_device(jobs) ? " " : ": ");
        append_resources(note, jobs, job);
        const bool summed = job->format_1 && !mb_recorded_job_wall_clock(job);
        g_string_append(note, job->origin->stats ? "; a whole iteration, by the wall clock."
                              : summed           ? "; sums of kernel events."
                                                 : ".");
    }
    const mb_recorded_job *first = job_at(jobs, 0);
    mb_chart_panel(chart,
                   count_series(jobs, jobs->len) == 1 ? first->series
                   : one_device(jobs)                 ? first->device_name
                                                      : "",
                   note->str);
}

/* What the series share heads the panel, and the rest goes in the key. */
static void add_curves(mb_chart *chart, const mb_results *results, const GPtrArray *jobs,
                       mb_series_kind kind, point_function *point_of)
{
    /* The data names a baseline or a floor after what it is of. */
    const bool alone = count_series(jobs, jobs->len) == 1 && kind == MB_MAIN_SERIES &&
                       !job_at(jobs, 0)->origin->stats;
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = job_at(jobs, i);
        guint place = 0;
        if (starts_series(jobs, i) && g_ptr_array_find(results->jobs, job, &place))
            mb_chart_series(chart,
                            alone ? "winner"
                            : one_device(jobs) && *mb_recorded_job_method(job)
                                ? mb_recorded_job_method(job)
                                : job->series,
                            kind, count_series(results->jobs, place + 1));
        mb_chart_point(chart, point_of(job));
    }
}

static mb_point winner_time(const mb_recorded_job *job)
{
    return (mb_point){(double)job->L, mb_candidate_time(job->winner), job, job->winner};
}

static mb_point baseline_time(const mb_recorded_job *job)
{
    return (mb_point){(double)job->L, mb_candidate_time(job->baseline), job, job->baseline};
}

static mb_point floor_time(const mb_recorded_job *job)
{
    if (!job->floors->len)
        return (mb_point){0};
    return (mb_point){(double)job->L, g_array_index(job->floors, mb_measured_floor, 0).ns, job,
                      NULL};
}

static mb_point over_floor(const mb_recorded_job *job)
{
    return (mb_point){(double)job->L, mb_recorded_job_over_floor(job), job, job->winner};
}

static mb_point solution_time(const mb_recorded_job *job)
{
    return (mb_point){(double)job->L, mb_recorded_job_solution(job), job, job->winner};
}

static bool plot_scaling(mb_plots *plots, const GPtrArray *jobs, int number, mb_error *error)
{
    g_autoptr(mb_chart) chart = mb_time_chart(MB_CURVES, job_at(jobs, 0)->unit, "L", SIZE_LABEL);
    begin_panel(chart, jobs);
    add_curves(chart, plots->results, jobs, MB_MAIN_SERIES, winner_time);
    if (count_series(jobs, jobs->len) <= SERIES_WITH_BASELINES) {
        add_curves(chart, plots->results, jobs, MB_BASELINE_SERIES, baseline_time);
        add_curves(chart, plots->results, jobs, MB_FLOOR_SERIES, floor_time);
    }
    return mb_plots_add(plots, chart, (mb_plot_name){"scaling", number, 1},
                        "The winner's time at each lattice size.", jobs, error);
}

static mb_chart *floor_curves(const mb_results *results, const GPtrArray *jobs)
{
    mb_chart *chart = mb_chart_new(MB_CURVES, "L", SIZE_LABEL, "over_floor", FLOOR_LABEL);
    mb_chart_mark_one(chart);
    begin_panel(chart, jobs);
    add_curves(chart, results, jobs, MB_MAIN_SERIES, over_floor);
    return chart;
}

static bool same_device(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return strcmp(a->device_name, b->device_name) == 0;
}

/* The place of the job's problem among `rows`, from 1. A new one is added to them and the chart. */
static guint row_of(mb_chart *chart, GPtrArray *rows, const mb_recorded_job *job)
{
    guint row = 0;
    while (row < rows->len && (job_at(rows, row)->L != job->L ||
                               strcmp(job_at(rows, row)->settings, job->settings) != 0))
        row++;
    if (row == rows->len) {
        g_autofree char *size = job->L ? g_strdup_printf("L=%" PRId64, job->L) : g_strdup("");
        json_auto_t *values = json_pack("[s]", size);
        mb_chart_add_rows(chart, *job->method ? job->method : job->workload, values);
        g_ptr_array_add(rows, (void *)job);
    }
    return row + 1;
}

/* Many workloads have sizes that cannot be compared, so each problem gets a row. */
static mb_chart *floor_rows(const GPtrArray *jobs)
{
    mb_chart *chart = mb_chart_new(MB_ROWS, "row", "", "over_floor", FLOOR_LABEL);
    mb_chart_panel(chart, "", "Each problem has its own winner. The axis is stretched near 1.");
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    int devices = 0;
    for (size_t i = 0; i < jobs->len; i++) {
        g_autoptr(GPtrArray) own = jobs_like(jobs, job_at(jobs, i), same_device);
        if (own->pdata[0] != jobs->pdata[i])
            continue;
        mb_chart_series(chart, job_at(own, 0)->device_name, MB_MAIN_SERIES, ++devices);
        for (size_t j = 0; j < own->len; j++) {
            mb_point point = over_floor(job_at(own, j));
            point.x = isfinite(point.y.value) ? row_of(chart, rows, job_at(own, j)) : 0;
            mb_chart_point(chart, point);
        }
    }
    return chart;
}

static bool plot_floor(mb_plots *plots, mb_error *error)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t i = 0; i < plots->results->jobs->len; i++)
        if (!job_at(plots->results->jobs, i)->origin->stats)
            g_ptr_array_add(jobs, plots->results->jobs->pdata[i]);
    if (!jobs->len)
        return true;
    g_autoptr(mb_chart) chart =
        plots->overview ? floor_rows(jobs) : floor_curves(plots->results, jobs);
    return mb_plots_add(plots, chart, (mb_plot_name){"floor", 1, 1},
                        "The winner's time over that of the floor that binds. Only a variant that "
                        "skips a part of the floor's work can go below 1.",
                        jobs, error);
}

static bool plot_ranking(mb_plots *plots, const mb_recorded_job *goal, int number, mb_error *error)
{
    g_autoptr(GPtrArray) jobs = jobs_like(plots->results->jobs, goal, mb_same_goal);
    bool whole = false;
    for (size_t i = 0; i < jobs->len; i++)
        whole |= mb_recorded_job_solution_is_wall_clock(job_at(jobs, i));
    g_autofree char *name = mb_recorded_job_goal(goal);
    const bool repeats =
        mb_is(json_object_get(goal->record, "method"), "goal", MB_INDEPENDENT_SAMPLE);
    g_autofree char *label = g_strconcat(repeats ? "seconds per " : "seconds to ", name,
                                         whole ? ", wall clock" : "", NULL);
    g_autoptr(mb_chart) chart = mb_chart_new(MB_CURVES, "L", SIZE_LABEL, "seconds", label);
    begin_panel(chart, jobs);
    add_curves(chart, plots->results, jobs, MB_MAIN_SERIES, solution_time);
    return mb_plots_add(plots, chart, (mb_plot_name){"ranking", number, 1},
                        "Each method's time to solution, with its fastest verified variant.", jobs,
                        error);
}

static const char *workload_of(const mb_recorded_job *job)
{
    return job->origin->stats ? mb_muca_ising2d.name : job->workload;
}

static bool same_work(const mb_recorded_job *a, const mb_recorded_job *b)
{
    return strcmp(workload_of(a), workload_of(b)) == 0 && mb_same_unit(a, b);
}

/* Methods without a goal are not rivals, and one's flip or update is not like another's. */
static bool has_unrelated_methods(const GPtrArray *jobs)
{
    for (size_t i = 0; i < jobs->len; i++)
        if (*job_at(jobs, i)->method &&
            !*mb_text(json_object_get(job_at(jobs, i)->record, "method"), "goal"))
            return true;
    return false;
}

/* Otherwise the tables say all that a figure would. */
static bool has_curve_or_stats(const GPtrArray *jobs)
{
    for (size_t i = 0; i < jobs->len; i++)
        if (!starts_series(jobs, i) || job_at(jobs, i)->origin->stats)
            return true;
    return false;
}

bool mb_plot_sizes(mb_plots *plots, mb_error *error)
{
    const mb_results *results = plots->results;
    g_autoptr(GPtrArray) goals = mb_goals(results);
    for (guint i = 0; i < goals->len; i++)
        if (!plot_ranking(plots, goals->pdata[i], (int)i + 1, error))
            return false;
    const bool apart = plots->overview || has_unrelated_methods(results->jobs);
    int number = 0;
    for (size_t i = 0; i < results->jobs->len; i++) {
        g_autoptr(GPtrArray) jobs =
            jobs_like(results->jobs, job_at(results->jobs, i), apart ? same_work : mb_same_unit);
        if (jobs->pdata[0] != results->jobs->pdata[i] ||
            (plots->overview && !has_curve_or_stats(jobs)))
            continue;
        if (!plot_scaling(plots, jobs, ++number, error))
            return false;
    }
    return plot_floor(plots, error);
}
