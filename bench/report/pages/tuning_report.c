#include "bench/report/pages/tuning_report.h"

#include "bench/folders/folder.h"
#include "bench/folders/report_folder.h"
#include "bench/report/data/cuda_runs.h"
#include "bench/report/data/experiment.h"
#include "bench/report/data/merged_runs.h"
#include "bench/report/figures/plots.h"
#include "bench/report/pages/cuda_section.h"
#include "bench/report/pages/methodology.h"
#include "bench/report/pages/page.h"
#include "bench/report/pages/ratio_section.h"
#include "bench/report/pages/suite_section.h"
#include "bench/report/pages/verdict.h"
#include "bench/report/tables/tables.h"
#include "bench/report/tables/time_to_solution.h"
#include "bench/text/escape.h"
#include "bench/text/prose.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A browser sorts this many rows at once. */
enum { RANKED_ROWS = 3000 };

typedef struct {
    const mb_results *results;
    const mb_suite *suite;
    mb_table *summary, *solutions, *settings, *phases, *floors, *failures, *ranking, *devices;
    GPtrArray *ratios, *by_device, *method_verdicts, *cautions; /* the last two hold sentences */
} contents;

static void clear_contents(contents *all)
{
    mb_table_free(all->summary);
    mb_table_free(all->solutions);
    mb_table_free(all->settings);
    mb_table_free(all->phases);
    mb_table_free(all->floors);
    mb_table_free(all->failures);
    mb_table_free(all->ranking);
    mb_table_free(all->devices);
    g_ptr_array_unref(all->ratios);
    g_ptr_array_unref(all->by_device);
    g_ptr_array_unref(all->method_verdicts);
    g_ptr_array_unref(all->cautions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contents, clear_contents)

static bool write_tables(const contents *all, mb_output *output, mb_error *error)
{
    const mb_results *results = all->results;
    g_autoptr(mb_table) summary = mb_summary_table(results, true);
    g_autoptr(mb_table) best = mb_best_table(results);
    g_autoptr(mb_table) measurements = mb_measurements_table(results->jobs, results->unit);
    g_autoptr(mb_table) floors = mb_measurements_table(results->floor_jobs, "unit");
    for (size_t i = 0; i < all->ratios->len; i++)
        if (!mb_ratio_table_publish(all->ratios->pdata[i], output, error))
            return false;
    return mb_table_write(best, MB_CSV, output, "best.csv", error) &&
           mb_table_write(measurements, MB_CSV, output, "measurements.csv", error) &&
           mb_table_write(floors, MB_CSV, output, "floor-measurements.csv", error) &&
           mb_table_publish(summary, output, "summary", error) &&
           mb_suite_publish(all->suite, output, error) &&
           (!mb_table_rows(all->solutions) ||
            mb_table_publish(all->solutions, output, "ranking", error)) &&
           (!mb_table_rows(all->settings) ||
            mb_table_publish(all->settings, output, "settings", error)) &&
           (!mb_table_rows(all->phases) ||
            mb_table_publish(all->phases, output, "phases", error)) &&
           mb_table_publish(all->floors, output, "floors", error) &&
           mb_table_publish(all->failures, output, "failures", error) &&
           mb_table_publish(all->ranking, output, "candidates", error) &&
           mb_table_publish(all->devices, output, "devices", error);
}

typedef struct {
    const contents *all;
    mb_output *output;
    mb_error error;
} table_task;

static void *write_tables_in_thread(void *pointer)
{
    table_task *task = pointer;
    return write_tables(task->all, task->output, &task->error) ? task : NULL;
}

G_GNUC_PRINTF(2, 3) static void add_line(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    mb_escape_line(out, line);
    g_string_append_c(out, '\n');
}

static void add_tie(GString *out, const json_t *winner, const json_t *tie)
{
    json_auto_t *changes = mb_changed_knobs(tie, winner);
    g_autofree char *text = mb_assignments(changes, NULL);
    add_line(out, "  ties with %s", text);
}

/* How to launch each winner. */
static GString *launches(const mb_results *results)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < results->jobs->len; i++) {
        const mb_recorded_job *job = results->jobs->pdata[i];
        if (!job->winner || job->origin->stats)
            continue;
        g_autofree char *title = mb_recorded_job_title(job);
        g_string_append(text, text->len ? "\n" : "");
        const json_t *shape = json_object_get(job->winner, "shape");
        g_autofree char *global =
            mb_launch_size(shape, "global", mb_int(job->winner, "global"), "×");
        g_autofree char *local = mb_launch_size(shape, "local", mb_int(job->winner, "local"), "×");
        add_line(text, "%s: global size %s, local size %s", title, global,
                 mb_int(job->winner, "local") ? local : "left to the driver");
        g_autofree char *knobs = mb_candidate_knobs(job->winner, NULL);
        add_line(text, "  %s", knobs);
        if (*mb_text(job->winner, "options"))
            add_line(text, "  %s", mb_text(job->winner, "options"));
        if (mb_int(job->verdict, "saturation") > 0)
            add_line(text, "  saturated from %" PRId64 " walker%s",
                     mb_int(job->verdict, "saturation"),
                     mb_int(job->verdict, "saturation") > 1 ? "s" : "");
        for (size_t j = 0; j < job->ties->len; j++)
            add_tie(text, job->winner, job->ties->pdata[j]);
    }
    return text;
}

static char *verdict_heading(const mb_device_jobs *device_jobs)
{
    g_autofree char *title = mb_device_jobs_title(device_jobs);
    const mb_recorded_job *job = device_jobs->first;
    return g_str_equal(job->method, job->workload)
               ? g_steal_pointer(&title) /* which names it */
               : g_strconcat(job->workload, " on ", title, NULL);
}

static void print_paragraphs(GString *text, const GPtrArray *paragraphs)
{
    for (size_t i = 0; i < paragraphs->len; i++) {
        mb_append_wrapped(text, paragraphs->pdata[i]);
        g_string_append_c(text, '\n');
    }
}

static void print_table(GString *text, const char *heading, const mb_table *table)
{
    if (!mb_table_rows(table))
        return;
    g_string_append_printf(text, "%s:\n\n", heading);
    mb_table_append_fitted(table, text);
    g_string_append_c(text, '\n');
}

/* The commands `retime` and `cuda` time given variants, and so have none to recommend. */
static bool was_searched(const mb_device_jobs *device_jobs)
{
    const mb_result_source *origin = device_jobs->first->origin;
    return !mb_is_retiming(origin) && !mb_is_cuda_run(origin);
}

static void print_winners(const contents *all)
{
    g_autoptr(GString) text = g_string_new("");
    print_paragraphs(text, all->method_verdicts);
    print_table(text, "Methods by time to solution", all->solutions);
    mb_suite_append(all->suite, text);
    bool tuned = false;
    for (size_t i = 0; i < all->by_device->len; i++) {
        const mb_device_jobs *device_jobs = all->by_device->pdata[i];
        if (mb_in_suite(device_jobs->first) || !was_searched(device_jobs))
            continue;
        g_autofree char *heading = verdict_heading(device_jobs);
        g_autoptr(GPtrArray) verdict = mb_verdict_paragraphs(device_jobs);
        g_ptr_array_insert(verdict, 0, g_strconcat(heading, ":", NULL));
        print_paragraphs(text, verdict);
        tuned = true;
    }
    if (tuned || !all->suite->problems->len)
        print_table(text,
                    tuned ? "The winners, with their speed-up over the baseline" : "The winners",
                    all->summary);
    print_table(text, "Speed against the problem's settings", all->settings);
    print_table(text, "The winners' time by phase", all->phases);
    mb_append_cuda_section(text, all->results);
    for (size_t i = 0; i < all->cautions->len; i++) {
        g_autofree char *warning = g_strconcat("Warning: ", all->cautions->pdata[i], NULL);
        mb_append_wrapped(text, warning);
    }
    g_string_append(text, all->cautions->len ? "\n" : "");
    g_string_append(
        text, "For launch sizes and build options, run `muca-bench best` on the result folder.\n");
    fputs(text->str, stdout);
}

static void add_recommendation(mb_page *page, const contents *all)
{
    mb_page_section(page, "Recommendation");
    for (size_t i = 0; i < all->by_device->len; i++) {
        if (!was_searched(all->by_device->pdata[i]))
            continue;
        g_autofree char *heading = verdict_heading(all->by_device->pdata[i]);
        g_autoptr(GPtrArray) verdict = mb_verdict_paragraphs(all->by_device->pdata[i]);
        mb_page_subheading(page, heading);
        for (size_t j = 0; j < verdict->len; j++)
            mb_page_paragraph(page, "%s", (const char *)verdict->pdata[j]);
    }
    mb_page_subheading(page, "The winners");
    mb_page_table(page, all->summary,
                  "The winning variant for each device and problem. The speed-up "
                  "is over the plain layout, the baseline. Ties are finalists that the "
                  "measurement cannot tell from the winner.");
    for (size_t i = 0; i < all->cautions->len; i++)
        mb_page_warning(page, "%s", (const char *)all->cautions->pdata[i]);
    if (mb_table_rows(all->settings)) {
        mb_page_subheading(page, "Speed against the problem's settings");
        mb_page_table(page, all->settings,
                      "Each winner's time against the settings that differ. The relative speed is "
                      "that over the first row of the same device and size.");
    }
    if (mb_table_rows(all->phases)) {
        mb_page_subheading(page, "Time by phase");
        mb_page_table(page, all->phases,
                      "Each winner's time in the phases of a step. The host waits after every "
                      "phase, so their sum need not be the winner's time.");
    }
}

/* `topics` ends with NULL, here and below. */
static bool has_figure(const mb_plots *plots, const char *const *topics)
{
    for (size_t i = 0; i < plots->made->len; i++)
        if (g_strv_contains(topics, ((const mb_plot *)plots->made->pdata[i])->topic))
            return true;
    return false;
}

/* A paper does not list the figures that it lacks. */
static void add_figures(mb_page *page, const mb_plots *plots, const char *const *topics)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new();
    for (; *topics; topics++) {
        size_t shown = 0;
        for (size_t i = 0; i < plots->made->len; i++) {
            const mb_plot *plot = plots->made->pdata[i];
            if (strcmp(plot->topic, *topics) != 0)
                continue;
            mb_page_figure(page, plots->figures, plot->name, plot->caption);
            shown++;
        }
        if (!shown)
            g_ptr_array_add(missing, (char *)*topics);
    }
    g_autoptr(GString) text = g_string_new("");
    mb_append_sentence(text, "Nothing was measured for these figures: ", missing);
    mb_page_html_only(page, true);
    if (missing->len)
        mb_page_paragraph(page, "%s", text->str);
    mb_page_html_only(page, false);
}

/* LaTeX gets the section only if it has a figure, or if `more` follows. */
static void add_figure_section(mb_page *page, const mb_plots *plots, const char *heading,
                               const char *const *topics, bool more)
{
    mb_page_html_only(page, !more && !has_figure(plots, topics));
    mb_page_section(page, heading);
    add_figures(page, plots, topics);
}

static void add_ranking(mb_page *page, const contents *all, const mb_plots *plots)
{
    if (!mb_table_rows(all->solutions))
        return;
    mb_page_section(page, "Methods by time to solution");
    for (size_t i = 0; i < all->method_verdicts->len; i++)
        mb_page_paragraph(page, "%s", (const char *)all->method_verdicts->pdata[i]);
    add_figures(page, plots, (const char *[]){"ranking", NULL});
    mb_page_table(page, all->solutions,
                  "Each method's time to solution. Methods share a rank where the measurement "
                  "cannot tell them apart. Where a time is missing, a warning says why.");
}

static void add_floors(mb_page *page, const contents *all, const mb_plots *plots)
{
    add_figure_section(page, plots, "Distance from the floor", (const char *[]){"floor", NULL},
                       mb_table_rows(all->floors));
    if (mb_table_rows(all->floors))
        mb_page_table(page, all->floors,
                      "The floors, which are the times of kernels that do only a part of the "
                      "work, and each winner's time over them. The slowest floor binds.");
}

static void add_any_scaling(mb_page *page, const mb_plots *plots)
{
    const char *const topics[] = {"scaling", NULL};
    if (has_figure(plots, topics))
        add_figure_section(page, plots, "Scaling", topics, false);
}

static void add_overview(mb_page *page, const contents *all, const mb_plots *plots)
{
    mb_page_section(page, "Knobs");
    mb_page_paragraph(page, "There are too many workloads to show each one's figures. For those of "
                            "one, run report with --set workload=NAME.");
    mb_add_ratio_section(page, all->ratios);
    add_any_scaling(page, plots);
    add_floors(page, all, plots);
}

static void add_experiments(mb_page *page, const contents *all, const mb_plots *plots)
{
    add_figure_section(page, plots, "Knobs", (const char *[]){"knobs", "pairs", "sweep", NULL},
                       plots->unshown);
    if (plots->unshown)
        mb_page_warning(page,
                        "The figures of walkers, knobs and search leave out %zu of the "
                        "problems. To see them, narrow the report with --device, -L or --set.",
                        plots->unshown);
    mb_add_ratio_section(page, all->ratios);
    add_figure_section(page, plots, "Scaling", (const char *[]){"scaling", "walkers", NULL}, false);
    add_floors(page, all, plots);
    add_figure_section(page, plots, "Search", (const char *[]){"search", NULL}, false);
}

static void add_details(mb_page *page, const contents *all)
{
    g_autoptr(GString) details = launches(all->results);
    if (details->len) {
        mb_page_section(page, "Launch sizes and build options");
        mb_page_code(page, details->str);
    }

    mb_page_section(page, "Failures");
    if (mb_table_rows(all->failures))
        mb_page_table(page, all->failures,
                      "The candidates that failed, by cause. A declined variant is one that the "
                      "device cannot run.");
    else
        mb_page_paragraph(page, "Every candidate was verified and timed.");

    mb_page_html_only(page, true);
    mb_page_section(page, "Candidates");
    g_autofree char *caption =
        g_strdup_printf("The fastest variants of each device and problem, up to %d in all; "
                        "measurements.csv has every trial. Only those of the final phase have an "
                        "interval: the others are rough screening times. Click a heading to sort.",
                        RANKED_ROWS);
    mb_page_table(page, all->ranking, caption);
    mb_page_html_only(page, false);
}

/* Release with g_free. */
static char *method_of(const mb_results *results, const mb_result_source *origin)
{
    g_autofree char *method =
        origin->stats ? g_strdup_printf("We took cudamuca's average time per spin flip from %s.",
                                        origin->path)
                      : mb_methodology_paragraph(results, origin);
    return g_strconcat(origin->label, *origin->label ? ": " : "", method, NULL);
}

static mb_page *begin_page(const GPtrArray *origins)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) filters = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < origins->len; i++) {
        const mb_result_source *origin = origins->pdata[i];
        mb_add_distinct_phrase(
            names,
            g_strdup(*origin->label ? origin->label : mb_text(origin->header, "config_name")));
        if (*origin->filter)
            mb_add_distinct_phrase(filters, g_strdup(origin->filter));
    }
    g_autoptr(GString) title = g_string_new("muca-bench");
    mb_append_list(title, ": ", names);
    mb_page *page = mb_page_new(title->str);
    g_autoptr(GString) narrowed = g_string_new("");
    mb_append_sentence(narrowed, "This report has only a part of the results, chosen by ", filters);
    if (narrowed->len)
        mb_page_paragraph(page, "%s", narrowed->str);
    return page;
}

static bool write_page(const contents *all, const mb_plots *plots, mb_output *output,
                       mb_error *error)
{
    const GPtrArray *origins = all->results->origins;
    g_autoptr(mb_page) page = begin_page(origins);
    if (!mb_add_cuda_section(page, all->results, output, error))
        return false;
    mb_add_suite_section(page, all->suite);
    const char *const suite[] = {"suite", NULL};
    if (has_figure(plots, suite))
        add_figures(page, plots, suite);
    add_ranking(page, all, plots);
    add_recommendation(page, all);
    if (all->by_device->len) {
        (plots->overview ? add_overview : add_experiments)(page, all, plots);
        add_details(page, all);
    } else {
        add_any_scaling(page, plots); /* nothing was tuned, but there may be a stats.dat */
    }
    mb_page_section(page, "Method");
    for (size_t i = 0; i < origins->len; i++) {
        g_autofree char *method = method_of(all->results, origins->pdata[i]);
        mb_page_paragraph(page, "%s", method);
    }
    mb_page_table(
        page, all->devices,
        "The devices, with their cores or compute units, and the hash of each kernel source.");
    return mb_page_write(page, output, error);
}

bool mb_report(const mb_results *results, const char *folder, int columns,
               const mb_score_options *scoring, mb_error *error)
{
    g_autoptr(mb_suite) suite = mb_suite_new(results, scoring, error);
    g_autoptr(mb_output) output =
        suite ? mb_results_output(folder, MB_REPORT_KIND, results, NULL, error) : NULL;
    if (!output)
        return false;
    g_auto(contents) all = {
        .results = results,
        .suite = suite,
        .summary = mb_summary_table(results, false),
        .solutions = mb_solutions_table(results),
        .settings = mb_settings_table(results),
        .phases = mb_phases_table(results),
        .floors = mb_floors_table(results),
        .failures = mb_failures_table(results),
        .ranking = mb_ranking_table(results, RANKED_ROWS),
        .devices = mb_devices_table(results),
        .ratios = mb_ratio_tables(results),
        .by_device = mb_jobs_by_device(results, SIZE_MAX),
        .method_verdicts = g_ptr_array_new_with_free_func(g_free),
        .cautions = mb_result_warnings(results),
    };
    mb_solutions_verdict(results, all.method_verdicts);
    print_winners(&all); /* first, so that a full disk cannot withhold them */
    if (!mb_report_folder_discard_report(output, error) ||
        (!mb_folder_run(folder) && !mb_merged_write(results, output, error)))
        return false;
    /* For a large journal, tables and figures each take seconds. Both only read the results. */
    table_task task = {&all, output, {0}};
    GThread *tables = g_thread_new("tables", write_tables_in_thread, &task);
    g_autoptr(mb_plots) plots = mb_plots_draw(results, suite, output, columns, error);
    if (!g_thread_join(tables))
        return mb_error_copy(error, &task.error);
    if (!plots || !mb_table_publish(plots->fixed, output, "held-fixed", error) ||
        !write_page(&all, plots, output, error))
        return false;
    mb_notice("tables and figures are in %s; open report.html there", folder);
    return true;
}

bool mb_report_run(const char *folder, mb_error *error)
{
    g_autoptr(mb_results) results = mb_results_read((const char *[]){folder, NULL}, error);
    return results && mb_report(results, folder, 0, NULL, error);
}
