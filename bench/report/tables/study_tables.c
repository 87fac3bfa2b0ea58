#include "bench/report/tables/study_tables.h"

#include "bench/report/data/run_differences.h"

#include <math.h>

char *mb_quantity_title(const char *name)
{
    static const char *const titles[][2] = {{"beta_c", "β_c"},
                                            {"nu", "ν"},
                                            {"gamma_over_nu", "γ/ν"},
                                            {"abs_m", "|m|"},
                                            {"abs_q", "|q|"},
                                            {"tau_order", "τ of the order, steps"},
                                            {"susceptibility_hot", "χ, hot phase"},
                                            {"binder", "Binder cumulant"},
                                            {"binder_derivative", "dU/dβ"},
                                            {"ln_abs_m_derivative", "d ln |m| / dβ"}};
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (g_str_equal(name, titles[i][0]))
            return g_strdup(titles[i][1]);
    return g_strdelimit(g_strdup(name), "_", ' ');
}

static void add_title(mb_table *table, const char *name)
{
    g_autofree char *title = mb_quantity_title(name);
    mb_table_text(table, title);
}

/* `family` is its name, or NULL in a study that has only one. */
static void begin_row(mb_table *table, const char *family)
{
    if (family)
        mb_table_text(table, family);
}

static void add_estimate(mb_table *table, mb_with_error found)
{
    mb_table_estimate(table, found.value, found.error);
}

static void add_fit(mb_table *table, const char *family, const mb_fitted_quantity *quantity,
                    size_t index, const char *remark)
{
    const mb_fit *fit = &g_array_index(quantity->fits, mb_fit, index);
    begin_row(table, family);
    add_title(table, quantity->quantity);
    add_estimate(table, fit->result);
    mb_table_real(table, fit->smallest, 10);
    mb_table_rounded(table, fit->dof ? fit->chi2 : NAN, 2);
    mb_table_integer(table, fit->dof);
    const char *quality = fit->poor ? "poor fit" : fit->dof ? "" : "untested";
    mb_table_textf(table, "%s%s%s", remark, *remark && *quality ? ", " : "", quality);
}

static void add_chosen_fits(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->quantities->len; i++) {
        const mb_fitted_quantity *quantity = &g_array_index(fss->quantities, mb_fitted_quantity, i);
        add_fit(table, family, quantity, quantity->chosen, "");
    }
}

static void add_fits(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->quantities->len; i++) {
        const mb_fitted_quantity *quantity = &g_array_index(fss->quantities, mb_fitted_quantity, i);
        for (size_t k = 0; k < quantity->fits->len; k++)
            add_fit(table, family, quantity, k, k == quantity->chosen ? "chosen" : "");
    }
}

static void add_peaks(mb_table *table, const char *family, const mb_fss *fss)
{
    for (int observable = 0; observable < MB_OBSERVABLES; observable++) {
        for (guint i = 0; i < fss->peaks->len; i++) {
            const mb_peak *peak = &g_array_index(fss->peaks, mb_peak, i);
            if ((int)peak->observable != observable)
                continue;
            begin_row(table, family);
            add_title(table, mb_observable_names[observable]);
            mb_table_real(table, peak->L, 10);
            add_estimate(table, peak->beta);
            add_estimate(table, peak->height);
        }
    }
}

static void add_crossings(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->crossings->len; i++) {
        const mb_crossing *crossing = &g_array_index(fss->crossings, mb_crossing, i);
        begin_row(table, family);
        mb_table_real(table, crossing->smaller, 10);
        mb_table_real(table, crossing->larger, 10);
        add_estimate(table, crossing->beta);
        add_estimate(table, crossing->binder);
    }
}

static void add_differences(mb_table *table, const mb_study *study, const GPtrArray *overlay)
{
    g_autoptr(GArray) differences = mb_run_differences(overlay);
    const mb_run_difference *all = (const mb_run_difference *)(void *)differences->data;
    for (guint first = 0, end = 0; first < differences->len; first = end) {
        const mb_run_difference *largest = &all[first];
        double squares = 0;
        for (; end < differences->len && all[end].run == largest->run &&
               g_str_equal(all[end].observable, largest->observable);
             end++) {
            squares += all[end].sigma * all[end].sigma;
            largest = fabs(all[end].sigma) > fabs(largest->sigma) ? &all[end] : largest;
        }
        mb_table_textf(table, "%s − %s", mb_study_family_of(study, largest->run)->name,
                       mb_study_family_of(study, overlay->pdata[0])->name);
        mb_table_real(table, largest->run->L, 10);
        add_title(table, largest->observable);
        mb_table_integer(table, end - first);
        mb_table_rounded(table, sqrt(squares / (end - first)), 2);
        mb_table_rounded(table, largest->sigma, 2);
        mb_table_real(table, largest->beta, 6);
        add_estimate(table, largest->difference);
    }
}

#define FIT_COLUMNS "quantity,value,smallest L,χ²,dof,remark"

static const struct {
    const char *name, *columns;
    void (*add)(mb_table *table, const char *family, const mb_fss *fss);
} kinds[MB_STUDY_TABLES] = {
    [MB_CHOSEN_FITS] = {"summary", FIT_COLUMNS, add_chosen_fits},
    [MB_FITS] = {"fits", FIT_COLUMNS, add_fits},
    [MB_PEAKS] = {"peaks", "quantity,L,β,height", add_peaks},
    [MB_CROSSINGS] = {"crossings", "L₁,L₂,β,Binder cumulant", add_crossings},
    [MB_DIFFERENCES] = {"differences", "runs,L,quantity,points,RMS / σ,largest / σ,at β,difference",
                        NULL},
};

mb_table *mb_study_table(const mb_study *study, mb_study_table_kind kind)
{
    const bool named = study->families->len > 1 && kinds[kind].add;
    mb_table *table = mb_table_new(named ? "family" : NULL, NULL);
    g_auto(GStrv) columns = g_strsplit(kinds[kind].columns, ",", -1);
    for (char **column = columns; *column; column++)
        mb_table_column(table, "%s", *column);
    for (guint i = 0; kinds[kind].add && i < study->families->len; i++) {
        const mb_family *family = study->families->pdata[i];
        kinds[kind].add(table, named ? family->name : NULL, family->fss);
    }
    for (guint i = 0; kind == MB_DIFFERENCES && i < study->overlays->len; i++)
        add_differences(table, study, study->overlays->pdata[i]);
    return table;
}

bool mb_study_tables_publish(const mb_study *study, mb_output *output, mb_error *error)
{
    for (int kind = 0; kind < MB_STUDY_TABLES; kind++) {
        g_autoptr(mb_table) table = mb_study_table(study, kind);
        if (mb_table_rows(table) && !mb_table_publish(table, output, kinds[kind].name, error))
            return false;
    }
    return true;
}
