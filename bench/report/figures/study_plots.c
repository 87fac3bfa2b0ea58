#include "bench/report/figures/study_plots.h"

#include "bench/report/data/run_differences.h"
#include "bench/report/tables/study_tables.h"
#include "bench/text/bracket_notation.h"
#include "bench/text/prose.h"

#include <math.h>

#define SIZE "{/:Italic L}"
#define SITES "{/:Italic N}"
#define DISTANCE "(β − β_c) "

static const char *binder_column(const mb_run_plots *self)
{
    const mb_stored_run *first = self->runs->pdata[0];
    return mb_flag(first->results, "disordered") ? "glass_binder" : "binder";
}

/* Around the crossings, by their own spread or else by a part of the largest size's range. */
static bool add_crossing(const mb_run_plots *self, const mb_fss *fss, mb_error *error)
{
    mb_beta_range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < fss->crossings->len; i++) {
        const mb_with_error beta = g_array_index(fss->crossings, mb_crossing, i).beta;
        range = (mb_beta_range){fmin(range.from, beta.value - beta.error),
                                fmax(range.to, beta.value + beta.error)};
    }
    if (!fss->crossings->len)
        return true;
    const mb_stored_run *largest = self->runs->pdata[self->runs->len - 1];
    const mb_beta_range whole = mb_interesting_range(self, largest);
    const double margin = fmax((range.to - range.from) / 4, (whole.to - whole.from) / 20);
    g_autoptr(mb_xy_plot) plot = mb_observable_plot(
        self, binder_column(self), (mb_beta_range){range.from - margin, range.to + margin});
    mb_xy_series(plot, "crossing", 0);
    mb_xy_piece(plot, MB_MARK_PIECE);
    for (guint i = 0; i < fss->crossings->len; i++)
        mb_xy_mark(plot, g_array_index(fss->crossings, mb_crossing, i).beta,
                   g_array_index(fss->crossings, mb_crossing, i).binder);
    return mb_run_plots_add(self, plot, NULL, "crossing",
                            "Where the Binder cumulants of successive sizes cross.", error);
}

/* x = (β − β_c) L^x_power, and y is divided by L^y_power. */
typedef struct {
    const char *observable, *x_label, *y_label;
    double beta_c, x_power, y_power;
} collapse;

static mb_scaling scaling_of(const collapse *how, const mb_stored_run *run)
{
    return (mb_scaling){how->beta_c, pow(run->L, how->x_power), pow(run->L, -how->y_power)};
}

static void keep_two_largest(double two[2], double value)
{
    two[1] = fmax(two[1], fmin(two[0], value));
    two[0] = fmax(two[0], value);
}

/* It is shown as far as two sizes reach, since one alone shows no collapse. */
static bool add_collapse(const mb_run_plots *self, collapse how, const char *caption,
                         mb_error *error)
{
    double below[2] = {-INFINITY, -INFINITY}, above[2] = {-INFINITY, -INFINITY};
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_beta_range own = mb_interesting_range(self, self->runs->pdata[i]);
        const mb_scaling by = scaling_of(&how, self->runs->pdata[i]);
        keep_two_largest(below, (by.origin - own.from) * by.x_factor);
        keep_two_largest(above, (own.to - by.origin) * by.x_factor);
    }
    const double margin = 0.03 * (below[1] + above[1]);
    g_autoptr(mb_xy_plot) plot = mb_xy_plot_new((mb_xy_axes){
        how.x_label, how.y_label, .from = -below[1] - margin, .to = above[1] + margin});
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_scaling by = scaling_of(&how, self->runs->pdata[i]);
        mb_plot_run(self, i, how.observable, &by, plot);
    }
    g_autofree char *name = g_strconcat("collapse_", how.observable, NULL);
    return mb_run_plots_add(self, plot, NULL, name, caption, error);
}

/* NaN if there is no such fit. */
static double chosen(const mb_fss *fss, const char *quantity, GPtrArray *phrases)
{
    const mb_fit *fit = mb_fss_chosen(fss, quantity);
    if (!fit)
        return NAN;
    g_autofree char *title = mb_quantity_title(quantity);
    g_autofree char *value = mb_bracket_notation(fit->result.value, fit->result.error);
    g_ptr_array_add(phrases, g_strconcat(title, " = ", value, NULL));
    return fit->result.value;
}

static char *collapse_caption(const char *what, const GPtrArray *phrases)
{
    GString *text = g_string_new("The scaling collapse of the ");
    mb_append_sentence(g_string_append(text, what), ", with ", phrases);
    return g_string_free(text, FALSE);
}

static double dimension_of(const mb_run_plots *self)
{
    for (guint i = 0; i < self->runs->len; i++) {
        const mb_stored_run *run = self->runs->pdata[i];
        if (run->curves)
            return log(run->curves->sites) / log(run->L);
    }
    return NAN;
}

static bool add_collapses(const mb_run_plots *self, const mb_fss *fss, mb_error *error)
{
    g_autoptr(GPtrArray) phrases = g_ptr_array_new_with_free_func(g_free);
    const double beta_c = chosen(fss, "beta_c", phrases);
    if (mb_fss_chosen(fss, "latent_heat")) {
        const double dimension = dimension_of(self);
        g_autofree char *caption = collapse_caption("specific heat by the volume N", phrases);
        return add_collapse(self,
                            (collapse){"specific_heat", DISTANCE SITES, "{/:Italic C} / " SITES,
                                       beta_c, dimension, dimension},
                            caption, error);
    }
    const double nu = chosen(fss, "nu", phrases);
    g_autofree char *of_binder = collapse_caption("Binder cumulant", phrases);
    const double gamma_over_nu = chosen(fss, "gamma_over_nu", phrases);
    g_autofree char *of_susceptibility = collapse_caption("susceptibility", phrases);
    return add_collapse(
               self,
               (collapse){"binder", DISTANCE SIZE "^{1/ν}", "Binder cumulant", beta_c, 1 / nu, 0},
               of_binder, error) &&
           add_collapse(self,
                        (collapse){"susceptibility", DISTANCE SIZE "^{1/ν}", "χ / " SIZE "^{γ/ν}",
                                   beta_c, 1 / nu, gamma_over_nu},
                        of_susceptibility, error);
}

static void add_fitted_points(const mb_fitted_quantity *quantity, mb_piece_kind kind,
                              mb_xy_plot *plot)
{
    const double smallest = g_array_index(quantity->fits, mb_fit, quantity->chosen).smallest;
    mb_xy_piece(plot, kind);
    for (guint i = 0; i < quantity->points->len; i++) {
        const mb_fitted_point *point = &g_array_index(quantity->points, mb_fitted_point, i);
        if (kind == MB_LINE_PIECE || (kind == MB_OPEN_PIECE) == (point->L < smallest))
            mb_xy_point(plot, quantity->power_law ? point->L : 1 / point->L,
                        kind == MB_LINE_PIECE ? (mb_with_error){point->fitted, 0} : point->found);
    }
}

static bool add_fit(const mb_run_plots *self, const mb_fitted_quantity *quantity, mb_error *error)
{
    g_autoptr(mb_xy_plot) plot = mb_xy_plot_new(
        (mb_xy_axes){quantity->power_law ? SIZE : "1 / " SIZE, quantity->y_label,
                     .scale = quantity->power_law ? MB_LOGARITHMIC_AXES : MB_LINEAR_AXES});
    mb_xy_series(plot, "fitted", 1);
    add_fitted_points(quantity, MB_POINT_PIECE, plot);
    mb_xy_series(plot, "left out", 1);
    add_fitted_points(quantity, MB_OPEN_PIECE, plot);
    mb_xy_series(plot, "fit", 4);
    add_fitted_points(quantity, MB_LINE_PIECE, plot);
    g_autofree char *name = g_strconcat("fit_", quantity->quantity, NULL);
    return mb_run_plots_add(self, plot, NULL, name, quantity->estimator, error);
}

static bool add_stability(const mb_run_plots *self, const mb_fitted_quantity *quantity,
                          mb_error *error)
{
    static const mb_piece_kind kinds[] = {MB_POINT_PIECE, MB_OPEN_PIECE, MB_MARK_PIECE};
    static const char *const titles[] = {"fit", "poor fit", "chosen"};
    g_autofree char *title = mb_quantity_title(quantity->quantity);
    g_autoptr(mb_xy_plot) plot =
        mb_xy_plot_new((mb_xy_axes){"smallest fitted " SIZE, title, .scale = MB_LOGARITHMIC_X});
    for (size_t k = 0; k < G_N_ELEMENTS(kinds); k++) {
        mb_xy_series(plot, titles[k], 1);
        mb_xy_piece(plot, kinds[k]);
        for (guint i = 0; i < quantity->fits->len; i++) {
            const mb_fit *fit = &g_array_index(quantity->fits, mb_fit, i);
            if (kinds[k] == MB_MARK_PIECE ? i == quantity->chosen
                                          : fit->poor == (kinds[k] == MB_OPEN_PIECE))
                mb_xy_point(plot, fit->smallest,
                            (mb_with_error){fit->result.value,
                                            kinds[k] == MB_MARK_PIECE ? 0 : fit->result.error});
        }
    }
    g_autofree char *name = g_strconcat("smallest_size_", quantity->quantity, NULL);
    g_autofree char *caption = g_strdup_printf("How %s changes as small sizes are left out. A "
                                               "drift shows corrections to scaling. The fits "
                                               "share their data, so they move together.",
                                               title);
    return quantity->fits->len < 2 || mb_run_plots_add(self, plot, NULL, name, caption, error);
}

bool mb_plot_scaling(const mb_run_plots *self, const mb_fss *fss, mb_error *error)
{
    bool ok = add_crossing(self, fss, error) && add_collapses(self, fss, error);
    for (guint i = 0; ok && i < fss->quantities->len; i++) {
        const mb_fitted_quantity *quantity = &g_array_index(fss->quantities, mb_fitted_quantity, i);
        ok = add_fit(self, quantity, error) && add_stability(self, quantity, error);
    }
    return ok;
}

bool mb_plot_differences(const mb_run_plots *self, mb_error *error)
{
    g_autoptr(GArray) differences = mb_run_differences(self->runs);
    const mb_run_difference *all = (const mb_run_difference *)(void *)differences->data;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    mb_beta_range range = {INFINITY, -INFINITY};
    for (guint i = 0; i < differences->len; i++) {
        mb_add_distinct_phrase(names, g_strdup(all[i].observable));
        range = (mb_beta_range){fmin(range.from, all[i].beta), fmax(range.to, all[i].beta)};
    }
    g_autoptr(mb_xy_plot) plot =
        mb_xy_plot_new((mb_xy_axes){"β", .y_label = "difference / combined error"});
    mb_xy_piece(plot, MB_BAND_PIECE);
    mb_xy_point(plot, range.from, (mb_with_error){0, 2});
    mb_xy_point(plot, range.to, (mb_with_error){0, 2});
    for (guint k = 0; k < names->len; k++) {
        g_autofree char *title = mb_quantity_title(names->pdata[k]);
        mb_xy_series(plot, title, (int)k + 1);
        mb_xy_piece(plot, MB_POINT_PIECE);
        for (guint i = 0; i < differences->len; i++)
            if (g_str_equal(all[i].observable, names->pdata[k]))
                mb_xy_point(plot, all[i].beta, (mb_with_error){all[i].sigma, 0});
    }
    g_autofree char *caption = g_strdup_printf(
        "%s less %s, in units of their combined error. For independent runs, about 19 points in 20 "
        "lie in the band. Observables move together, and so do the temperatures of a reweighted "
        "curve or a density of states.",
        self->runs->len > 2 ? "Each further run"
                            : mb_study_family_of(self->study, self->runs->pdata[1])->name,
        mb_study_family_of(self->study, self->runs->pdata[0])->name);
    return mb_run_plots_add(self, plot, NULL, "difference", caption, error);
}
