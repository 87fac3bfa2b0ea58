#include "bench/report/figures/thermo_plots.h"

#include "bench/report/data/simulated_model.h"
#include "bench/report/tables/study_tables.h"
#include "physics/exact/exact.h"

#include <math.h>
#include <string.h>

enum { EXACT_POINTS = 240, LARGEST_EXACT_L = 4096, MOST_MARKED_LEVELS = 40 };

/* A run of all temperatures is shown where its specific heat exceeds this part of the largest. */
static const double FLANK = 0.5;

/* A curve is shown beyond the temperatures and peaks by at most this part of their range. */
static const double BEYOND = 0.2;

typedef struct {
    double beta;
    mb_with_error y;
} sample;

static const mb_fss *analysis_of(const mb_run_plots *self, const mb_stored_run *run)
{
    return mb_study_family_of(self->study, run)->fss;
}

static int by_beta(const void *a, const void *b)
{
    const double own = ((const sample *)a)->beta, other = ((const sample *)b)->beta;
    return (own > other) - (own < other);
}

/* The rows of thermo.csv, by rising β. A withheld one is NaN. */
static GArray *rows_of(const mb_stored_run *run, const char *observable)
{
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(sample));
    for (size_t row = 0; run->thermo && row < mb_csv_rows(run->thermo); row++) {
        const sample added = {mb_stored_estimate(run->thermo, row, "beta").value,
                              mb_stored_estimate(run->thermo, row, observable)};
        if (isfinite(added.beta))
            g_array_append_val(samples, added);
    }
    g_array_sort(samples, by_beta);
    return samples;
}

/* The reweighted curve, with a NaN wherever it has a gap. It is empty if there is none. */
static GArray *curve_of(const mb_run_plots *self, const mb_stored_run *run, const char *observable)
{
    const GArray *points = analysis_of(self, run)->curves;
    const int index = mb_reweighted_observable(observable);
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(sample));
    bool known = false;
    for (guint i = 0; index >= 0 && i < points->len; i++) {
        const mb_curve_point *point = &g_array_index(points, mb_curve_point, i);
        if (point->L != run->L)
            continue;
        const sample gap = {point->beta, {NAN, NAN}}, added = {point->beta, point->of[index]};
        if (samples->len && point[-1].stretch != point->stretch)
            g_array_append_val(samples, gap);
        g_array_append_val(samples, added);
        known |= isfinite(added.y.value);
    }
    return g_array_set_size(samples, known ? samples->len : 0);
}

static mb_beta_range joined(mb_beta_range a, mb_beta_range b)
{
    return (mb_beta_range){fmin(a.from, b.from), fmax(a.to, b.to)};
}

/* From the sample before the first that reaches `share` of the largest, to that after the last. */
static mb_beta_range range_above(const GArray *samples, double share)
{
    const sample *all = (const sample *)(void *)samples->data;
    double largest = 0;
    for (guint i = 0; i < samples->len; i++)
        largest = fmax(largest, all[i].y.value);
    mb_beta_range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < samples->len; i++)
        if (all[i].y.value >= share * largest)
            range = joined(range, (mb_beta_range){all[i ? i - 1 : 0].beta,
                                                  all[MIN(i + 1, samples->len - 1)].beta});
    return range;
}

mb_beta_range mb_whole_range(const mb_run_plots *self, const mb_stored_run *run)
{
    g_autoptr(GArray) rows = rows_of(run, "specific_heat");
    g_autoptr(GArray) curve = curve_of(self, run, "specific_heat");
    const mb_beta_range supported = range_above(curve, 0);
    mb_beta_range range = range_above(rows, 0);
    if (!(range.from < range.to))
        return joined(range, supported);
    const GArray *peaks = analysis_of(self, run)->peaks;
    for (guint i = 0; i < peaks->len; i++) {
        const mb_peak *peak = &g_array_index(peaks, mb_peak, i);
        if (peak->L == run->L && peak->observable <= MB_OBS_SUSCEPTIBILITY)
            range = joined(range, (mb_beta_range){peak->beta.value, peak->beta.value});
    }
    const double beyond = BEYOND * (range.to - range.from);
    return joined(range, (mb_beta_range){fmax(supported.from, range.from - beyond),
                                         fmin(supported.to, range.to + beyond)});
}

mb_beta_range mb_interesting_range(const mb_run_plots *self, const mb_stored_run *run)
{
    if (mb_stored_run_is_canonical(run))
        return mb_whole_range(self, run);
    g_autoptr(GArray) rows = rows_of(run, "specific_heat");
    g_autoptr(GArray) curve = curve_of(self, run, "specific_heat");
    return range_above(curve->len ? curve : rows, FLANK);
}

static void add_piece(mb_xy_plot *plot, mb_piece_kind kind, const GArray *samples, mb_scaling by)
{
    mb_xy_piece(plot, kind);
    for (guint i = 0; i < samples->len; i++) {
        const sample *own = &g_array_index(samples, sample, i);
        mb_xy_point(plot, (own->beta - by.origin) * by.x_factor,
                    (mb_with_error){own->y.value * by.y_factor, own->y.error * by.y_factor});
    }
}

static void begin_series(const mb_run_plots *self, guint index, const char *alone, mb_xy_plot *plot)
{
    const mb_stored_run *run = self->runs->pdata[index];
    const mb_family *family = mb_study_family_of(self->study, run);
    const bool labelled = *run->label && !g_str_has_prefix(family->name, run->label);
    g_autofree char *size =
        g_strdup_printf("L = %.0f%s%s", run->L, labelled ? ", " : "", labelled ? run->label : "");
    mb_xy_series(plot,
                 self->titles == MB_BY_SIZE     ? size
                 : self->titles == MB_BY_FAMILY ? family->name
                                                : alone,
                 (int)index + 1);
}

void mb_plot_run(const mb_run_plots *self, guint index, const char *observable,
                 const mb_scaling *scaling, mb_xy_plot *plot)
{
    const mb_stored_run *run = self->runs->pdata[index];
    const mb_scaling by = scaling ? *scaling : (mb_scaling){0, 1, 1};
    g_autoptr(GArray) rows = rows_of(run, observable);
    g_autoptr(GArray) curve = curve_of(self, run, observable);
    begin_series(self, index, "simulated", plot);
    add_piece(plot, MB_POINT_PIECE, rows, by);
    if (self->titles == MB_ONE_RUN && curve->len)
        mb_xy_series(plot, "reweighted", 1);
    add_piece(plot, curve->len ? MB_BAND_PIECE : MB_LINE_PIECE, curve->len ? curve : rows, by);
}

/* Kaufman's solution, as far as it is shown. With several sizes, each ends where its run does. */
static void add_exact(const mb_run_plots *self, const char *observable, mb_beta_range shown,
                      mb_xy_plot *plot)
{
    const bool energy = g_str_equal(observable, "energy");
    const guint sizes = self->titles == MB_BY_SIZE ? self->runs->len : 1;
    mb_xy_series(plot, "exact", 0);
    for (guint i = 0; i < sizes && (energy || g_str_equal(observable, "specific_heat")); i++) {
        const mb_stored_run *run = self->runs->pdata[i];
        g_autoptr(GArray) curve = curve_of(self, run, "specific_heat");
        const mb_beta_range reach = joined(mb_whole_range(self, run), range_above(curve, 0));
        const mb_beta_range own =
            sizes > 1 ? (mb_beta_range){fmax(reach.from, shown.from), fmin(reach.to, shown.to)}
                      : shown;
        if (!g_str_equal(run->model, MB_ISING_2D) || run->L < MB_EXACT_MIN_L ||
            run->L > LARGEST_EXACT_L || !(0 <= own.from && own.from <= own.to))
            continue;
        mb_xy_piece(plot, MB_EXACT_PIECE);
        for (int k = 0; k <= EXACT_POINTS; k++) {
            const double beta = own.from + (own.to - own.from) * k / EXACT_POINTS;
            const mb_thermo exact = mb_kaufman((size_t)run->L, beta);
            mb_xy_point(plot, beta,
                        (mb_with_error){energy ? exact.energy : exact.specific_heat, 0});
        }
    }
}

static void add_peaks(const mb_run_plots *self, const char *observable, mb_xy_plot *plot)
{
    mb_xy_series(plot, "peak", 0);
    mb_xy_piece(plot, MB_MARK_PIECE);
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_stored_run *run = self->runs->pdata[i];
        const GArray *peaks = analysis_of(self, run)->peaks;
        for (guint k = 0; k < peaks->len; k++) {
            const mb_peak *peak = &g_array_index(peaks, mb_peak, k);
            if (peak->L == run->L && (int)peak->observable == mb_reweighted_observable(observable))
                mb_xy_mark(plot, peak->beta, peak->height);
        }
    }
}

/* The figure that the first run's method has of a column of thermo.csv, or NULL. */
static const mb_method_figure *own_figure(const mb_run_plots *self, const char *observable)
{
    const mb_method_figure *figure = ((mb_stored_run *)self->runs->pdata[0])->method->figures;
    while (figure->name && !(figure->kind == MB_ESTIMATES && g_str_equal(figure->table, "thermo") &&
                             g_str_equal(figure->y, observable)))
        figure++;
    return figure->name ? figure : NULL;
}

mb_xy_plot *mb_observable_plot(const mb_run_plots *self, const char *observable,
                               mb_beta_range range)
{
    const mb_method_figure *own = own_figure(self, observable);
    g_autofree char *title = mb_quantity_title(observable);
    const double margin = 0.03 * (range.to - range.from);
    mb_xy_plot *plot =
        mb_xy_plot_new((mb_xy_axes){"β", own ? own->y_label : title, !own,
                                    .from = range.from - margin, .to = range.to + margin});
    for (guint i = 0; i < self->runs->len; i++)
        mb_plot_run(self, i, observable, NULL, plot);
    add_exact(self, observable, range, plot);
    add_peaks(self, observable, plot);
    return plot;
}

bool mb_run_plots_add(const mb_run_plots *self, const mb_xy_plot *plot, const mb_table *estimates,
                      const char *stem, const char *caption, mb_error *error)
{
    if (mb_xy_plot_empty(plot))
        return true;
    g_autofree char *name = g_strconcat(stem, self->suffix, NULL);
    json_object_set_new(self->captions, name, mb_json_string(caption));
    return mb_xy_plot_add(plot, estimates, self->figures, name, self->heading, error);
}

/* An overlay shows only what two of its runs have. */
static bool is_worth_a_figure(const mb_run_plots *self, const char *name)
{
    int count = 0;
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_stored_run *run = self->runs->pdata[i];
        count += run->thermo && mb_csv_column(run->thermo, name) >= 0;
    }
    const bool can_name_files = !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_")];
    return can_name_files && (self->titles != MB_BY_FAMILY || count > 1);
}

bool mb_plot_observables(const mb_run_plots *self, mb_error *error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    mb_beta_range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < self->runs->len; i++) {
        mb_stored_observables(((mb_stored_run *)self->runs->pdata[i])->thermo, names);
        range = joined(range, mb_interesting_range(self, self->runs->pdata[i]));
    }
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!is_worth_a_figure(self, name))
            continue;
        const mb_method_figure *own = own_figure(self, name);
        g_autofree char *caption = g_strdup_printf("The column %s of thermo.csv.", name);
        g_autoptr(mb_xy_plot) plot = mb_observable_plot(self, name, range);
        if (!mb_run_plots_add(self, plot, NULL, name, own ? own->caption : caption, error))
            return false;
    }
    return true;
}

static void add_distribution(const GArray *points, double L, mb_piece_kind kind, guint every,
                             mb_xy_plot *plot)
{
    mb_xy_piece(plot, kind);
    for (guint i = 0, count = 0; i < points->len; i++) {
        const mb_distribution_point *point = &g_array_index(points, mb_distribution_point, i);
        if (point->L == L && count++ % every == 0)
            mb_xy_point(plot, point->energy, point->ln_p);
    }
}

bool mb_plot_distributions(const mb_run_plots *self, mb_error *error)
{
    g_autoptr(mb_xy_plot) plot = mb_xy_plot_new(
        (mb_xy_axes){"{/:Italic E} / {/:Italic N}", .y_label = "ln {/:Italic P}({/:Italic E})"});
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_stored_run *run = self->runs->pdata[i];
        const GArray *points = analysis_of(self, run)->distributions;
        guint levels = 0;
        for (guint k = 0; k < points->len; k++)
            levels += g_array_index(points, mb_distribution_point, k).L == run->L;
        begin_series(self, i, "", plot);
        add_distribution(points, run->L, MB_BAND_PIECE, 1, plot);
        add_distribution(points, run->L, MB_POINT_PIECE, 1 + levels / MOST_MARKED_LEVELS, plot);
    }
    return mb_run_plots_add(
        self, plot, NULL, "ln_p",
        "The distribution of the energy per site, as ln P(E) less its largest value. It is taken "
        "where the specific heat peaks or, at a first-order transition, where its two peaks are "
        "equally high. That β is in ln_p.csv.",
        error);
}
