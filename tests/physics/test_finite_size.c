/* Reweighting, peaks, crossings and fits, on independent draws from models whose answers are known.
 * Every draw is seeded. */
#include "physics/exact/exact.h"
#include "physics/finite_size/features.h"
#include "physics/finite_size/fss.h"
#include "physics/reweighting/multiple_histograms.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

/* One measurement of e and |m|. */
typedef void draw(GRand *random, double L, double beta, float *values);

typedef struct {
    draw *draw;
    mb_transition_kind transition;
    size_t walkers, length;
} model;

/* `betas` ends with 0. */
static mb_curves *curves_of(model from, guint32 seed, double L, const double *betas)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1000 * seed + (guint32)L);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) series = g_array_new(FALSE, FALSE, sizeof(mb_series));
    const mb_series_shape shape = {from.walkers, from.length, L * L};
    for (; *betas > 0; betas++) {
        float *values = g_new(float, 2 * from.walkers * from.length);
        for (size_t i = 0; i < from.walkers * from.length; i++)
            from.draw(random, L, *betas, values + 2 * i);
        g_ptr_array_add(kept, values);
        mb_series one = {*betas, values, .weight = 1};
        mb_summarise_series(&one, shape);
        g_array_append_val(series, one);
    }
    return mb_curves_new(L, L * L, from.transition,
                         mb_reweight_series(series, shape, from.transition != MB_FIRST_ORDER));
}

static GPtrArray *no_sizes(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)mb_curves_free);
}

static bool has_note(const mb_fss *fss, const char *part)
{
    for (guint i = 0; i < fss->notes->len; i++)
        if (strstr(fss->notes->pdata[i], part))
            return true;
    return false;
}

/* The 8 × 8 Ising model's energies, from its exact density of states. */
static void ising(GRand *random, G_GNUC_UNUSED double L, double beta, float *values)
{
    static double cumulative[65], summed_at;
    if (summed_at != beta) {
        g_autoptr(mb_exact_dos) dos = mb_beale(8);
        for (size_t k = 0; k < dos->bins; k++)
            cumulative[k] =
                (k ? cumulative[k - 1] : 0) + exp(mb_ln_of(dos->g[k]) - beta * 4 * (double)k);
        summed_at = beta;
    }
    const double drawn = g_rand_double(random) * cumulative[64];
    size_t k = 0;
    while (cumulative[k] < drawn)
        k++;
    values[0] = (float)k / 16 - 2;
    values[1] = 1;
}

static void reweighted_curves_are_kaufmans(G_GNUC_UNUSED void **state)
{
    const model many = {ising, MB_CONTINUOUS, 64, 2000}, few = {ising, MB_CONTINUOUS, 3, 20000};
    g_autoptr(mb_curves) multiple = curves_of(many, 1, 8, (double[]){0.5, 0.3, 0.4, 0});
    g_autoptr(mb_curves) single = curves_of(few, 1, 8, (double[]){0.38, 0});
    for (int i = 0; i < 9; i++) {
        const double beta = i < 6 ? 0.28 + 0.05 * i : 0.35 + 0.03 * (i - 6);
        const mb_reweighted at = mb_curves_at(i < 6 ? multiple : single, beta);
        const mb_with_error e = mb_with_its_error(&at.of[MB_OBS_ENERGY]);
        const mb_with_error c = mb_with_its_error(&at.of[MB_OBS_SPECIFIC_HEAT]);
        assert_near(e.value, mb_kaufman(8, beta).energy, 4 * e.error);
        assert_near(c.value, mb_kaufman(8, beta).specific_heat, 4 * c.error);
        assert_true(e.error < 0.003 && c.error < 0.015);
    }
    assert_true(isnan(mb_curves_at(single, 0.25).of[MB_OBS_ENERGY].value));
}

static void the_peak_is_kaufmans_within_its_errors(G_GNUC_UNUSED void **state)
{
    enum { SEEDS = 40 };
    double top = 0.4, squares[2] = {0};
    while (mb_kaufman(8, top + 1e-6).specific_heat > mb_kaufman(8, top).specific_heat)
        top += 1e-6;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(GPtrArray) sizes = no_sizes();
        g_ptr_array_add(sizes, curves_of((model){ising, MB_CONTINUOUS, 20, 500}, seed, 8,
                                         (double[]){0.37, 0.46, 0}));
        g_autoptr(mb_fss) fss = mb_fss_analyse(sizes);
        assert_int_equal(fss->peaks->len, 1);
        const mb_peak *peak = &g_array_index(fss->peaks, mb_peak, 0);
        squares[0] += pow((peak->beta.value - top) / peak->beta.error, 2);
        squares[1] +=
            pow((peak->height.value - mb_kaufman(8, top).specific_heat) / peak->height.error, 2);
    }
    assert_near(sqrt(squares[0] / SEEDS), 1, 0.3);
    assert_near(sqrt(squares[1] / SEEDS), 1, 0.3);
}

static void a_sharp_peak_does_not_depend_on_the_traced_points(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_curves) whole =
        curves_of((model){ising, MB_CONTINUOUS, 16, 20000}, 1, 8, (double[]){0.42, 0});
    const mb_feature expected = mb_find_peak(whole, MB_OBS_SPECIFIC_HEAT);
    for (int i = 0; i < 8; i++) {
        ((mb_sampled_density *)whole->densities->pdata[0])->first_beta += 0.001;
        g_autoptr(mb_curves) part =
            mb_curves_new(8, 64, MB_CONTINUOUS, g_ptr_array_ref(whole->densities));
        const mb_feature peak = mb_find_peak(part, MB_OBS_SPECIFIC_HEAT);
        assert_near(mb_propagated_error(&peak.beta) / mb_propagated_error(&expected.beta), 1, 0.03);
    }
}

/* Independent two-level systems. Their specific heat has Schottky's peak at every size. */
static const double SCHOTTKY_BETA = 2.39936;

static void two_levels(GRand *random, double L, double beta, float *values)
{
    const double excited = 1 / (1 + exp(beta));
    values[0] = (float)(excited + mb_test_gaussian(random) * sqrt(excited * (1 - excited)) / L);
    values[1] = 1;
}

/* It spans many histograms, so noise gives it several summits, each of which looks sharp. */
static void a_broad_peak_has_a_broad_error(G_GNUC_UNUSED void **state)
{
    enum { SEEDS = 10, TEMPERATURES = 22 };
    double betas[TEMPERATURES + 1] = {0}, squares = 0;
    for (int t = 0; t < TEMPERATURES; t++)
        betas[t] = 1.4 + 0.11 * t;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(mb_curves) curves =
            curves_of((model){two_levels, MB_NO_TRANSITION, 16, 100}, seed, 40, betas);
        const mb_feature peak = mb_find_peak(curves, MB_OBS_SPECIFIC_HEAT);
        squares += pow((peak.beta.value - SCHOTTKY_BETA) / mb_propagated_error(&peak.beta), 2);
    }
    assert_near(sqrt(squares / SEEDS), 1.1, 0.6);
}

/* A model that scales exactly, with β_c = 1, ν = 0.8 and γ/ν = 1.6. Its energy is a Gaussian. */
static double spread_of(double L)
{
    return 100 * pow(L, 1 / 0.8);
}

static void scaling(GRand *random, double L, double beta, float *values)
{
    const double x = mb_test_gaussian(random) - (beta - 1) * spread_of(L);
    values[0] = (float)(x * spread_of(L) / (L * L));
    values[1] =
        (float)(pow(L, -0.2) * fabs(1 / (1 + exp(2 * x)) + 0.15 * mb_test_gaussian(random)));
}

static void scaling_with_offset(GRand *random, double L, double beta, float *values)
{
    scaling(random, L, beta, values);
    values[0] -= 2;
}

static void a_huge_energy_changes_no_peak(G_GNUC_UNUSED void **state)
{
    const double L = 32768, unit = 1 / spread_of(L);
    const double betas[] = {1 - 2 * unit, 1 - unit, 1, 1 + unit, 0};
    mb_with_error found[2];
    for (int i = 0; i < 2; i++) {
        const model from = {i ? scaling_with_offset : scaling, MB_CONTINUOUS, 16, 400};
        g_autoptr(mb_curves) curves = curves_of(from, 1, L, betas);
        const mb_feature peak = mb_find_peak(curves, MB_OBS_SUSCEPTIBILITY);
        found[i] = mb_with_its_error(&peak.beta);
    }
    assert_near(found[1].value, found[0].value, 0.1 * found[0].error);
    assert_near(found[1].error / found[0].error, 1, 0.05);
}

static GPtrArray *scaling_sizes(guint32 seed, mb_transition_kind transition, double first)
{
    GPtrArray *sizes = no_sizes();
    for (int L = 4; L <= 16; L *= 2) {
        double betas[5] = {0};
        for (int t = 0; t < 4; t++)
            betas[t] = 1 + (first + 1.2 * t) / spread_of(L);
        mb_curves *curves = curves_of((model){scaling, transition, 16, 400}, seed, L, betas);
        for (int side = -1; side <= 1; side++) {
            const double x = side + L / 32.0, tau = pow(L, 2.2) * exp(0.3 * x - 0.5 * x * x);
            const mb_timed_temperature timed = {1 + x / spread_of(L), {tau, 0.01 * tau}};
            g_array_append_val(curves->times, timed);
        }
        g_ptr_array_add(sizes, curves);
    }
    return sizes;
}

static mb_fss *scaling_study(guint32 seed, mb_transition_kind transition, double first)
{
    g_autoptr(GPtrArray) sizes = scaling_sizes(seed, transition, first);
    return mb_fss_analyse(sizes);
}

static void fits_find_the_exponents_within_their_errors(G_GNUC_UNUSED void **state)
{
    enum { SEEDS = 12 };
    const char *const names[] = {"beta_c", "nu", "gamma_over_nu"};
    const double exact[] = {1, 0.8, 1.6}, largest_error[] = {5e-5, 0.02, 0.03};
    double squares = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        g_autoptr(mb_fss) fss = scaling_study(seed, MB_CONTINUOUS, -2.4);
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
            const mb_fit *fit = mb_fss_chosen(fss, names[i]);
            assert_non_null(fit);
            assert_near(fit->result.error, 0, largest_error[i]);
            squares += pow((fit->result.value - exact[i]) / fit->result.error, 2);
        }
        assert_int_equal(fss->crossings->len, 2);
        const mb_with_error crossing = g_array_index(fss->crossings, mb_crossing, 0).beta;
        squares += pow((crossing.value - 1) / crossing.error, 2);
        assert_near(mb_fss_chosen(fss, "z")->result.value, 2.2, 0.04);
    }
    assert_near(sqrt(squares / (4 * SEEDS)), 1, 0.3);
}

static void nothing_is_fitted_without_grounds(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_fss) cold = scaling_study(1, MB_CONTINUOUS, 5);
    assert_int_equal(cold->peaks->len + cold->crossings->len + cold->quantities->len, 0);
    assert_true(has_note(cold, "do not clearly cross") && has_note(cold, "There is no nu"));
    g_autoptr(mb_fss) xy = scaling_study(1, MB_KOSTERLITZ_THOULESS, -2.4);
    assert_int_equal(xy->crossings->len + xy->quantities->len, 0);
    assert_true(xy->peaks->len > 0 && has_note(xy, "Kosterlitz"));
}

static void a_size_that_a_fit_lacks_is_named(G_GNUC_UNUSED void **state)
{
    g_autoptr(GPtrArray) sizes = scaling_sizes(1, MB_CONTINUOUS, -2.4);
    g_array_set_size(((mb_curves *)sizes->pdata[0])->times, 0);
    g_autoptr(mb_fss) fss = mb_fss_analyse(sizes);
    assert_near(mb_fss_chosen(fss, "z")->smallest, 8, 0);
    assert_true(has_note(fss, "The fits of z leave out L = 4,"));
}

static void curves_stop_where_histograms_do_not_overlap(G_GNUC_UNUSED void **state)
{
    const double unit = 1 / spread_of(4);
    for (mb_transition_kind kind = MB_CONTINUOUS; kind <= MB_FIRST_ORDER; kind++) {
        g_autoptr(GPtrArray) sizes = no_sizes();
        g_ptr_array_add(sizes, curves_of((model){scaling, kind, 16, 2000}, 1, 4,
                                         (double[]){1, 1 + unit, 1 + 9 * unit, 0}));
        const double betas[] = {1 + 0.5 * unit, 1 + 9.5 * unit, 1 + 3 * unit, 1 - 2 * unit};
        const size_t supported = kind == MB_FIRST_ORDER ? 1 : 2;
        for (size_t i = 0; i < G_N_ELEMENTS(betas); i++)
            assert_int_equal(isnan(mb_curves_at(sizes->pdata[0], betas[i]).of[0].value) != 0,
                             i >= supported);
        g_autoptr(mb_fss) fss = mb_fss_analyse(sizes);
        assert_true(has_note(fss, "To close a gap"));
    }
}

/* Two Gaussian phases at e = ∓0.25, of equal weight at β = 1. */
static void two_phases(GRand *random, double L, double beta, float *values)
{
    const bool ordered = g_rand_double(random) < 1 / (1 + exp(-0.5 * L * L * (beta - 1)));
    values[0] = (float)((ordered ? -0.25 : 0.25) - (beta - 1) + mb_test_gaussian(random) / L);
    values[1] = (float)(ordered ? 0.9 : 0.1 * g_rand_double(random));
}

static mb_fss *first_order_study(int smallest)
{
    g_autoptr(GPtrArray) sizes = no_sizes();
    for (int L = smallest; L <= 2 * smallest; L += smallest / 2) {
        const double step = 1.5 / (L * L);
        g_ptr_array_add(
            sizes, curves_of((model){two_phases, MB_FIRST_ORDER, 16, 1000}, 1, L,
                             (double[]){1 - step, 1, 1 + step, 1 + 2 * step, 1 + 3 * step, 0}));
    }
    return mb_fss_analyse(sizes);
}

static void a_first_order_transition_gives_its_latent_heat(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_fss) small = first_order_study(4);
    assert_non_null(mb_fss_chosen(small, "beta_c"));
    assert_null(mb_fss_chosen(small, "latent_heat"));
    g_autoptr(mb_fss) fss = first_order_study(12);
    assert_near(mb_fss_chosen(fss, "latent_heat")->result.value, 0.5, 0.005);
    assert_near(mb_fss_chosen(fss, "beta_c")->result.value, 1, 3e-4);
    assert_null(mb_fss_chosen(fss, "nu"));
    assert_true(fss->distributions->len > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reweighted_curves_are_kaufmans),
        cmocka_unit_test(the_peak_is_kaufmans_within_its_errors),
        cmocka_unit_test(a_sharp_peak_does_not_depend_on_the_traced_points),
        cmocka_unit_test(a_broad_peak_has_a_broad_error),
        cmocka_unit_test(a_huge_energy_changes_no_peak),
        cmocka_unit_test(fits_find_the_exponents_within_their_errors),
        cmocka_unit_test(nothing_is_fitted_without_grounds),
        cmocka_unit_test(a_size_that_a_fit_lacks_is_named),
        cmocka_unit_test(curves_stop_where_histograms_do_not_overlap),
        cmocka_unit_test(a_first_order_transition_gives_its_latent_heat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
