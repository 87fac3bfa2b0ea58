#include "bench/report/chart.h"

#include <math.h>

/* The characters of a name that fit across one and two columns, beside its sample in the key. */
enum { NARROW_NAME = 40, WIDE_NAME = 90, KEY_SAMPLE = 8, NARROW_KEY_ENTRIES = 6 };

struct mb_chart {
    mb_table *data;
    json_t *variables, *titles, *kinds, *styles;
    char *title; /* of the series begun */
    mb_series_kind kind;
    bool listed; /* it has a point */
    int style, odd_points;
    GArray *xs; /* distinct */
    double y_low, y_high;
};

mb_chart *mb_chart_new(const char *x_name, const char *y_name)
{
    mb_chart *chart = g_new(mb_chart, 1);
    *chart = (mb_chart){
        .data = mb_table_new("series", x_name, y_name, "ci_low", "ci_high", "ringed", "name",
                             "remark", NULL),
        .variables = json_object(),
        .titles = json_array(),
        .kinds = json_array(),
        .styles = json_array(),
        .xs = g_array_new(FALSE, FALSE, sizeof(double)),
        .y_low = INFINITY,
    };
    return chart;
}

void mb_chart_free(mb_chart *chart)
{
    if (!chart)
        return;
    mb_table_free(chart->data);
    json_decref(chart->variables);
    json_decref(chart->titles);
    json_decref(chart->kinds);
    json_decref(chart->styles);
    g_free(chart->title);
    g_array_unref(chart->xs);
    g_free(chart);
}

void mb_chart_set(mb_chart *chart, const char *name, json_t *value)
{
    json_object_set_new(chart->variables, name, value);
}

void mb_chart_series(mb_chart *chart, const char *title, mb_series_kind kind, int style)
{
    g_free(chart->title);
    chart->title = g_strdup(title);
    chart->kind = kind;
    chart->listed = false;
    chart->style = style;
}

static void note_x(GArray *xs, double x)
{
    unsigned place = 0;
    while (place < xs->len && g_array_index(xs, double, place) < x)
        place++;
    if (place == xs->len || g_array_index(xs, double, place) > x)
        g_array_insert_val(xs, place, x);
}

void mb_chart_point(mb_chart *chart, double x, mb_estimate y, const char *remark, bool odd)
{
    if (!(isfinite(y.value) && y.value > 0 && isfinite(x) && x > 0))
        return;
    if (!chart->listed) {
        json_array_append_new(chart->titles, mb_json_string(chart->title));
        json_array_append_new(chart->kinds, json_integer(chart->kind));
        json_array_append_new(chart->styles, json_integer(chart->style));
        chart->listed = true;
    }
    mb_table_integer(chart->data, (int64_t)json_array_size(chart->titles));
    mb_table_real(chart->data, x, 10);
    mb_table_real(chart->data, y.value, 6);
    mb_table_real(chart->data, y.low, 6);
    mb_table_real(chart->data, y.high, 6);
    mb_table_integer(chart->data, odd);
    mb_table_text(chart->data, chart->title);
    mb_table_text(chart->data, remark);
    chart->odd_points += odd;
    note_x(chart->xs, x);
    /* One wild interval must not flatten the rest: it runs off the plot instead. */
    chart->y_low = fmin(chart->y_low, fmax(fmin(y.low, y.value), y.value / 2));
    chart->y_high = fmax(chart->y_high, fmin(fmax(y.high, y.value), y.value * 2));
}

bool mb_chart_empty(const mb_chart *chart)
{
    return chart->xs->len == 0;
}

/* Cut in the middle, since names tend to differ at their ends. */
static json_t *shortened(const char *name, long limit)
{
    long length = g_utf8_strlen(name, -1);
    if (length <= limit)
        return mb_json_string(name);
    g_autofree char *head = g_utf8_substring(name, 0, limit / 2);
    g_autofree char *text = g_strconcat(
        head, "…", g_utf8_offset_to_pointer(name, length - (limit - limit / 2 - 1)), NULL);
    return mb_json_string(text);
}

static void size_key(const mb_chart *chart, mb_figure *figure)
{
    unsigned asides = 0;
    for (size_t i = 0; i < json_array_size(chart->titles); i++) {
        json_int_t kind = json_integer_value(json_array_get(chart->kinds, i));
        int length = (int)g_utf8_strlen(json_string_value(json_array_get(chart->titles, i)), -1);
        figure->key_entries += kind == MB_MAIN_SERIES || !(asides & 1U << kind);
        asides |= 1U << kind;
        figure->key_length = MAX(figure->key_length, kind == MB_MAIN_SERIES ? length : 8);
    }
    if (chart->odd_points) {
        figure->key_entries++;
        figure->key_length = MAX(figure->key_length, 18);
    }
}

bool mb_chart_add(mb_chart *chart, mb_figures *figures, mb_figure figure, const char *heading,
                  mb_error *error)
{
    size_key(chart, &figure);
    g_autofree char *valid_heading = g_utf8_make_valid(heading, -1);
    bool crowded = g_utf8_strlen(valid_heading, -1) > NARROW_NAME + KEY_SAMPLE ||
                   figure.key_length > NARROW_NAME ||
                   (figure.key_entries > NARROW_KEY_ENTRIES && figure.key_length > 12);
    figure.columns = mb_figures_columns(figures, figure.columns ? figure.columns : 1 + crowded);
    int limit = figure.columns == 1 ? NARROW_NAME : WIDE_NAME;
    figure.key_length = MIN(figure.key_length, limit);

    json_t *titles = json_array();
    for (size_t i = 0; i < json_array_size(chart->titles); i++)
        json_array_append_new(
            titles, shortened(json_string_value(json_array_get(chart->titles, i)), limit));
    json_t *xs = json_array();
    for (size_t i = 0; i < chart->xs->len; i++)
        json_array_append_new(xs, json_real(g_array_index(chart->xs, double, i)));
    mb_chart_set(chart, "heading", shortened(valid_heading, limit + KEY_SAMPLE));
    mb_chart_set(chart, "y_low", json_real(chart->y_low));
    mb_chart_set(chart, "y_high", json_real(chart->y_high));
    mb_chart_set(chart, "ringed", json_boolean(chart->odd_points));
    mb_chart_set(chart, "titles", titles);
    mb_chart_set(chart, "kinds", json_incref(chart->kinds));
    mb_chart_set(chart, "styles", json_incref(chart->styles));
    if (!json_object_get(chart->variables, "xs"))
        json_object_set(chart->variables, "xs", xs);
    json_decref(xs);
    figure.data = chart->data;
    figure.variables = chart->variables;
    return mb_figures_add(figures, &figure, error);
}
