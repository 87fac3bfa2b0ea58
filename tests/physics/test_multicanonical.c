/* The physics of the multicanonical method, and the loop that runs it. All runs are seeded. */
#include "kernels/families/muca/walk.h"
#include "physics/exact/exact.h"
#include "physics/methods/multicanonical/private.h"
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

static mb_muca_values *settings_of(const mb_run *run)
{
    return run->typed_settings;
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

static double steps_before_production(const mb_findings *findings)
{
    return mb_real(findings->summary, "iteration_steps") +
           mb_real(findings->summary, "thermalisation_steps");
}

static double last_deviation_from_flat(const mb_findings *findings)
{
    const size_t last = (size_t)mb_real(findings->summary, "iterations") - 1;
    return *mb_test_cell(findings, "convergence", last, "deviation");
}

static void few_walkers_spend_most_flips_on_production(G_GNUC_UNUSED void **state)
{
    const char *const few = "{'L': 8, 'walkers': 256, 'group_size': 64}";
    g_autoptr(mb_findings) brief = simulate(few, "{'production': 4000000}");
    assert_ok(!brief->failure.fault, brief->failure);
    assert_true(steps_before_production(brief) < mb_real(brief->summary, "production_steps") / 2);
    assert_true(last_deviation_from_flat(brief) > 0.2);

    g_autoptr(mb_findings) asked = simulate(few, "{'production': 4000000, 'flatness': 0.2}");
    assert_true(last_deviation_from_flat(asked) <= 0.2);
    g_autoptr(mb_findings) weights_alone = simulate(few, "{'production': 0}");
    assert_true(last_deviation_from_flat(weights_alone) <= 0.2);
}

static void the_problem_follows_from_the_settings(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *problem, *settings;
        int walkers;
        const char *site_order;
    } cases[] = {
        {"{'L': 8}", "{}", 2048, "checkerboard"},
        {"{'L': 8, 'site_order': 'random'}", "{'target_error': 0.04}", 256, "random"},
        {"{'L': 8}", "{'target_error': 0.005}", 4096, "checkerboard"},
        {"{'L': 8}", "{'target_error': 0.0001}", 65536, "checkerboard"},
        {"{'L': 128}", "{'target_error': 0.0001}", 32768, "checkerboard"},
        {"{'L': 8}", "{'target_error': 0.0001, 'energy_max': -30}", 2048, "checkerboard"},
        {"{'L': 8}", "{'target_error': 0.0001, 'production': 1000000}", 2048, "checkerboard"},
        {"{'L': 8, 'group_size': 128}", "{'target_error': 0.04}", 2048, "checkerboard"},
        {"{'L': 8}", "{'target_error': 0.04, 'method': 'cudamuca'}", 2048, "random"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_run) run = mb_test_run(cases[i].problem, cases[i].settings);
        assert_int_equal(mb_int(run->problem, "walkers"), cases[i].walkers);
        assert_string_equal(mb_text(run->problem, "site_order"), cases[i].site_order);
    }
}

static void the_split_of_steps_adds_up_to_the_run(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run(TINY, "{}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    mb_step_split split = {0};
    assert_true(run->method->split_steps(run->method_data, &split));
    assert_near(split.fixed, steps_before_production(findings), 0);
    assert_near(split.fixed + split.shared / 2000, (double)run->steps, 0);
}

static void cudamucas_method_finds_them_too(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(TINY, "{'method': 'cudamuca'}");
    assert_exact_within_errors(findings);
}

/* The 4 × 4 lattice's row of `thermo`, from sums that do not cancel at any β. */
static void assert_enumerated(const mb_findings *findings, size_t row)
{
    const double beta = mb_test_thermo(findings, row, "beta");
    long double excited = 0; /* the weight of all but the two ground states */
    long double bonds[3] = {0};
    long double lack[3] = {0}; /* the moments of 1 − |m| */
    long double m2 = 0;
    long double m4 = 0;
    for (uint32_t spins = 0; spins < 1 << 16; spins++) {
        const unsigned broken = mb_test_broken_bonds(spins, 4);
        const long double weight = exp(-2 * beta * broken);
        const double m = fabs(__builtin_popcount(spins) / 8.0 - 1);
        excited += broken ? weight : 0;
        bonds[1] += weight * broken;
        bonds[2] += weight * broken * broken;
        lack[1] += weight * (1 - m);
        lack[2] += weight * (1 - m) * (1 - m);
        m2 += weight * m * m;
        m4 += weight * m * m * m * m;
    }
    const long double z = 2 + excited;
    const struct {
        const char *column;
        long double value;
    } exact[] = {
        {"energy", bonds[1] / z / 8 - 2},
        {"specific_heat", beta * beta * (bonds[2] - bonds[1] * bonds[1] / z) / z / 4},
        {"free_energy", -2 - logl(z) / (16 * beta)},
        {"entropy", (logl(z) + 2 * beta * bonds[1] / z) / 16},
        {"abs_m", 1 - lack[1] / z},
        {"susceptibility", 16 * beta * (lack[2] - lack[1] * lack[1] / z) / z},
        {"binder", 1 - m4 * z / (3 * m2 * m2)},
        {"susceptibility_hot", 16 * beta * m2 / z},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(exact); i++) {
        const double value = (double)exact[i].value;
        assert_true(mb_test_cell(findings, "thermo", row, exact[i].column)[1] > 0);
        mb_test_within_errors(findings, row, exact[i].column, value, 0,
                              fmax(0.2 * fabs(value), beta < 0.1 ? 0.01 : 1e-289));
    }
    assert_string_equal(mb_result_table_status(mb_findings_find(findings, "thermo"), row),
                        MB_ROW_OK);
}

static void every_column_agrees_with_enumeration_at_any_temperature(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run =
        mb_test_run(TINY, "{'magnetisation': true, 'production': 30000000, 'beta_points': 1}");
    static const double betas[] = {1e-6, 0.01, 0.25, 0.5, 1, 2, 4, 5, 12, 60, 88, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(betas); i++) {
        settings_of(run)->betas.min = betas[i];
        g_autoptr(mb_findings) findings = mb_test_finish(run);
        assert_enumerated(findings, 0);
    }
}

/* The last of the 32 groups is small. */
static void the_samples_give_the_errors(G_GNUC_UNUSED void **state)
{
    enum { GROUPS = 32, LEVELS = 15 };
    g_autoptr(mb_findings) findings =
        simulate(TINY, "{'magnetisation': true, 'production': 3000000}");
    const mb_npy *samples = mb_findings_find_array(findings, "jackknife");
    assert_memory_equal(samples->shape, ((size_t[]){1 + GROUPS, LEVELS, 5}), 3 * sizeof(size_t));
    const double(*cells)[LEVELS][5] = samples->data;
    const json_t *factors = json_object_get(findings->summary, "jackknife_factors");
    const struct {
        const char *table, *name;
        size_t column;
    } kept[] = {{"dos", "ln_g", 0}, {"moments", "abs_m", 2}, {"moments", "m4", 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(kept); i++) {
        for (size_t row = 0; row < LEVELS; row++) {
            const double value = cells[0][row][kept[i].column];
            double squares = 0;
            for (size_t k = 0; k < GROUPS; k++)
                squares += json_number_value(json_array_get(factors, k)) *
                           pow(cells[1 + k][row][kept[i].column] - value, 2);
            const double *stated = mb_test_cell(findings, kept[i].table, row, kept[i].name);
            assert_near(value, stated[0], 0);
            assert_near(sqrt(squares), stated[1], 1e-12);
        }
    }
    /* The first excited states have one flipped spin. */
    assert_near(*mb_test_cell(findings, "moments", 1, "m2"), pow(14.0 / 16, 2), 1e-12);
}

static void windows_hold_only_what_they_can_know(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) low = simulate(SMALL, "{'energy_max': -30, 'production': 20000000}");
    assert_exact_within_errors(low);
    assert_true(mb_result_table_row(mb_findings_find(low, "dos"), 0)[1] == M_LN2);
    assert_in_range(mb_result_table_rows(mb_findings_find(low, "thermo")), 30, 60);
    assert_true(mb_test_chi_square(low, "thermo", "entropy") < 6);
    assert_contains(json_string_value(json_array_get(low->warnings, 0)), "leaves out");

    g_autoptr(mb_findings) middle =
        simulate(SMALL, "{'energy_min': -90, 'energy_max': 60, 'production': 20000000}");
    assert_exact_within_errors(middle);
    const mb_result_table *dos = mb_findings_find(middle, "dos");
    assert_true(mb_result_table_row(dos, 0)[0] == -88 && mb_result_table_rows(dos) == 38);
    assert_true(mb_test_chi_square(middle, "thermo", "energy") < 6);
    assert_true(isnan(mb_result_table_row(mb_findings_find(middle, "thermo"), 0)[5]));

    g_autoptr(mb_findings) asked =
        simulate(SMALL, "{'energy_max': -30, 'production': 2000000, 'beta_min': 0.1}");
    const mb_result_table *thermo = mb_findings_find(asked, "thermo");
    assert_contains(asked->failure.text, "reaches past the energy window");
    assert_string_equal(mb_result_table_status(thermo, 0), "outside the energy window");
    assert_true(isnan(mb_test_thermo(asked, 0, "energy")));
    assert_string_equal(mb_result_table_status(thermo, 99), MB_ROW_OK);
    assert_contains(asked->failure.text, "beta_max to auto");

    g_autoptr(mb_findings) narrow = simulate(
        SMALL, "{'energy_min': -100, 'energy_max': -40, 'production': 2000000, 'beta_min': 0.1}");
    assert_contains(narrow->failure.text, "It does at every temperature");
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
    mb_test_withheld(early, "weights not converged");
    assert_non_null(mb_findings_find(early, "weights"));

    g_autoptr(mb_findings) brief =
        simulate("{'L': 8, 'walkers': 128, 'group_size': 64}", "{'production': 1}");
    assert_contains(brief->failure.text, "too short");
    assert_null(mb_findings_find(brief, "dos"));
    mb_test_withheld(brief, "production too short");
}

static mb_run *chilled;

/* After the last iteration, put every walker in the ground state. */
static mb_segment next_from_a_cold_start(void *method)
{
    bool converged = mb_muca_converged(method);
    mb_segment segment = mb_muca_method.next(method);
    if (converged || !mb_muca_converged(method))
        return segment;
    for (size_t i = 0; i < chilled->checkpoint.state->field_count; i++) {
        const mb_field *field = &chilled->checkpoint.state->fields[i];
        if (field->role & (MB_LATTICE | MB_SUMMARY))
            memset(field->data, 0, field->size * field->count);
    }
    segment.load |= MB_LATTICE | MB_SUMMARY;
    return segment;
}

static mb_findings *finish_from_a_cold_start(mb_run *run)
{
    chilled = run;
    mb_method changed = mb_muca_method;
    changed.next = next_from_a_cold_start;
    run->method = &changed;
    mb_findings *findings = mb_test_finish(run);
    run->method = &mb_muca_method;
    return findings;
}

static void
too_little_thermalisation_gives_no_results_until_it_is_raised(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run(SMALL, "{'thermalisation': 0, 'production': 20000000}");
    g_autoptr(mb_findings) hasty = finish_from_a_cold_start(run);
    assert_contains(hasty->failure.text, "two halves");
    assert_contains(hasty->failure.text, "Raise simulation.thermalisation above 0");
    mb_test_withheld(hasty, "not in equilibrium");
    assert_true(mb_real(hasty->summary, "balance_sigma") > 3);

    mb_error error = {0};
    run->checkpoint.recorded = json_copy(run->checkpoint.identity);
    json_object_set_new(run->checkpoint.identity, "simulation.thermalisation", json_integer(1));
    settings_of(run)->thermalisation = 1;
    assert_ok(run->method->resume(run->method_data, &run->checkpoint, &run->segment, &error),
              error);
    run->finished = false;
    g_autoptr(mb_findings) patient = mb_test_finish(run);
    assert_exact_within_errors(patient);
    assert_true(mb_real(patient->summary, "thermalisation_steps") ==
                mb_real(hasty->summary, "production_steps"));
}

/* The model's guess of its relaxation is far too short. */
static mb_findings *simulate_with_a_guess(double relaxation)
{
    g_autoptr(mb_run) run = mb_test_run(SMALL, "{}");
    mb_muca_model *model = &((mb_muca *)run->method_data)->model;
    model->relaxation = relaxation;
    model->relaxation_is_known = false;
    model->least_thermalisation = 0;
    settings_of(run)->flatness = 0.9;
    return finish_from_a_cold_start(run);
}

static void automatic_lengths_grow_up_to_their_cap(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) grown = simulate_with_a_guess(200);
    assert_ok(!grown->failure.fault, grown->failure);
    assert_true(mb_test_chi_square(grown, "dos", "ln_g") < 6);
    const double tau = mb_real(grown->summary, "autocorrelation_steps");
    assert_true(tau > 200 && mb_real(grown->summary, "thermalisation_steps") > tau);
    assert_true(mb_real(grown->summary, "production_steps") >= 5 * tau);

    g_autoptr(mb_findings) capped = simulate_with_a_guess(4);
    assert_true(capped->failure.fault && isnan(mb_test_thermo(capped, 40, "energy")));
    assert_true(mb_real(capped->summary, "production_steps") == 64 * 20);
}

static void an_automatic_production_covers_the_magnetisation(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run("{'L': 8, 'walkers': 32, 'group_size': 2}",
                                        "{'magnetisation': true, 'target_error': 10}");
    ((mb_muca *)run->method_data)->model.relaxation =
        1024; /* a pilot of 16 samples for each walker */
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_ok(!findings->failure.fault, findings->failure);
    assert_true(mb_real(findings->summary, "production_steps") > 20000);
    assert_true(mb_test_thermo(findings, 99, "abs_m") > 0.99);
}

static void a_density_that_is_off_the_exact_one_is_withheld(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(TINY, "{}");
    *(double *)mb_test_cell(findings, "dos", 3, "ln_g") += 0.5;
    g_autoptr(mb_exact_dos) exact = mb_beale(4);
    mb_exact_compare(4, exact, findings);
    assert_contains(findings->failure.text, "off the exact result");
    mb_test_withheld(findings, "off the exact result");
}

static bool continue_briefly(G_GNUC_UNUSED const mb_run *run, void *launches)
{
    return (*(int *)launches)-- > 0;
}

/* Each leg has a new run and a new instance, whose short first launches end inside segments. */
static mb_findings *simulate_in_legs(const char *settings, int *legs)
{
    g_autofree char *folder = g_dir_make_tmp("legs-XXXXXX", NULL);
    mb_findings *findings = NULL;
    for (*legs = 0; !findings; ++*legs) {
        g_autoptr(mb_run) run = mb_test_run(TINY, settings);
        g_autoptr(mb_instance) instance = mb_test_instance(run);
        mb_error error = {0};
        int launches = 1 + *legs % 7;
        const mb_run_control control = {folder, .should_continue = continue_briefly,
                                        .data = &launches};
        assert_ok(mb_run_restore(run, folder, &error), error);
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
            const GArray *expected = ((mb_result_table *)whole->series->pdata[k])->cells;
            const GArray *got = ((mb_result_table *)cut->series->pdata[k])->cells;
            assert_int_equal(expected->len, got->len);
            assert_memory_equal(expected->data, got->data, got->len * sizeof(double));
        }
    }
}

static bool add_a_count(const mb_run *run, G_GNUC_UNUSED void *data)
{
    ++*(uint64_t *)mb_data(run->checkpoint.state, MB_WALK_TALLY);
    return true;
}

static void a_miscount_ends_the_run(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = mb_test_run(TINY, "{}");
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    mb_error error = {0};
    assert_false(
        mb_run_continue(run, instance, &(mb_run_control){.should_continue = add_a_count}, &error));
    assert_contains(error.text, "miscounted");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_method_finds_the_exact_results),
        cmocka_unit_test(few_walkers_spend_most_flips_on_production),
        cmocka_unit_test(the_problem_follows_from_the_settings),
        cmocka_unit_test(the_split_of_steps_adds_up_to_the_run),
        cmocka_unit_test(cudamucas_method_finds_them_too),
        cmocka_unit_test(every_column_agrees_with_enumeration_at_any_temperature),
        cmocka_unit_test(the_samples_give_the_errors),
        cmocka_unit_test(windows_hold_only_what_they_can_know),
        cmocka_unit_test(production_ends_at_the_target_or_fails),
        cmocka_unit_test(failures_give_no_density),
        cmocka_unit_test(too_little_thermalisation_gives_no_results_until_it_is_raised),
        cmocka_unit_test(automatic_lengths_grow_up_to_their_cap),
        cmocka_unit_test(an_automatic_production_covers_the_magnetisation),
        cmocka_unit_test(a_density_that_is_off_the_exact_one_is_withheld),
        cmocka_unit_test(a_run_cut_anywhere_gives_the_same_bits),
        cmocka_unit_test(a_miscount_ends_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
