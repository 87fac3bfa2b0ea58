/* The physics of the multicanonical method, and the loop that runs it. All runs are seeded. */
#include "kernels/common/muca.h"
#include "tests/support/enumeration.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

/* Two problems and two methods, so that three programs serve all tests. */
#define TINY "{'L': 4, 'walkers': 2000, 'group_size': 64}"
#define SMALL "{'L': 8, 'walkers': 2048, 'group_size': 64}"

static mb_findings *simulate(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run(problem, settings);
    return mb_test_finish(run);
}

static void assert_exact_within_errors(const mb_findings *findings)
{
    assert_ok(!findings->failure.fault, findings->failure);
    double chi_square = mb_test_chi_square(findings, "dos", "ln_g");
    assert_true(chi_square > 0.05 && chi_square < 6);
    assert_true(mb_real(findings->summary, "rms_error") < 0.05);
}

static void the_default_method_finds_the_exact_results(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(SMALL, "{'production': 100000000}");
    assert_exact_within_errors(findings);
    assert_int_equal(json_array_size(findings->warnings), 0);
    static const char *const columns[] = {"energy", "specific_heat", "free_energy", "entropy"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        assert_true(mb_test_chi_square(findings, "thermo", columns[i]) < 6);

    /* In a random walk between two walls, a round trip takes twelve autocorrelation times. */
    double tau = mb_real(findings->summary, "autocorrelation_steps");
    assert_in_range(mb_real(findings->summary, "round_trip_steps") / tau, 6, 50);
    assert_in_range(tau, 500, 3000);
}

static void cudamucas_method_finds_them_too(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(TINY, "{'method': 'cudamuca'}");
    assert_exact_within_errors(findings);
}

static void magnetisation_agrees_with_enumeration(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings =
        simulate(TINY, "{'magnetisation': true, 'production': 30000000, 'beta_points': 5}");
    const mb_series *thermo = mb_findings_find(findings, "thermo");
    for (size_t i = 0; i < 5; i++) {
        const double *row = mb_series_row(thermo, i);
        double sums[5] = {0};
        for (uint32_t spins = 0; spins < 1 << 16; spins++) {
            double term = exp(-2 * row[0] * mb_test_broken_bonds(spins, 4));
            for (int power = 0; power < 5; power++) {
                sums[power] += term;
                term *= fabs(__builtin_popcount(spins) / 8.0 - 1);
            }
        }
        double m = sums[1] / sums[0];
        const double exact[] = {m, row[0] * 16 * (sums[2] / sums[0] - m * m),
                                1 - sums[4] * sums[0] / (3 * sums[2] * sums[2])};
        for (size_t k = 0; k < 3; k++)
            assert_true(fabs(row[9 + 2 * k] - exact[k]) < 4 * row[10 + 2 * k] &&
                        row[10 + 2 * k] < 0.03);
    }
}

static void windows_hold_only_what_they_can_know(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) low = simulate(SMALL, "{'energy_max': -30, 'production': 20000000}");
    assert_exact_within_errors(low);
    assert_true(mb_series_row(mb_findings_find(low, "dos"), 0)[1] == M_LN2);
    assert_in_range(mb_series_rows(mb_findings_find(low, "thermo")), 30, 60);
    assert_true(mb_test_chi_square(low, "thermo", "entropy") < 6);
    assert_contains(json_string_value(json_array_get(low->warnings, 0)), "leaves out");

    g_autoptr(mb_findings) middle =
        simulate(SMALL, "{'energy_min': -90, 'energy_max': 60, 'production': 20000000}");
    assert_exact_within_errors(middle);
    const mb_series *dos = mb_findings_find(middle, "dos");
    assert_true(mb_series_row(dos, 0)[0] == -88 && mb_series_rows(dos) == 38);
    assert_true(mb_test_chi_square(middle, "thermo", "energy") < 6);
    assert_true(isnan(mb_series_row(mb_findings_find(middle, "thermo"), 0)[5]));
}

static void production_ends_at_the_target_or_fails(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) met = simulate(TINY, "{'target_error': 0.002}");
    assert_exact_within_errors(met);
    assert_in_range(1e6 * mb_real(met->summary, "rms_error"), 1200, 2000);
    assert_true(mb_real(met->summary, "halves_sigma") < 3);

    g_autoptr(mb_findings) missed = simulate(TINY, "{'target_error': 0.002, 'production': 400000}");
    assert_contains(missed->failure.text, "above the target");
    assert_true(mb_real(missed->summary, "production_steps") == 200);
}

static void failures_give_no_density(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) early = simulate(SMALL, "{'max_iterations': 12}");
    assert_contains(early->failure.text, "did not converge in 12");
    assert_null(mb_findings_find(early, "dos"));
    assert_non_null(mb_findings_find(early, "weights"));

    g_autoptr(mb_findings) brief =
        simulate("{'L': 8, 'walkers': 128, 'group_size': 64}", "{'production': 1}");
    assert_contains(brief->failure.text, "too short");
    assert_null(mb_findings_find(brief, "dos"));
}

static mb_run *chilled;
static const mb_simulation *unchanged;

/* After the last iteration, put every walker in the ground state. */
static mb_stretch next_from_a_cold_start(void *method)
{
    bool converged = mb_muca_converged(method);
    mb_stretch stretch = unchanged->next(method);
    if (converged || !mb_muca_converged(method))
        return stretch;
    for (size_t i = 0; i < chilled->kept.state->field_count; i++) {
        const mb_field *field = &chilled->kept.state->fields[i];
        if (field->role & (MB_LATTICE | MB_SUMMARY))
            memset(field->data, 0, field->size * field->count);
    }
    stretch.load |= MB_LATTICE | MB_SUMMARY;
    return stretch;
}

static mb_findings *simulate_from_a_cold_start(const char *settings)
{
    g_autoptr(mb_run) run = chilled = mb_test_run(SMALL, settings);
    unchanged = run->simulation;
    mb_simulation changed = *unchanged;
    changed.next = next_from_a_cold_start;
    run->simulation = &changed;
    mb_findings *findings = mb_test_finish(run);
    run->simulation = unchanged;
    return findings;
}

static void too_little_thermalisation_is_noticed(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) hasty =
        simulate_from_a_cold_start("{'thermalisation': 0, 'production': 20000000}");
    assert_int_equal(json_array_size(hasty->warnings), 2);
    assert_contains(json_string_value(json_array_get(hasty->warnings, 1)), "off the exact");
    assert_contains(json_string_value(json_array_get(hasty->warnings, 0)), "two halves");
    assert_true(mb_real(hasty->summary, "balance_sigma") > 3);
    g_autoptr(mb_findings) patient =
        simulate_from_a_cold_start("{'thermalisation': 20000, 'production': 20000000}");
    assert_int_equal(json_array_size(patient->warnings), 0);
}

static bool go_on_briefly(G_GNUC_UNUSED const mb_run *run, void *launches)
{
    return (*(int *)launches)-- > 0;
}

/* Each leg has a new run and a new instance, whose short first launches end inside stretches. */
static mb_findings *simulate_in_legs(const char *settings, int *legs)
{
    g_autofree char *folder = g_dir_make_tmp("legs-XXXXXX", NULL);
    mb_findings *findings = NULL;
    for (*legs = 0; !findings; ++*legs) {
        g_autoptr(mb_run) run = mb_test_run(TINY, settings);
        g_autoptr(mb_instance) instance = mb_test_instance(run);
        mb_error error = {0};
        int launches = 1 + *legs % 7;
        const mb_run_control control = {folder, .go_on = go_on_briefly, .data = &launches};
        assert_ok(mb_run_restore(run, folder, &(bool){0}, &error), error);
        if (run->finished)
            findings = mb_test_finish(run);
        assert_ok(mb_run_continue(run, instance, &control, &error), error);
    }
    g_autofree char *last = g_build_filename(folder, MB_CHECKPOINT_FILE, NULL);
    g_autofree char *previous = g_build_filename(folder, MB_PREVIOUS_CHECKPOINT_FILE, NULL);
    assert_true(g_unlink(last) == 0 && g_unlink(previous) == 0 && g_rmdir(folder) == 0);
    return findings;
}

static void a_run_cut_anywhere_gives_the_same_bits(G_GNUC_UNUSED void **state)
{
    static const char *const settings[] = {
        "{'magnetisation': true, 'target_error': 0.01}",
        "{'method': 'cudamuca', 'production': 300000, 'thermalisation': 50}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        int legs = 0;
        g_autoptr(mb_findings) whole = simulate(TINY, settings[i]);
        g_autoptr(mb_findings) cut = simulate_in_legs(settings[i], &legs);
        assert_true(legs > 10 && json_equal(whole->summary, cut->summary));
        assert_non_null(mb_findings_find(cut, "dos"));
        for (guint k = 0; k < whole->series->len; k++) {
            const GArray *expected = ((mb_series *)whole->series->pdata[k])->cells;
            const GArray *got = ((mb_series *)cut->series->pdata[k])->cells;
            assert_int_equal(expected->len, got->len);
            assert_memory_equal(expected->data, got->data, got->len * sizeof(double));
        }
    }
}

static bool add_a_count(const mb_run *run, G_GNUC_UNUSED void *data)
{
    ++*(uint64_t *)mb_state_field(run->kept.state, "tally")->data;
    return true;
}

static void a_miscount_ends_the_run(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run(TINY, "{}");
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    mb_error error = {0};
    assert_false(mb_run_continue(run, instance, &(mb_run_control){.go_on = add_a_count}, &error));
    assert_contains(error.text, "miscounted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_method_finds_the_exact_results),
        cmocka_unit_test(cudamucas_method_finds_them_too),
        cmocka_unit_test(magnetisation_agrees_with_enumeration),
        cmocka_unit_test(windows_hold_only_what_they_can_know),
        cmocka_unit_test(production_ends_at_the_target_or_fails),
        cmocka_unit_test(failures_give_no_density),
        cmocka_unit_test(too_little_thermalisation_is_noticed),
        cmocka_unit_test(a_run_cut_anywhere_gives_the_same_bits),
        cmocka_unit_test(a_miscount_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
