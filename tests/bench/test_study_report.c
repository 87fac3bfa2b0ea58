/* The report of several simulations, on folders that are made from the exact 2D Ising model. */
#include "bench/report/data/stored_run.h"
#include "bench/report/figures/xy_plot.h"
#include "bench/report/pages/simulation_report.h"
#include "bench/report/pages/study_report.h"
#include "physics/exact/exact.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { GROUPS = 4, ROWS = 41 };

/* Each jackknife sample is the exact result at a β that is off by this much. */
static const double TILT = 1e-4;
static const double ROW_ERROR = 0.01; /* that thermo.csv states */

static char *gnuplot_path;

static void write_file(const char *folder, const char *name, const GString *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
    assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
}

/* JSON is given with single quotes. */
static void write_record(const char *folder, const char *workload, const char *problem, size_t L,
                         const char *members)
{
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "{'format': 1, 'workload': '%s', 'problem': {'L': %zu, %s}, %s}",
                    workload, L, problem, members);
    g_strdelimit(text->str, "'", '"');
    write_file(folder, "simulation.json", text);
}

/* Its energies are too high by `offset`. */
static void write_thermo(const char *folder, size_t L, double first, int rows, double offset)
{
    g_autoptr(GString) text = g_string_new("beta,energy,energy_error,specific_heat,"
                                           "specific_heat_error,tau_energy,tau_energy_error\n");
    for (int i = 0; i < rows; i++) {
        const double beta = first + 0.01 * i;
        const mb_thermo exact = mb_kaufman(L, beta);
        g_string_append_printf(text, "%.15g,%.15g,%g,%.15g,%g,5,1\n", beta, exact.energy + offset,
                               ROW_ERROR, exact.specific_heat, ROW_ERROR);
    }
    write_file(folder, "thermo.csv", text);
}

static void write_density(const char *folder, const char *problem, size_t L, double offset)
{
    g_autoptr(mb_exact_dos) exact = mb_beale(L);
    g_autoptr(mb_npy) samples =
        mb_npy_new(MB_NPY_FLOAT64, 3, (size_t[]){1 + GROUPS, exact->bins - 2, 1});
    g_autoptr(GString) dos = g_string_new("E,ln_g,error\n");
    double *cell = samples->data;
    for (int sample = 0; sample <= GROUPS; sample++) {
        for (size_t bin = 0; bin < exact->bins; bin++) {
            const double energy = 4.0 * bin - 2.0 * L * L, ln_g = mb_ln_of(exact->g[bin]);
            if (isfinite(ln_g))
                *cell++ = ln_g + (sample ? pow(-1, sample) * TILT * energy : 0);
            if (isfinite(ln_g) && !sample)
                g_string_append_printf(dos, "%g,%.15g,0.01\n", energy, ln_g);
        }
    }
    g_autoptr(GString) bytes = mb_npy_encode(samples);
    g_autofree char *members =
        g_strdup_printf("'status': 'ok', 'results': {'sites': %zu, 'transition': 'continuous', "
                        "'jackknife_factors': [0.75, 0.75, 0.75, 0.75]}",
                        L * L);
    write_file(folder, "dos.csv", dos);
    write_file(folder, "jackknife.npy", bytes);
    write_thermo(folder, L, 0.2, ROWS, offset);
    write_record(folder, "dos-ising2d", problem, L, members);
}

/* As the first release wrote it, without series. */
static void write_canonical(const char *folder, const char *workload, const char *problem, size_t L,
                            double offset)
{
    write_thermo(folder, L, 0.405, 2, offset);
    write_record(folder, workload, problem, L,
                 "'status': 'ok', 'results': {'errors_from': 'independent walkers'}");
}

/* `words` are separated by spaces. */
static bool report(const char *words, const char *out, mb_error *error)
{
    g_auto(GStrv) folders = g_strsplit(words, " ", -1);
    return mb_study_report((const char *const *)folders, out, (mb_study_report_options){0}, error);
}

static void assert_reported(const char *words, const char *out)
{
    mb_error error = {0};
    assert_ok(report(words, out, &error), error);
}

static void assert_file_has(const char *path, const char *part, bool has)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    if (has)
        assert_contains(text, part);
    else
        assert_null(strstr(text, part));
}

static mb_csv *table_in(const char *path, const char *key, size_t rows)
{
    mb_error error = {0};
    mb_csv *table = mb_csv_read(path, key, &error);
    assert_ok(table, error);
    assert_int_equal(mb_csv_rows(table), rows);
    return table;
}

static double number(const mb_csv *table, size_t row, const char *name)
{
    return mb_stored_number(table, row, mb_csv_column(table, name));
}

static void assert_column(const mb_csv *table, const char *name, const char *cells)
{
    g_autoptr(GString) text = g_string_new("");
    assert_true(mb_csv_column(table, name) >= 0);
    for (size_t row = 0; row < mb_csv_rows(table); row++)
        g_string_append_printf(text, "%s%s", row ? "|" : "",
                               mb_csv_cell(table, row, (size_t)mb_csv_column(table, name)));
    assert_string_equal(text->str, cells);
}

static int write_sizes(G_GNUC_UNUSED void **state)
{
    for (size_t L = 4; L <= 10; L += 2) {
        g_autofree char *folder = g_strdup_printf("L%zu", L);
        write_density(folder, "'seed': 1", L, 0);
    }
    return 0;
}

static void sizes_give_peaks_and_fits(G_GNUC_UNUSED void **state)
{
    assert_reported("L10 L4 L8 L6 ./L4", "sizes");
    assert_file_has("sizes/peaks.csv", "L,quantity,beta,beta_error,value,error\n4,", true);
    assert_file_has("sizes/fits.csv", "quantity,value,error,chi2,dof,L_min,chosen,poor\n", true);
    assert_file_has("sizes/crossings.csv", "L1,L2,beta,beta_error,value,error\n", true);
    g_autoptr(mb_csv) peaks = table_in("sizes/peaks.csv", "L", 4);
    assert_column(peaks, "L", "4|6|8|10");
    for (size_t row = 0; row < 4; row++) {
        const mb_thermo exact =
            mb_kaufman((size_t)number(peaks, row, "L"), number(peaks, row, "beta"));
        assert_near(number(peaks, row, "value"), exact.specific_heat, 1e-9);
        assert_near(number(peaks, row, "beta_error") / (sqrt(3) * TILT), 1, 0.3);
    }
    g_autoptr(mb_csv) fits = table_in("sizes/fits.csv", "quantity", 2);
    assert_column(fits, "L_min", "4|6");
    assert_near(number(fits, 0, "chosen") + number(fits, 1, "chosen"), 1, 0);
    assert_file_has("sizes/tables/peaks.md", "| specific heat | 8 | 0.423", true);
    assert_file_has("sizes/tables/summary.tex", "$\\beta_c$ & 0.44", true);
    assert_file_has("sizes/report.html", "Errors are statistical only", true);
    assert_file_has("sizes/figures/specific_heat.csv", ",curve,L = 10\n", true);
    assert_file_has("sizes/figures/specific_heat.csv", ",marks,peak\n", true);
    assert_file_has("sizes/figures/energy.csv", ",exact,exact\n", true);
}

static void a_single_run_has_curves_too(G_GNUC_UNUSED void **state)
{
    mb_error error = {0};
    assert_ok(mb_simulation_report("L8", "L8", 0, 0, &error), error);
    mb_csv_free(table_in("L8/peaks.csv", "L", 1));
    mb_csv_free(table_in("L8/figures/energy.csv", "beta", ROWS));
    assert_file_has("L8/figures/energy-curves.csv", ",curve,reweighted\n", true);
    assert_file_has("L8/tables/thermo.csv", "beta,energy,energy_error,", true);
    assert_file_has("L8/tables/thermo.md", "| 0.2 | -0.428(10) |", true);
    assert_reported("L4 L8", "linked");
    assert_file_has("linked/report.html", "<a href=\"./../L8/report.html\">", true);
    assert_file_has("linked/report.html", "L4/report.html", false);
}

/* The second seed's runs come first at one size and last at another. */
static void two_runs_of_a_size_are_never_fitted_together(G_GNUC_UNUSED void **state)
{
    write_density("other4", "'seed': 2", 4, 0);
    write_density("other6", "'seed': 2", 6, 0);
    write_density("other8", "'seed': 2", 8, 0);
    assert_reported("L4 other4 other6 L6 other8", "seeds");
    g_autoptr(mb_csv) peaks = table_in("seeds/peaks.csv", "L", 5);
    assert_column(peaks, "L", "4|6|4|6|8");
    g_autoptr(mb_csv) fits = table_in("seeds/fits.csv", "quantity", 1);
    assert_column(fits, "family", "dos-ising2d seed=2");
    assert_file_has("seeds/report.html", "muca-bench merge", true);
    assert_file_has("seeds/report.html", "seed in common", false);
}

static void models_are_kept_apart(G_GNUC_UNUSED void **state)
{
    write_density("weak", "'seed': 1, 'coupling': 0.5", 8, 0);
    assert_reported("L4 L6 weak", "couplings");
    mb_csv_free(table_in("couplings/fits.csv", "quantity", 0));
    write_canonical("ising", "ising2d", "'seed': 1", 8, 0);
    write_canonical("potts", "swendsen-wang", "'q': 2, 'seed': 1", 8, 0);
    write_canonical("cluster", "swendsen-wang", "'q': 'ising', 'seed': 1", 8, 0);
    assert_reported("ising potts weak cluster", "models");
    g_autoptr(mb_csv) differences = table_in("models/differences.csv", "L", 4);
    assert_string_equal(mb_csv_cell(differences, 0, 9), "swendsen-wang q=ising");
    assert_column(differences, "reference", "ising2d|ising2d|ising2d|ising2d");
    assert_column(differences, "same_seed", "1|1|1|1");
    assert_file_has("models/report.html", "seed in common", true);
}

static void differences_are_in_units_of_the_combined_error(G_GNUC_UNUSED void **state)
{
    write_density("high", "'seed': 3", 8, 0.03);
    assert_reported("L8 high", "rows");
    g_autoptr(mb_csv) rows = table_in("rows/differences.csv", "L", 2 * ROWS);
    assert_near(number(rows, 0, "sigma"), 3 / G_SQRT2, 1e-9);
    assert_near(number(rows, ROWS, "sigma"), 0, 1e-9);
    assert_file_has("rows/tables/differences.md", "| energy | 41 | 2.1 | 2.1 |", true);

    /* Its temperatures lie between the other run's. */
    write_canonical("low", "ising2d", "'seed': 4", 8, -0.02);
    assert_reported("L8 low", "curve");
    g_autoptr(mb_csv) curve = table_in("curve/differences.csv", "L", 4);
    assert_near(number(curve, 0, "reference_value"), mb_kaufman(8, 0.405).energy, 1e-9);
    assert_near(number(curve, 0, "sigma"), -2, 0.02);
    assert_file_has("curve/report.html", "ising2d, L = 8 has no reweighted curves", true);
}

/* Stale fits would pass for those of the new report. */
static void files_go_with_their_page_without_a_manifest(G_GNUC_UNUSED void **state)
{
    assert_reported("L4 L6", "copied");
    assert_int_equal(remove("copied/.muca-bench.files"), 0);
    mb_error error = {0};
    assert_ok(mb_simulation_report("L8", "copied", 0, 0, &error), error);
    assert_false(g_file_test("copied/fits.csv", G_FILE_TEST_EXISTS));
    assert_true(g_file_test("copied/set-aside-1/fits.csv", G_FILE_TEST_EXISTS));
}

static void labels_stay_text(G_GNUC_UNUSED void **state)
{
    write_density("twin", "'seed': 1", 4, 0);
    assert_reported("<b>`x`'$_%s=L4 @sum=twin", "labels");
    assert_file_has("labels/report.html", "<b>", false);
    assert_file_has("labels/report.html", "&lt;b&gt;`x`&#39;$_%s", true);
    assert_file_has("labels/peaks.csv", ",'@sum\n", true);
    assert_file_has("labels/figures/energy-overlay.gp", "= '<b>`x`' . \"'\" . '$_%s'\n", true);
}

static void faults_are_named(G_GNUC_UNUSED void **state)
{
    write_record("begun", "dos-ising2d", "'seed': 1", 12, "'status': 'unfinished'");
    write_record("failed", "dos-ising2d", "'seed': 1", 14,
                 "'status': 'failed', 'failure': 'too short', 'warnings': ['mind this']");
    assert_reported("L4 L6 L8 begun failed", "partial");
    mb_csv_free(table_in("partial/fits.csv", "quantity", 1));
    assert_file_has("partial/report.html", "simulate --resume", true);
    assert_file_has("partial/report.html", "L = 14 failed: too short.", true);
    assert_file_has("partial/report.html", "Warning for L = 14: mind this.", true);

    mb_error error = {0};
    assert_false(report("L4 L6", "L6", &error));
    assert_contains(error.text, "holds a run of its own");
    write_density("damaged", "'seed': 1", 6, 0);
    assert_true(g_file_set_contents("damaged/jackknife.npy", "x", -1, NULL));
    assert_false(report("L4 damaged", "unwritten", &error));
    assert_contains(error.text, "damaged/jackknife.npy");
    assert_ok(mb_simulation_report("damaged", "damaged", 0, 0, &error), error);
}

static void gnuplot_draws_every_kind_of_piece(G_GNUC_UNUSED void **state)
{
    g_setenv("PATH", gnuplot_path, TRUE);
    g_autofree char *gnuplot = g_find_program_in_path("gnuplot");
    if (!gnuplot) {
        puts("skipped: gnuplot is not installed");
        return;
    }
    g_autoptr(mb_xy_plot) plot = mb_xy_plot_new((mb_xy_axes){"x", .y_label = "y"});
    for (mb_piece_kind kind = MB_BAND_PIECE; kind <= MB_MARK_PIECE; kind++) {
        g_autofree char *title = g_strdup_printf("`kind`_%d", (int)kind);
        mb_xy_series(plot, title, 2 * (int)kind);
        mb_xy_piece(plot, kind);
        mb_xy_point(plot, 1, (mb_with_error){kind, 0.1});
        mb_xy_point(plot, 2, (mb_with_error){kind + 1, 0.1});
    }
    mb_error error = {0};
    assert_int_equal(g_mkdir_with_parents("drawn", 0777), 0);
    g_autoptr(mb_output) output = mb_output_open("drawn", NULL, "", "", mb_standard_error, &error);
    g_autoptr(mb_figures) figures = mb_figures_new(output, 0);
    assert_ok(mb_xy_plot_add(plot, NULL, figures, "all", "heading", &error), error);
    assert_ok(mb_figures_draw(figures, &error), error);
    assert_file_has("drawn/figures/all.svg", "`kind`_5<", true);
}

int main(void)
{
    mb_test_private_home();
    gnuplot_path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nonexistent", TRUE); /* without gnuplot, which takes long */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_give_peaks_and_fits),
        cmocka_unit_test(a_single_run_has_curves_too),
        cmocka_unit_test(two_runs_of_a_size_are_never_fitted_together),
        cmocka_unit_test(models_are_kept_apart),
        cmocka_unit_test(differences_are_in_units_of_the_combined_error),
        cmocka_unit_test(files_go_with_their_page_without_a_manifest),
        cmocka_unit_test(labels_stay_text),
        cmocka_unit_test(faults_are_named),
        cmocka_unit_test(gnuplot_draws_every_kind_of_piece),
    };
    return cmocka_run_group_tests(tests, write_sizes, NULL);
}
