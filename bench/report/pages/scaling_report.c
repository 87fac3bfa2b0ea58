#include "bench/report/pages/scaling_report.h"
#include "bench/folders/folder.h"
#include "bench/folders/report_folder.h"
#include "bench/report/figures/chart.h"
#include "bench/report/pages/page.h"
#include "engine/base/clock.h"
#include "engine/base/version.h"
#include "engine/device/topology.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { FORMAT = 1, DIGITS = 3 };

#define WALL_CLOCK "Times are by the wall clock, and include the host's work."
#define EFFICIENCY                                                                                \
  "The rate per device by the wall clock, over that of one device alone. Strong scaling divides " \
  "the config's walkers, and weak scaling gives each device that many. Bars are 95% confidence "  \
  "intervals."
#define MIXED "The devices differ, and efficiency counts each as if it were the first."
#define BRIEF                                                                                     \
  "One device took under a second, so the figures are those of starting a run. Raise --seconds, " \
  "or lengthen the simulation."

static bool is_brief(const mb_scaling *scaling)
{
    return scaling->points[0].wall_s < (double)scaling->rounds;
}

static const char *kind_of(const mb_scaling_point *point)
{
    return point->devices == 1 ? "both" : point->weak ? "weak" : "strong";
}

static mb_estimate efficiency(const mb_scaling *scaling, const mb_scaling_point *point)
{
    double ideal[MB_MOST_ROUNDS];
    for (size_t i = 0; i < scaling->rounds; i++)
        ideal[i] = scaling->points[0].ns[i] / (double)point->devices;
    return mb_paired_ratio(ideal, point->ns, scaling->rounds);
}

static mb_table *table_of(const mb_scaling *scaling)
{
    mb_table *table = mb_table_new("scaling", "devices", "walkers", "steps", NULL);
    mb_table_column(table, "ns_per_%s", scaling->config->workload->unit);
    for (const char *const *name = (const char *[]){"efficiency", "ci_low", "ci_high", "kernel",
                                                    "reduction", "host", NULL};
         *name; name++)
        mb_table_column(table, "%s", *name);
    for (size_t i = 0; i < scaling->count; i++) {
        const mb_scaling_point *point = &scaling->points[i];
        const mb_estimate ratio = efficiency(scaling, point);
        const double host_s = fmax(point->wall_s - point->kernel_s - point->reduction_s, 0);
        mb_table_text(table, kind_of(point));
        mb_table_integer(table, (int64_t)point->devices);
        mb_table_integer(table, point->walkers);
        mb_table_integer(table, (int64_t)point->steps);
        mb_table_real(table, mb_median(point->ns, scaling->rounds).value, DIGITS);
        mb_table_real(table, ratio.value, DIGITS);
        mb_table_real(table, ratio.low, DIGITS);
        mb_table_real(table, ratio.high, DIGITS);
        mb_table_real(table, point->kernel_s / point->wall_s, DIGITS);
        mb_table_real(table, point->reduction_s / point->wall_s, DIGITS);
        mb_table_real(table, host_s / point->wall_s, DIGITS);
    }
    return table;
}

static json_t *point_json(const mb_scaling *scaling, const mb_scaling_point *point)
{
    json_t *samples = mb_json_reals(point->ns, scaling->rounds);
    return json_pack("{ss sI sI so sf sf sf sO}", "scaling", kind_of(point), "walkers",
                     (json_int_t)point->walkers, "steps", (json_int_t)point->steps, "ns", samples,
                     "kernel_s", point->kernel_s, "reduction_s", point->reduction_s, "wall_s",
                     point->wall_s, "devices", point->rank_devices);
}

static bool write_record(const mb_scaling *scaling, const char *date, mb_output *output,
                         mb_error *error)
{
    json_t *points = json_array();
    for (size_t i = 0; i < scaling->count; i++)
        json_array_append_new(points, point_json(scaling, &scaling->points[i]));
    json_auto_t *record =
        json_pack("{si ss ss so so sO so}", "format", FORMAT, "version", MB_VERSION, "date", date,
                  "host", mb_host_json(), "config_text", mb_json_string(scaling->config->text),
                  "config", scaling->config->values, "points", points);
    g_autofree char *line = mb_json_text(record);
    g_autoptr(GString) text = g_string_new(line);
    return mb_output_write(output, MB_SCALING_FILE, text, error);
}

/* Sentences about the devices of the largest run. Release with g_free. */
static char *devices_text(const mb_scaling *scaling)
{
    const json_t *rank_devices = scaling->points[scaling->count - 1].rank_devices;
    int64_t units = 0;
    for (size_t i = 0; i < json_array_size(rank_devices); i++)
        units += mb_int(json_array_get(rank_devices, i), "units");
    return g_strdup_printf(
        "Up to %zu devices ran, with %" PRId64 " cores or compute units in all. %s %s.",
        json_array_size(rank_devices), units, scaling->mixed ? "The first was" : "Each was like",
        mb_text(json_array_get(rank_devices, 0), "label"));
}

static bool add_efficiency(const mb_scaling *scaling, mb_figures *figures, mb_error *error)
{
    g_autoptr(mb_chart) chart =
        mb_chart_new(MB_CURVES, "devices", "devices", "efficiency", "efficiency, wall clock");
    g_autofree char *devices = devices_text(scaling);
    g_autofree char *note = g_strdup_printf(
        "Held: %s with %" PRId64 " walkers, in all (strong) or on each device (weak).\n%s",
        scaling->config->workload->name, scaling->points[0].walkers, devices);
    mb_chart_mark_one(chart);
    mb_chart_panel(chart, "", note);
    for (int weak = 0; weak <= 1; weak++) {
        mb_chart_series(chart, weak ? "weak" : "strong", MB_MAIN_SERIES, 1 + weak);
        for (size_t i = 0; i < scaling->count; i++) {
            const mb_scaling_point *point = &scaling->points[i];
            if (i == 0 || point->weak == weak)
                mb_chart_point(chart, (mb_point){.x = (double)point->devices,
                                                 .y = efficiency(scaling, point)});
        }
    }
    return mb_chart_empty(chart) || mb_chart_add(chart, figures, "efficiency", EFFICIENCY, error);
}

static bool write_page(const mb_scaling *scaling, const mb_table *table, const mb_figures *figures,
                       mb_output *output, mb_error *error)
{
    const mb_config *config = scaling->config;
    g_autofree char *title =
        g_strdup_printf("%s: scaling of %s", config->name, config->workload->name);
    g_autoptr(mb_page) page = mb_page_new(title);
    mb_page_section(page, "Scaling");
    if (scaling->mixed)
        mb_page_warning(page, MIXED);
    if (is_brief(scaling))
        mb_page_warning(page, BRIEF);
    g_autofree char *devices = devices_text(scaling);
    mb_page_paragraph(page, "%s " WALL_CLOCK, devices);
    mb_page_table(page, table,
                  "Time and efficiency against the number of devices, with the efficiency's 95% "
                  "confidence interval and the shares of the time.");
    mb_page_figure(page, figures, "efficiency", EFFICIENCY);
    mb_page_figure(page, figures, "time_split",
                   "Where the time goes: kernels on the slowest device; launches, transfers, "
                   "messages and sums; and the method's own work on rank 0.");
    mb_page_section(page, "Config");
    g_autofree char *problem = mb_assignments(json_array_get(config->problems, 0), NULL);
    mb_page_paragraph(page, "The problem had %s. This is its config, before any --set:", problem);
    mb_page_code(page, config->text);
    return mb_page_write(page, output, error);
}

bool mb_scaling_report(const mb_scaling *scaling, const char *folder, mb_error *error)
{
    g_autoptr(mb_table) table = table_of(scaling);
    mb_table_print(table, MB_TERMINAL);
    (void)fflush(stdout);
    fputs(WALL_CLOCK "\n", stderr);
    if (scaling->mixed)
        fputs("warning: " MIXED "\n", stderr);
    if (is_brief(scaling))
        fputs("warning: " BRIEF "\n", stderr);
    g_autofree char *date = mb_date();
    g_autoptr(mb_output) output =
        mb_output_open(folder, NULL, MB_REPORT_KIND, date, mb_standard_error, error);
    if (!output)
        return false;
    g_autoptr(mb_figures) figures = mb_figures_new(output, 0);
    json_auto_t *variables = json_pack("{sI}", "rows", (json_int_t)scaling->count);
    const mb_figure split = {"time_split", "plot/time_split.gp", table,
                             variables,    .key_entries = 3,     .key_length = 9};
    if (!write_record(scaling, date, output, error) ||
        !mb_table_publish(table, output, "scaling", error) ||
        !add_efficiency(scaling, figures, error) || !mb_figures_add(figures, &split, error))
        return false;
    return mb_figures_draw(figures, error) && write_page(scaling, table, figures, output, error);
}
