#include "bench/report/figures/chart.h"

#include "bench/text/prose.h"

#include <math.h>

/* The characters that fit across a panel of one and of two columns, and before a row. */
enum { NARROW_NAME = 40, WIDE_NAME = 90, NARROW_HEADING = 50, ROW_NAME = 14 };
enum { NARROW_KEY_LENGTH = 200 }; /* of all its names together */

/* The entries of a key that explain markers follow mb_series_kind, as in plot/layout.gp. */
enum { SCREENING_ENTRY = MB_FLOOR_SERIES + 1, WINNER_ENTRY };

static const char *const kind_names[] = {
    [MB_MAIN_SERIES] = "", [MB_BASELINE_SERIES] = "baseline", [MB_FLOOR_SERIES] = "floor"};

typedef struct {
    char *heading, *note;
    int first_series, last_series; /* numbers, from 1; 0 while it has no points */
    bool screened, has_winner;
    double y_low, y_high;
} panel;

typedef struct {
    char *title;
    mb_series_kind kind;
    int style;
} series;

struct mb_chart {
    mb_chart_form form;
    mb_table *data;
    json_t *variables;
    GArray *panels, *series; /* the last of each may have no points yet */
    GArray *xs;              /* distinct, ascending */
    int listed;              /* the number of series with points */
    bool ringed, screened, has_bars;
};

static void clear_panel(void *pointer)
{
    g_free(((panel *)pointer)->heading);
    g_free(((panel *)pointer)->note);
}

static void clear_series(void *pointer)
{
    g_free(((series *)pointer)->title);
}

static void set(const mb_chart *chart, const char *name, json_t *value)
{
    json_object_set_new(chart->variables, name, value);
}

/* Returns the array's new length. */
static size_t append(const mb_chart *chart, const char *name, json_t *value)
{
    if (!json_object_get(chart->variables, name))
        set(chart, name, json_array());
    json_array_append_new(json_object_get(chart->variables, name), value);
    return json_array_size(json_object_get(chart->variables, name));
}

mb_chart *mb_chart_new(mb_chart_form form, const char *x_name, const char *x_label,
                       const char *y_name, const char *y_label)
{
    mb_chart *chart = g_new(mb_chart, 1);
    *chart = (mb_chart){
        .form = form,
        .data = mb_table_new("series", x_name, y_name, "ci_low", "ci_high", "screening", "winner",
                             "run_ns", "run_L", "run_walkers", "panel", "name", "knobs", NULL),
        .variables = json_object(),
        .panels = g_array_new(FALSE, FALSE, sizeof(panel)),
        .series = g_array_new(FALSE, FALSE, sizeof(series)),
        .xs = g_array_new(FALSE, FALSE, sizeof(double)),
    };
    g_array_set_clear_func(chart->panels, clear_panel);
    g_array_set_clear_func(chart->series, clear_series);
    set(chart, "x_label", mb_json_string(x_label));
    set(chart, "y_label", mb_json_string(y_label));
    if (form == MB_ROWS)
        mb_chart_name_rows(chart, "", "");
    return chart;
}

void mb_chart_free(mb_chart *chart)
{
    if (!chart)
        return;
    mb_table_free(chart->data);
    json_decref(chart->variables);
    g_array_unref(chart->panels);
    g_array_unref(chart->series);
    g_array_unref(chart->xs);
    g_free(chart);
}

void mb_chart_mark_one(mb_chart *chart)
{
    set(chart, "y_mark", json_real(1));
}

void mb_chart_ring_winners(mb_chart *chart)
{
    chart->ringed = true;
}

static json_t *shortened(const char *text, long limit)
{
    g_autofree char *cut = mb_shortened(text, limit);
    return json_string(cut);
}

void mb_chart_name_rows(mb_chart *chart, const char *groups_name, const char *rows_name)
{
    set(chart, "groups_name", shortened(groups_name, ROW_NAME));
    set(chart, "labels_name", shortened(rows_name, ROW_NAME));
}

void mb_chart_add_rows(mb_chart *chart, const char *group, const json_t *values)
{
    size_t rows = 0;
    for (size_t i = 0; i < json_array_size(values); i++) {
        g_autofree char *text = mb_json_text(json_array_get(values, i));
        rows = append(chart, "labels", shortened(text, ROW_NAME));
    }
    append(chart, "groups", shortened(group, ROW_NAME));
    append(chart, "group_ends", json_integer((json_int_t)rows));
}

static panel *last_panel(const mb_chart *chart)
{
    return &g_array_index(chart->panels, panel, chart->panels->len - 1);
}

static void drop_empty_panel(mb_chart *chart)
{
    if (chart->panels->len && !last_panel(chart)->first_series)
        g_array_set_size(chart->panels, chart->panels->len - 1);
}

void mb_chart_panel(mb_chart *chart, const char *heading, const char *note)
{
    drop_empty_panel(chart);
    panel added = {g_utf8_make_valid(heading, -1), g_strdup(note), .y_low = INFINITY};
    g_array_append_val(chart->panels, added);
}

void mb_chart_series(mb_chart *chart, const char *title, mb_series_kind kind, int style)
{
    g_array_set_size(chart->series, (guint)chart->listed);
    series added = {g_utf8_make_valid(title, -1), kind, style};
    g_array_append_val(chart->series, added);
}

static void note_x(GArray *xs, double x)
{
    unsigned place = 0;
    while (place < xs->len && g_array_index(xs, double, place) < x)
        place++;
    if (place == xs->len || g_array_index(xs, double, place) > x)
        g_array_insert_val(xs, place, x);
}

void mb_chart_point(mb_chart *chart, mb_point point)
{
    const mb_estimate y = point.y;
    if (!(isnormal(y.value) && y.value > 0 && isfinite(point.x) && point.x > 0))
        return;
    const bool screened = point.candidate && mb_candidate_screened(point.candidate);
    const bool winner = point.candidate && point.candidate == point.job->winner;
    panel *own = last_panel(chart);
    own->last_series = chart->listed = (int)chart->series->len;
    own->first_series = own->first_series ? own->first_series : chart->listed;
    own->screened |= screened;
    own->has_winner |= winner;
    /* One wild interval must not flatten the rest: it runs off the plot instead. */
    own->y_low = fmin(own->y_low, fmax(fmin(y.low, y.value), y.value / 2));
    own->y_high = fmax(own->y_high, fmin(fmax(y.high, y.value), y.value * 2));
    chart->screened |= screened;
    chart->has_bars |= isfinite(y.low);
    note_x(chart->xs, point.x);

    g_autofree char *knobs = mb_candidate_knobs(point.candidate, NULL);
    mb_table_integer(chart->data, chart->listed);
    mb_table_real(chart->data, point.x, 10);
    mb_table_real(chart->data, y.value, 6);
    mb_table_real(chart->data, y.low, 6);
    mb_table_real(chart->data, y.high, 6);
    mb_table_integer(chart->data, screened);
    mb_table_integer(chart->data, winner);
    mb_table_real(chart->data, mb_candidate_time(point.candidate).value, 6);
    mb_table_json(chart->data, point.job ? json_object_get(point.job->problem, "L") : NULL);
    mb_table_json(chart->data, json_object_get(point.candidate, "walkers"));
    mb_table_text(chart->data, own->heading);
    const series *curve = &g_array_index(chart->series, series, chart->listed - 1);
    mb_table_textf(chart->data, "%s%s%s", kind_names[curve->kind], curve->kind ? " of " : "",
                   curve->title);
    mb_table_text(chart->data, knobs);
}

bool mb_chart_empty(const mb_chart *chart)
{
    return chart->listed == 0;
}

char *mb_chart_legend(const mb_chart *chart)
{
    return g_strconcat(
        chart->has_bars ? " Bars are 95% confidence intervals." : "",
        chart->screened ? " Open markers are screening times, which are rough and have no interval."
                        : "",
        NULL);
}

static bool is_crowded(const mb_chart *chart)
{
    long total = 0, longest = 0;
    for (int i = 0; i < chart->listed; i++) {
        const series *own = &g_array_index(chart->series, series, i);
        const long length = own->kind == MB_MAIN_SERIES ? g_utf8_strlen(own->title, -1) : 0;
        total += length;
        longest = MAX(longest, length);
    }
    return chart->form == MB_ROWS || chart->panels->len > 1 || longest > NARROW_NAME ||
           total > NARROW_KEY_LENGTH ||
           g_utf8_strlen(last_panel(chart)->heading, -1) > NARROW_HEADING;
}

/* It takes `name`. The style 0 is grey. */
static void add_entry(const mb_chart *chart, guint number, json_t *name, int kind, int style)
{
    append(chart, "key_names", name);
    append(chart, "key_panels", json_integer(number));
    append(chart, "key_kinds", json_integer(kind));
    append(chart, "key_styles", json_integer(style));
}

static void add_key(const mb_chart *chart, guint number, long limit)
{
    const panel *own = &g_array_index(chart->panels, panel, number - 1);
    int counts[G_N_ELEMENTS(kind_names)] = {0};
    for (int i = own->first_series; i <= own->last_series; i++) {
        const series *entry = &g_array_index(chart->series, series, i - 1);
        if (counts[entry->kind]++ == 0 && entry->kind != MB_MAIN_SERIES)
            add_entry(chart, number, json_string(kind_names[entry->kind]), entry->kind,
                      counts[MB_MAIN_SERIES] > 1 ? 0 : entry->style);
        else if (entry->kind == MB_MAIN_SERIES && *entry->title)
            add_entry(chart, number, shortened(entry->title, limit), entry->kind, entry->style);
    }
    if (chart->ringed && own->has_winner)
        add_entry(chart, number, json_string("winner"), WINNER_ENTRY, 0);
    if (own->screened)
        add_entry(chart, number, json_string("open: screening time"), SCREENING_ENTRY, 0);
}

static void set_panels(const mb_chart *chart, long name_limit)
{
    int most_series = 0;
    for (guint i = 0; i < chart->panels->len; i++) {
        const panel *own = &g_array_index(chart->panels, panel, i);
        append(chart, "headings", mb_json_string(own->heading));
        g_auto(GStrv) paragraphs = g_strsplit(own->note, "\n", -1);
        size_t notes = 0;
        for (char **paragraph = paragraphs; *paragraph; paragraph++)
            notes = append(chart, "notes", mb_json_string(*paragraph));
        append(chart, "last_notes", json_integer((json_int_t)notes));
        append(chart, "first_series", json_integer(own->first_series));
        append(chart, "last_series", json_integer(own->last_series));
        append(chart, "y_lows", json_real(own->y_low));
        append(chart, "y_highs", json_real(fmin(own->y_high, G_MAXDOUBLE)));
        most_series = MAX(most_series, own->last_series - own->first_series + 1);
        add_key(chart, i + 1, name_limit);
    }
    if (!json_object_get(chart->variables, "key_names")) /* gnuplot has no empty arrays */
        add_entry(chart, 0, json_string(""), MB_MAIN_SERIES, 0);
    set(chart, "most_series", json_integer(most_series));
}

bool mb_chart_add(mb_chart *chart, mb_figures *figures, const char *name, const char *caption,
                  mb_error *error)
{
    static const char *const scripts[] = {[MB_CURVES] = "plot/axes.gp plot/curves.gp",
                                          [MB_STAIRCASES] = "plot/axes.gp plot/search.gp",
                                          [MB_ROWS] = "plot/rows.gp"};
    drop_empty_panel(chart);
    const int columns = mb_figures_columns(figures, 1 + is_crowded(chart));
    set(chart, "caption", mb_json_string(caption));
    set(chart, "ringed", json_boolean(chart->ringed));
    set_panels(chart, columns == 2 && chart->panels->len == 1 ? WIDE_NAME : NARROW_NAME);
    for (int i = 0; i < chart->listed; i++) {
        append(chart, "kinds", json_integer(g_array_index(chart->series, series, i).kind));
        append(chart, "styles", json_integer(g_array_index(chart->series, series, i).style));
    }
    for (guint i = 0; chart->form != MB_ROWS && i < chart->xs->len; i++)
        append(chart, "xs", json_real(g_array_index(chart->xs, double, i)));
    const mb_figure figure = {
        name,          scripts[chart->form], chart->data, chart->variables, .columns = columns,
        .panels = true};
    return mb_figures_add(figures, &figure, error);
}
