#include "bench/report/figures/xy_plot.h"

#include "bench/text/prose.h"

#include <math.h>

enum { DIGITS = 10, LONGEST_TITLE = 40, LONGEST_HEADING = 50 };

/* Parts of an axis: what is left free at each end, and the least room between two tics' labels. */
static const double MARGIN = 0.04, CLOSEST_TICS = 0.09;

/* As in plot/series.gp. */
static const char *const kind_names[] = {
    [MB_BAND_PIECE] = "curve",   [MB_LINE_PIECE] = "line", [MB_EXACT_PIECE] = "exact",
    [MB_POINT_PIECE] = "points", [MB_OPEN_PIECE] = "open", [MB_MARK_PIECE] = "marks"};

typedef struct {
    const char *title;
    int style, series, piece;
    mb_piece_kind kind;
    mb_with_error x, y;
} point;

struct mb_xy_plot {
    mb_xy_axes axes;
    GStringChunk *texts;
    GArray *points; /* that are shown */
    point next;     /* all but its coordinates */
    point last;     /* shown or not */
};

mb_xy_plot *mb_xy_plot_new(mb_xy_axes axes)
{
    mb_xy_plot *plot = g_new(mb_xy_plot, 1);
    *plot = (mb_xy_plot){axes, g_string_chunk_new(256), g_array_new(FALSE, FALSE, sizeof(point)),
                         .next = {.title = ""}};
    plot->axes.x_label = g_string_chunk_insert(plot->texts, axes.x_label);
    plot->axes.y_label = g_string_chunk_insert(plot->texts, axes.y_label);
    if (!(axes.from < axes.to)) {
        plot->axes.from = -INFINITY;
        plot->axes.to = INFINITY;
    }
    return plot;
}

void mb_xy_plot_free(mb_xy_plot *plot)
{
    if (!plot)
        return;
    g_string_chunk_free(plot->texts);
    g_array_unref(plot->points);
    g_free(plot);
}

void mb_xy_series(mb_xy_plot *plot, const char *title, int style)
{
    plot->next.title = g_string_chunk_insert(plot->texts, title);
    plot->next.style = style;
    plot->next.series++;
}

void mb_xy_piece(mb_xy_plot *plot, mb_piece_kind kind)
{
    plot->next.kind = kind;
    plot->next.piece++;
}

static bool is_line(mb_piece_kind kind)
{
    return kind <= MB_EXACT_PIECE;
}

/* gnuplot does not clip bands well, so a line gets a point where it crosses a border. */
static void add_on_border(mb_xy_plot *plot, double border)
{
    const point *a = &plot->last, *b = &plot->next;
    const double share = (border - a->x.value) / (b->x.value - a->x.value);
    point added = *b;
    added.x.value = border;
    added.y = (mb_with_error){a->y.value + share * (b->y.value - a->y.value),
                              a->y.error + share * (b->y.error - a->y.error)};
    if (share > 0 && share < 1)
        g_array_append_val(plot->points, added);
}

void mb_xy_mark(mb_xy_plot *plot, mb_with_error x, mb_with_error y)
{
    const mb_xy_axes *axes = &plot->axes;
    if (!isfinite(x.value) || !isfinite(y.value) ||
        (axes->scale != MB_LINEAR_AXES && x.value <= 0) ||
        (axes->scale == MB_LOGARITHMIC_AXES && y.value <= 0)) {
        plot->next.piece += is_line(plot->next.kind);
        return;
    }
    plot->next.x = (mb_with_error){x.value, isfinite(x.error) ? x.error : 0};
    plot->next.y = (mb_with_error){y.value, isfinite(y.error) ? y.error : 0};
    if (is_line(plot->next.kind) && plot->last.piece == plot->next.piece) {
        add_on_border(plot, axes->from);
        add_on_border(plot, axes->to);
    }
    if (axes->from <= x.value && x.value <= axes->to)
        g_array_append_val(plot->points, plot->next);
    plot->last = plot->next;
}

void mb_xy_point(mb_xy_plot *plot, double x, mb_with_error y)
{
    mb_xy_mark(plot, (mb_with_error){x, 0}, y);
}

static const point *point_at(const mb_xy_plot *plot, guint index)
{
    return &g_array_index(plot->points, point, index);
}

bool mb_xy_plot_empty(const mb_xy_plot *plot)
{
    return plot->points->len == 0;
}

typedef struct {
    double low, high;
} range;

static void include(range *axis, mb_with_error at, bool logarithmic)
{
    const double low = at.value - at.error, high = at.value + at.error;
    axis->low = fmin(axis->low, logarithmic ? log(fmax(low, at.value / 2)) : low);
    axis->high = fmax(axis->high, logarithmic ? log(high) : high);
}

static range with_margins(range axis)
{
    const double size = fmax(fabs(axis.low), fabs(axis.high));
    const double margin = axis.high - axis.low > 1e-9 * size ? MARGIN * (axis.high - axis.low)
                          : size > 0                         ? MARGIN * size
                                                             : 1;
    return (range){axis.low - margin, axis.high + margin};
}

/* About `count` multiples of 1, 2 or 5 times a power of ten. */
static void add_round_tics(range axis, double count, json_t *tics, json_t *labels)
{
    const double least = (axis.high - axis.low) / (1.5 * count);
    const double decade = pow(10, floor(log10(least)));
    const double step = decade * (least > 5 * decade ? 10 : least > 2 * decade ? 5 : 2);
    const int decimals = (int)fmax(0, -floor(log10(step) + 1e-9));
    const double first = ceil(axis.low / step);
    for (int i = 0; i < 2 * count && (first + i) * step <= axis.high; i++) {
        const double tic = (first + i) * step + 0.0; /* which makes 0 of −0 */
        g_autofree char *label = decimals > 7 || step >= 1e6
                                     ? g_strdup_printf("%.10g", tic)
                                     : g_strdup_printf("%.*f", decimals, tic);
        json_array_append_new(tics, mb_json_real(tic));
        json_array_append_new(labels, json_string(label));
    }
}

/* `axis` holds logarithms. A tic is left out if it would crowd another. */
static void add_spaced_tic(range axis, double tic, json_t *tics, json_t *labels)
{
    bool room = axis.low <= log(tic) && log(tic) <= axis.high;
    for (size_t i = 0; i < json_array_size(tics); i++)
        room &= fabs(log(tic / json_number_value(json_array_get(tics, i)))) >
                CLOSEST_TICS * (axis.high - axis.low);
    g_autofree char *label = g_strdup_printf("%g", tic);
    if (room) {
        json_array_append_new(tics, mb_json_real(tic));
        json_array_append_new(labels, json_string(label));
    }
}

static void add_decade_tics(range axis, json_t *tics, json_t *labels)
{
    const int lowest = (int)floor(axis.low / G_LN10), highest = (int)floor(axis.high / G_LN10);
    for (const int *digit = (const int[]){1, 2, 5, 3, 0}; *digit; digit++)
        for (int power = lowest; power <= highest; power++)
            add_spaced_tic(axis, *digit * pow(10, power), tics, labels);
}

/* Leave out every second one if their labels would touch each other along the x axis. */
static void thin_tics(json_t *tics, json_t *labels)
{
    const size_t most_characters = 36;
    const size_t count = json_array_size(tics);
    if (count * (json_string_length(json_array_get(labels, 0)) + 1) <= most_characters)
        return;
    for (size_t i = 1; i < json_array_size(tics); i++) {
        json_array_remove(tics, i);
        json_array_remove(labels, i);
    }
}

static void set_axis(const mb_xy_plot *plot, char name, range axis, bool logarithmic,
                     json_t *variables)
{
    const range limits = logarithmic ? (range){exp(axis.low), exp(axis.high)} : axis;
    json_t *tics = json_array(), *labels = json_array();
    if (logarithmic && name == 'x')
        for (guint i = 0; i < plot->points->len; i++)
            add_spaced_tic(axis, point_at(plot, i)->x.value, tics, labels);
    else if (logarithmic && limits.high > 5 * limits.low)
        add_decade_tics(axis, tics, labels);
    else
        add_round_tics(limits, name == 'x' ? 4.5 : 5, tics, labels);
    if (!logarithmic && name == 'x')
        thin_tics(tics, labels);
    json_auto_t *own =
        json_pack("{so so sb so so}", "low", mb_json_real(limits.low), "high",
                  mb_json_real(limits.high), "log", logarithmic, "tics", tics, "names", labels);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach (own, key, value) {
        g_autofree char *variable = g_strdup_printf("%c_%s", name, key);
        json_object_set(variables, variable, value);
    }
}

static void set_axes(const mb_xy_plot *plot, json_t *variables)
{
    const mb_xy_axes *axes = &plot->axes;
    const bool log_x = axes->scale != MB_LINEAR_AXES, log_y = axes->scale == MB_LOGARITHMIC_AXES;
    range x = {INFINITY, -INFINITY}, y = x;
    for (guint i = 0; i < plot->points->len; i++) {
        include(&x, (mb_with_error){point_at(plot, i)->x.value, 0}, log_x);
        include(&y, point_at(plot, i)->y, log_y);
    }
    x = with_margins(x);
    set_axis(plot, 'x', (range){fmax(x.low, axes->from), fmin(x.high, axes->to)}, log_x, variables);
    set_axis(plot, 'y', with_margins(y), log_y, variables);
}

static void append(json_t *variables, const char *name, json_t *value)
{
    json_array_append_new(json_object_get(variables, name), value);
}

static size_t length_of(const json_t *variables, const char *name)
{
    return json_array_size(json_object_get(variables, name));
}

/* A series has the entry of its markers if it has any, and otherwise that of its first line. */
static void add_key_entry(const point *first, bool new_series, json_t *variables, int *longest)
{
    if (!*first->title || !(new_series || first->kind == MB_POINT_PIECE))
        return;
    if (new_series) {
        g_autofree char *title = mb_shortened(first->title, LONGEST_TITLE);
        *longest = MAX(*longest, mb_text_width(title));
        append(variables, "titles", json_string(title));
        append(variables, "key_pieces", json_null());
    }
    json_array_set_new(json_object_get(variables, "key_pieces"), length_of(variables, "titles") - 1,
                       json_integer((json_int_t)length_of(variables, "kinds")));
}

bool mb_xy_plot_add(const mb_xy_plot *plot, const mb_table *estimates, mb_figures *figures,
                    const char *name, const char *heading, mb_error *error)
{
    g_autofree char *short_heading = mb_shortened(heading, LONGEST_HEADING);
    json_auto_t *variables =
        json_pack("{ss so so sb sb s[] s[] s[] s[]}", "heading", short_heading, "x_label",
                  mb_json_string(plot->axes.x_label), "y_label", mb_json_string(plot->axes.y_label),
                  "plain_y_label", plot->axes.plain_y_label, "has_estimates", estimates != NULL,
                  "kinds", "styles", "titles", "key_pieces");
    g_autoptr(mb_table) data =
        mb_table_new("piece", "x", "y", "x_error", "y_error", "kind", "series", NULL);
    const point *last = NULL;
    int longest = 0;
    for (guint i = 0; i < plot->points->len; i++) {
        const point *own = point_at(plot, i);
        if (!last || last->piece != own->piece) {
            append(variables, "kinds", json_string(kind_names[own->kind]));
            append(variables, "styles", json_integer(own->style));
            add_key_entry(own, !last || last->series != own->series, variables, &longest);
        }
        last = own;
        if (estimates && own->kind == MB_POINT_PIECE)
            continue;
        mb_table_integer(data, (int64_t)length_of(variables, "kinds"));
        mb_table_real(data, own->x.value, DIGITS);
        mb_table_real(data, own->y.value, DIGITS);
        mb_table_real(data, own->x.error, DIGITS);
        mb_table_real(data, own->y.error, DIGITS);
        mb_table_text(data, kind_names[own->kind]);
        mb_table_text(data, own->title);
    }
    set_axes(plot, variables);
    if (estimates)
        json_object_set_new(variables, "rows", json_integer((json_int_t)mb_table_rows(estimates)));
    const mb_figure figure = {name,
                              "plot/problem.gp plot/series.gp",
                              estimates ? estimates : data,
                              variables,
                              .key_entries = (int)length_of(variables, "titles"),
                              .key_length = longest,
                              .curves = estimates ? data : NULL};
    return mb_figures_add(figures, &figure, error);
}
