#include "bench/report/tables/study_files.h"

#include "bench/report/data/run_differences.h"
#include "bench/report/tables/table.h"

enum { DIGITS = 15 };

static void add_number(mb_table *table, double value)
{
    mb_table_real(table, value, DIGITS);
}

static void add_pair(mb_table *table, mb_with_error found)
{
    add_number(table, found.value);
    add_number(table, found.error);
}

/* `family` is its name, or NULL in a study that has only one. */
static void end_row(mb_table *table, const char *family)
{
    if (family)
        mb_table_text(table, family);
}

static void add_curves(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->curves->len; i++) {
        const mb_curve_point *point = &g_array_index(fss->curves, mb_curve_point, i);
        add_number(table, point->L);
        add_number(table, point->beta);
        for (int observable = 0; observable < MB_OBSERVABLES; observable++)
            add_pair(table, point->of[observable]);
        mb_table_integer(table, point->stretch);
        end_row(table, family);
    }
}

static void add_peaks(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->peaks->len; i++) {
        const mb_peak *peak = &g_array_index(fss->peaks, mb_peak, i);
        add_number(table, peak->L);
        mb_table_text(table, mb_observable_names[peak->observable]);
        add_pair(table, peak->beta);
        add_pair(table, peak->height);
        end_row(table, family);
    }
}

static void add_distributions(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->distributions->len; i++) {
        const mb_distribution_point *point =
            &g_array_index(fss->distributions, mb_distribution_point, i);
        add_number(table, point->L);
        add_number(table, point->beta);
        add_number(table, point->energy);
        add_pair(table, point->ln_p);
        end_row(table, family);
    }
}

static void add_crossings(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->crossings->len; i++) {
        const mb_crossing *crossing = &g_array_index(fss->crossings, mb_crossing, i);
        add_number(table, crossing->smaller);
        add_number(table, crossing->larger);
        add_pair(table, crossing->beta);
        add_pair(table, crossing->binder);
        end_row(table, family);
    }
}

static void add_fits(mb_table *table, const char *family, const mb_fss *fss)
{
    for (guint i = 0; i < fss->quantities->len; i++) {
        const mb_fitted_quantity *quantity = &g_array_index(fss->quantities, mb_fitted_quantity, i);
        for (size_t k = 0; k < quantity->fits->len; k++) {
            const mb_fit *fit = &g_array_index(quantity->fits, mb_fit, k);
            mb_table_text(table, quantity->quantity);
            add_pair(table, fit->result);
            add_number(table, fit->chi2);
            mb_table_integer(table, fit->dof);
            add_number(table, fit->smallest);
            mb_table_integer(table, k == quantity->chosen);
            mb_table_integer(table, fit->poor);
            end_row(table, family);
        }
    }
}

typedef void row_writer(mb_table *table, const char *family, const mb_fss *fss);

/* It takes `table`, which has its columns. */
static bool write_file(const mb_study *study, mb_table *table, row_writer *add, mb_output *output,
                       const char *name, mb_error *error)
{
    g_autoptr(mb_table) owned = table;
    const bool named = study->families->len > 1;
    if (named)
        mb_table_column(owned, "family");
    for (guint i = 0; i < study->families->len; i++) {
        const mb_family *family = study->families->pdata[i];
        add(owned, named ? family->name : NULL, family->fss);
    }
    return mb_table_write(owned, MB_CSV, output, name, error);
}

static mb_table *curve_columns(void)
{
    mb_table *table = mb_table_new("L", "beta", NULL);
    for (int observable = 0; observable < MB_OBSERVABLES; observable++) {
        mb_table_column(table, "%s", mb_observable_names[observable]);
        mb_table_column(table, "%s_error", mb_observable_names[observable]);
    }
    mb_table_column(table, "stretch");
    return table;
}

bool mb_study_write_curves(const mb_study *study, mb_output *output, mb_error *error)
{
    return write_file(study, curve_columns(), add_curves, output, "reweighted.csv", error) &&
           write_file(study,
                      mb_table_new("L", "quantity", "beta", "beta_error", "value", "error", NULL),
                      add_peaks, output, "peaks.csv", error) &&
           write_file(study, mb_table_new("L", "beta", "energy", "ln_p", "ln_p_error", NULL),
                      add_distributions, output, "ln_p.csv", error);
}

static bool write_differences(const mb_study *study, mb_output *output, mb_error *error)
{
    g_autoptr(mb_table) table =
        mb_table_new("L", "quantity", "beta", "value", "error", "reference_value",
                     "reference_error", "sigma", "same_seed", "family", "reference", NULL);
    for (guint i = 0; i < study->overlays->len; i++) {
        const GPtrArray *overlay = study->overlays->pdata[i];
        g_autoptr(GArray) differences = mb_run_differences(overlay);
        for (guint k = 0; k < differences->len; k++) {
            const mb_run_difference *found = &g_array_index(differences, mb_run_difference, k);
            add_number(table, found->run->L);
            mb_table_text(table, found->observable);
            add_number(table, found->beta);
            add_pair(table, found->found);
            add_pair(table, found->reference);
            add_number(table, found->sigma);
            mb_table_integer(table, mb_stored_runs_share_seed(found->run, overlay->pdata[0]));
            mb_table_text(table, mb_study_family_of(study, found->run)->name);
            mb_table_text(table, mb_study_family_of(study, overlay->pdata[0])->name);
        }
    }
    return mb_table_write(table, MB_CSV, output, "differences.csv", error);
}

bool mb_study_write_comparisons(const mb_study *study, mb_output *output, mb_error *error)
{
    return write_file(study, mb_table_new("L1", "L2", "beta", "beta_error", "value", "error", NULL),
                      add_crossings, output, "crossings.csv", error) &&
           write_file(study,
                      mb_table_new("quantity", "value", "error", "chi2", "dof", "L_min", "chosen",
                                   "poor", NULL),
                      add_fits, output, "fits.csv", error) &&
           (!study->overlays->len || write_differences(study, output, error));
}
