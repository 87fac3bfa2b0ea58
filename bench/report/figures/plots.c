#include "bench/report/figures/plots.h"

#include "bench/report/data/comparable.h"
#include "bench/report/data/cudamuca_stats.h"
#include "bench/text/prose.h"
#include "engine/base/lists.h"

#include <string.h>

enum { MOST_SERIES = 6, MOST_PANELS = 4, MOST_BATCHES = 8 };

mb_chart *mb_time_chart(mb_chart_form form, const char *unit, const char *x_name,
                        const char *x_label)
{
    g_autofree char *name = g_strconcat("ns_per_", unit, NULL);
    g_autofree char *label = g_strdup_printf("time per %s (ns)", unit);
    return mb_chart_new(form, x_name, x_label, name, label);
}

char *mb_shared_settings(const GPtrArray *jobs)
{
    const mb_recorded_job *first = jobs->pdata[0];
    json_auto_t *shared = json_copy((json_t *)first->problem);
    for (size_t i = 1; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        const char *key = NULL;
        json_t *value = NULL;
        json_object_foreach ((json_t *)first->problem, key, value)
            if (!json_equal(value, json_object_get(job->problem, key)))
                json_object_del(shared, key);
    }
    g_autofree char *settings =
        mb_assignments(shared, (const char *[]){"L", "walkers", "seed", NULL});
    return g_strconcat(first->workload, *settings ? ", " : "", settings, NULL);
}

static void append_devices(GString *caption, const GPtrArray *jobs)
{
    g_autoptr(GPtrArray) devices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) summed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) by_host = g_ptr_array_new_with_free_func(g_free);
    bool stats = false;
    for (size_t i = 0; i < jobs->len; i++) {
        const mb_recorded_job *job = jobs->pdata[i];
        stats |= job->origin->stats;
        if (job->origin->stats)
            continue;
        g_autofree char *units = mb_recorded_job_units(job);
        mb_add_distinct_phrase(devices,
                               g_strconcat(units, *units ? " of " : "", job->device_name, NULL));
        if (mb_recorded_job_wall_clock(job) || job->format_1)
            mb_add_distinct_phrase(mb_recorded_job_wall_clock(job) ? by_host : summed,
                                   g_strdup(job->device_name));
    }
    mb_append_sentence(caption, " Run on ", devices);
    mb_append_sentence(
        caption, " Times are sums of kernel events, without the gaps between them, on ", summed);
    mb_append_sentence(caption, " Series marked \"wall clock\" were timed by the host, on ",
                       by_host);
    g_string_append(caption, stats ? " " MB_STATS_CAVEAT : "");
}

bool mb_plots_add(mb_plots *plots, mb_chart *chart, mb_plot_name name, const char *subject,
                  const GPtrArray *jobs, mb_error *error)
{
    if (mb_chart_empty(chart))
        return true;
    GString *stem = g_string_new(name.topic);
    if (name.number > 1)
        g_string_append_printf(stem, "-%d", name.number);
    if (name.part > 1)
        g_string_append_printf(stem, "-part%d", name.part);
    g_autofree char *legend = mb_chart_legend(chart);
    GString *caption = g_string_append(g_string_new(subject), legend);
    append_devices(caption, jobs);
    mb_plot *plot = g_new(mb_plot, 1);
    *plot = (mb_plot){name.topic, g_string_free(stem, FALSE), g_string_free(caption, FALSE)};
    g_ptr_array_add(plots->made, plot);
    return mb_chart_add(chart, plots->figures, plot->name, plot->caption, error);
}

void mb_chart_job_series(mb_chart *chart, const mb_device_jobs *device_jobs, size_t index)
{
    g_autofree char *label = mb_device_jobs_label(device_jobs, device_jobs->jobs->pdata[index]);
    mb_chart_series(chart, label, MB_MAIN_SERIES, (int)index + 1);
}

/* Workloads stay apart, as each has its own knobs, and so do units of work. */
static int by_workload(const void *left, const void *right)
{
    const mb_recorded_job *a = (*(mb_device_jobs *const *)left)->first;
    const mb_recorded_job *b = (*(mb_device_jobs *const *)right)->first;
    int order = strcmp(a->workload, b->workload);
    return order ? order : strcmp(a->unit, b->unit);
}

static bool plot_batches(mb_plots *plots, mb_error *error)
{
    g_autoptr(GPtrArray) by_device = mb_jobs_by_device(plots->results, MOST_SERIES);
    g_ptr_array_sort(by_device, by_workload);
    for (size_t i = 0; i < by_device->len; i++)
        plots->unshown += ((const mb_device_jobs *)by_device->pdata[i])->jobs->len;
    size_t next = 0;
    for (int number = 1; number <= MOST_BATCHES && next < by_device->len; number++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        g_autoptr(GPtrArray) jobs = g_ptr_array_new();
        do {
            mb_device_jobs *device_jobs = by_device->pdata[next++];
            g_ptr_array_add(members, device_jobs);
            mb_add_all(jobs, device_jobs->jobs);
        } while (
            next < by_device->len && members->len < MOST_PANELS &&
            by_workload(&members->pdata[0], &by_device->pdata[next]) == 0 &&
            mb_same_unit(jobs->pdata[0], ((const mb_device_jobs *)by_device->pdata[next])->first));
        const mb_plot_batch batch = {plots, members, jobs, jobs->pdata[0], number};
        if (!mb_plot_experiments(&batch, error) || !mb_plot_search(&batch, error))
            return false;
        plots->unshown -= jobs->len;
    }
    return true;
}

static guint count_workloads(const GPtrArray *jobs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < jobs->len; i++)
        if (!((const mb_recorded_job *)jobs->pdata[i])->origin->stats)
            g_hash_table_add(seen, (char *)((const mb_recorded_job *)jobs->pdata[i])->workload);
    return g_hash_table_size(seen);
}

static void free_plot(void *pointer)
{
    mb_plot *plot = pointer;
    g_free(plot->name);
    g_free(plot->caption);
    g_free(plot);
}

mb_plots *mb_plots_draw(const mb_results *results, const mb_suite *suite, mb_output *output,
                        int columns, mb_error *error)
{
    g_autoptr(mb_plots) plots = g_new(mb_plots, 1);
    *plots = (mb_plots){results,
                        mb_figures_new(output, columns),
                        g_ptr_array_new_with_free_func(free_plot),
                        mb_table_new("device", "L", "varied", "held fixed", NULL),
                        0,
                        count_workloads(results->jobs) > MOST_BATCHES};
    if (!mb_plot_suite(plots, suite, error) || !mb_plot_sizes(plots, error) ||
        (!plots->overview && !plot_batches(plots, error)) ||
        !mb_figures_draw(plots->figures, error))
        return NULL;
    return g_steal_pointer(&plots);
}

void mb_plots_free(mb_plots *plots)
{
    if (!plots)
        return;
    mb_figures_free(plots->figures);
    g_ptr_array_unref(plots->made);
    mb_table_free(plots->fixed);
    g_free(plots);
}
