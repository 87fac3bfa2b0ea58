/* Wang-Landau sampling: its arithmetic, its windows, and its physics. All runs are seeded. */
#include "bench/config/config.h"
#include "engine/tune/space/space.h"
#include "kernels/wang-landau/model.h"
#include "physics/methods/time_to_error.h"
#include "physics/methods/wang-landau/private.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

/* One program serves all tests on the device. The teams are of two sizes. */
#define SMALL "{'L': 8, 'window': 24, 'walkers': 256}"

static mb_run *new_run(const char *problem, const char *settings)
{
    return mb_test_run_of(&mb_wang_landau, problem, settings);
}

static mb_findings *simulate(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = new_run(problem, settings);
    mb_findings *findings = mb_test_finish(run);
    mb_wang_landau_accuracy(findings);
    return findings;
}

static double log_error(uint32_t word)
{
    return mb_wl_minus_log(word) * MB_WL_UNIT + log((word >> 1 | 1) / 0x1p31);
}

/* What biases ln g is the part of the error that does not average out. */
static void the_integer_logarithm_is_accurate(G_GNUC_UNUSED void **state)
{
    enum { PARTS = 128, SAMPLES = 4096 };
    for (uint32_t part = 0; part < PARTS; part++) {
        double sum = 0;
        for (uint32_t i = 0; i < SAMPLES; i++) {
            uint32_t word = 1U << 31 | part << 24 | i << 12 | (i * 2654435769U) >> 20;
            sum += log_error(word);
            assert_true(fabs(log_error(word >> i % 32)) < 1e-5 && fabs(log_error(word)) < 1e-5);
        }
        assert_true(fabs(sum / SAMPLES) < 1e-6);
    }
    assert_true(fabs(log_error(0)) < 1e-5 && fabs(log_error(UINT32_MAX)) < 1e-5);
}

static void windows_cover_the_spectrum_and_overlap(G_GNUC_UNUSED void **state)
{
    for (int L = 4; L <= 20; L += 2) {
        for (int width = 8; width < 90; width++) {
            for (int tenths = 0; tenths < 10; tenths++) {
                json_auto_t *settings =
                    json_pack("{si si sf}", "L", L, "window", width, "overlap", tenths / 10.0);
                g_autoptr(mb_problem) problem = mb_problem_new(&mb_wang_landau, settings);
                const mb_windows windows = mb_windows_of(problem);
                assert_int_equal(windows.width, MIN(width, L * L + 1));
                assert_int_equal(mb_window_start(windows, windows.count - 1) + windows.width,
                                 L * L + 1);
                for (size_t k = 1; k < windows.count; k++) {
                    size_t stride = mb_window_start(windows, k) - mb_window_start(windows, k - 1);
                    assert_in_range(stride, 1, width - 2);
                    assert_true(stride == 1 || 10 * (width - (int)stride) >= tenths * width);
                }
            }
        }
    }
}

static void walkers_keep_to_their_windows_and_tables_may_wrap(G_GNUC_UNUSED void **state)
{
    enum { STEPS = 3000, WIDTH = 9 };
    json_auto_t *settings = json_pack("{si si si sf si}", "L", 6, "walkers", 40, "window", WIDTH,
                                      "overlap", 0.9, "rounds", 10);
    g_autoptr(mb_problem) problem = mb_problem_new(&mb_wang_landau, settings);
    g_autoptr(mb_state) plain = mb_typical_state(problem, NULL);
    g_autoptr(mb_state) lifted = mb_typical_state(problem, NULL);
    const mb_walk *walk = mb_walk_of(problem);
    const mb_windows windows = mb_windows_of(problem);
    const uint32_t *spins = mb_data(lifted, MB_WL_SPINS);
    const uint32_t *places = mb_data(lifted, MB_WL_PLACE);
    uint32_t *ln_g = mb_data(lifted, MB_WL_LN_G);
    for (size_t cell = 0; cell < lifted->walkers * WIDTH; cell++)
        ln_g[cell] += 0xFEDCBA98U;
    mb_reference(problem, plain, STEPS);
    mb_reference(problem, lifted, STEPS);
    assert_true(mb_state_equal(plain, lifted, MB_LATTICE | MB_TALLY, NULL));
    for (size_t w = 0; w < lifted->walkers; w++) {
        assert_in_range(places[w], 0, WIDTH - 1);
        assert_int_equal(walk->model->bin_of(walk, spins + w * walk->words),
                         mb_window_start(windows, w % windows.count) + places[w]);
    }
    assert_true(mb_audit(problem, plain, STEPS, NULL));
    assert_false(mb_audit(problem, plain, STEPS + 1, NULL));
}

/* Launches are split where a walker's deposits would pass 2³², and where the counter carries. */
static void split_launches_equal_the_reference(G_GNUC_UNUSED void **state)
{
    enum { STEPS = 301 };
    mb_error error = {0};
    g_autoptr(mb_run) run = new_run(SMALL, "{}");
    g_autoptr(mb_state) got = mb_typical_state(run->typed_problem, &error);
    got->first = 1000;
    got->step = (UINT64_C(1) << 34) - 103;
    *(mb_wl_rule *)mb_data(got, MB_WL_RULE) = (mb_wl_rule){7, .increment = 77777777, .shift = 0};
    g_autoptr(mb_state) expected = mb_state_slice(got, 0, got->walkers, &error);
    mb_reference(run->typed_problem, expected, STEPS);
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    assert_ok(mb_instance_load(instance, got, MB_EVERYTHING, &error) &&
                  mb_instance_launch(instance, STEPS, NULL, &error) &&
                  mb_instance_save(instance, got, MB_EVERYTHING, &error) &&
                  mb_state_equal(expected, got, MB_EVERYTHING, &error),
              error);
}

static void a_merge_adds_the_mean_deposit_in_any_unit(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run =
        new_run("{'L': 4, 'walkers': 5}", "{'runs': 2, 'schedule': 'flatness'}");
    mb_wl *method = run->method_data;
    const size_t width = method->view.windows.width;
    const int64_t steep = (INT64_C(1) << 40) + 12345;
    method->ln_g[3] = steep;
    mb_wl_distribute(method, 100);
    const mb_wl_rule rule = *method->view.rule;
    assert_int_equal(rule.shift, 10);
    assert_true(fabs(ldexp(rule.increment * MB_WL_UNIT, 10) - 1) < 1e-5);

    method->view.ln_g[4 * width + 3] += 6 * rule.increment; /* one of three walkers */
    method->view.ln_g[1 * width + 5] += 6 * rule.increment; /* one of two */
    mb_wl_merge(method);
    assert_int_equal(method->ln_g[3], steep + llround(2 / MB_WL_UNIT));
    assert_int_equal(method->ln_g[width + 5], llround(3 / MB_WL_UNIT));
    assert_true(method->visits[3] == 6 && method->visits[width + 5] == 6 && !method->visits[4]);

    method->progress->ln_f = 1e-3; /* now the two walkers of the smaller team share it */
    mb_wl_distribute(method, 100);
    const mb_wl_rule *late = method->view.rule;
    assert_true(fabs(ldexp(late->increment * MB_WL_UNIT, (int)late->shift) / 5e-4 - 1) < 0.02);
    method->view.ln_g[1 * width + 7] += 6 * late->increment;
    mb_wl_merge(method);
    assert_int_equal(method->ln_g[width + 7], llround(3e-3 / MB_WL_UNIT));
}

static void joining_undoes_the_windows_offsets(G_GNUC_UNUSED void **state)
{
    for (const char *const *overlap = (const char *[]){"0", "0.5", "0.9", NULL}; *overlap;
         overlap++) {
        g_autofree char *problem =
            g_strdup_printf("{'L': 6, 'window': 8, 'overlap': %s}", *overlap);
        g_autoptr(mb_run) run = new_run(problem, "{'runs': 2}");
        mb_wl *method = run->method_data;
        const mb_windows windows = method->view.windows;
        for (size_t team = 0; team < method->teams; team++) {
            for (size_t place = 0; place < windows.width; place++) {
                size_t bin = mb_window_start(windows, team % windows.count) + place;
                size_t value = (1 + team / windows.count) * bin * bin + team * 1000;
                method->ln_g[team * windows.width + place] =
                    method->spectrum.open[bin] ? (int64_t)value << 20 : -1;
            }
        }
        g_autofree double *ln_g = mb_wl_join(method);
        for (size_t i = 0; i < 2 * windows.bins; i++) {
            size_t bin = i % windows.bins;
            size_t value = (1 + i / windows.bins) * bin * bin;
            assert_true(!method->spectrum.open[bin] ||
                        fabs(ln_g[i] - ldexp((double)value * MB_WL_UNIT, 20)) < 1e-9);
        }
    }
}

static void inverse_time_finds_the_exact_results(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(SMALL, "{'final_ln_f': 4e-5}");
    assert_ok(!findings->failure.fault, findings->failure);
    assert_int_equal(json_array_size(findings->warnings), 0);
    assert_true(mb_real(findings->summary, "rms_error") < 0.02);
    assert_in_range(100 * mb_test_chi_square(findings, "dos", "ln_g"), 5, 600);
    static const char *const columns[] = {"energy", "specific_heat", "free_energy", "entropy"};
    for (size_t i = 0; i < G_N_ELEMENTS(columns); i++)
        assert_true(mb_test_chi_square(findings, "thermo", columns[i]) < 6);

    size_t last = mb_result_table_rows(mb_findings_find(findings, "schedule")) - 1;
    double steps = *mb_test_cell(findings, "schedule", last - 1, "updates") / 256;
    assert_true(fabs(*mb_test_cell(findings, "schedule", last, "ln_f") * steps - 24) < 1e-9);
    last = mb_result_table_rows(mb_findings_find(findings, "accuracy")) - 1;
    const double *accuracy = mb_test_cell(findings, "accuracy", last, "error");
    assert_true(fabs(accuracy[0] - mb_real(findings->summary, "rms_error")) < 1e-12);
    assert_true(fabs(accuracy[1] - mb_real(findings->summary, "rms_deviation")) < 1e-12);
}

static void the_flatness_schedule_halves_to_the_end(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = simulate(SMALL, "{'schedule': 'flatness'}");
    assert_ok(!findings->failure.fault, findings->failure);
    assert_int_equal(mb_real(findings->summary, "halvings"), 27);
    assert_true(mb_real(findings->summary, "last_ln_f") == 0x1p-26);
    assert_true(mb_real(findings->summary, "rms_deviation") < 0.1);
}

static void a_target_error_ends_the_run_or_fails_it(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) met = simulate(SMALL, "{'target_error': 0.015}");
    assert_ok(!met->failure.fault, met->failure);
    assert_in_range(1000 * mb_real(met->summary, "rms_error"), 7, 14);
    g_autoptr(mb_findings) missed = simulate(SMALL, "{'target_error': 1e-3, 'final_ln_f': 1e-4}");
    assert_contains(missed->failure.text, "above the target of 0.001");
}

static void runs_that_end_too_soon_say_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) cut = simulate(SMALL, "{'max_steps': 200}");
    assert_contains(cut->failure.text, "ln f is still 1 after 200 steps");
    assert_null(mb_findings_find(cut, "dos"));
    g_autoptr(mb_findings) early = simulate(SMALL, "{'final_ln_f': 0.1}");
    mb_test_withheld(cut, "not converged");
    mb_test_withheld(early, "ln f too large");

    /* Many short runs of one walker each have a small error, and all the same bias. */
    g_autoptr(mb_findings) crowd =
        simulate("{'L': 8, 'window': 24, 'walkers': 500}", "{'runs': 100, 'final_ln_f': 1e-4}");
    assert_contains(crowd->failure.text, "still drifts");
    mb_test_withheld(crowd, "ln g still drifts");
}

/* The same crowd meets a loose target long before its bias has gone. */
static void an_automatic_run_outlasts_its_drift(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings =
        simulate("{'L': 8, 'window': 24, 'walkers': 500}", "{'runs': 100, 'target_error': 0.5}");
    assert_ok(!findings->failure.fault, findings->failure);
    assert_true(mb_real(findings->summary, "last_ln_f") < 1e-4);
    assert_true(mb_real(findings->summary, "rms_sigma") < 3);
}

static void analyse_with_a_bias(const void *method, mb_findings *findings)
{
    mb_wl_method.analyse(method, findings);
    const mb_result_table *dos = mb_findings_find(findings, "dos");
    for (size_t row = 0; row < mb_result_table_rows(dos); row++)
        g_array_index(dos->cells, double, 3 * row + 1) += 0.15;
}

static void a_method_that_understates_its_error_is_not_ranked(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run = new_run("{'L': 4, 'walkers': 16}", "{}");
    g_autoptr(mb_queue) queue = mb_test_queue();
    json_auto_t *description = mb_variants_read(&mb_wang_landau, NULL);
    json_auto_t *none = json_object();
    json_auto_t *knobs = mb_space_complete(description, none);
    mb_method method = mb_wl_method;
    mb_simulation simulation = mb_wang_landau_simulation;
    mb_workload biased = mb_wang_landau;
    method.analyse = analyse_with_a_bias;
    simulation.method = &method;
    biased.simulation = &simulation;
    g_autoptr(mb_problem) problem = mb_problem_new(&biased, run->problem);
    const mb_task task = {problem,       knobs, queue, .seconds = 1e9, .simulation = run->settings,
                          .target = 0.05};
    mb_solution solution = {0};
    mb_error error = {0};
    assert_false(mb_ising_time_to_error(16, 1, &task, &solution, &error));
    assert_contains(error.text, "runs that claim an error of 0.05 are off the exact ln g by 0.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_integer_logarithm_is_accurate),
        cmocka_unit_test(windows_cover_the_spectrum_and_overlap),
        cmocka_unit_test(walkers_keep_to_their_windows_and_tables_may_wrap),
        cmocka_unit_test(split_launches_equal_the_reference),
        cmocka_unit_test(a_merge_adds_the_mean_deposit_in_any_unit),
        cmocka_unit_test(joining_undoes_the_windows_offsets),
        cmocka_unit_test(inverse_time_finds_the_exact_results),
        cmocka_unit_test(the_flatness_schedule_halves_to_the_end),
        cmocka_unit_test(a_target_error_ends_the_run_or_fails_it),
        cmocka_unit_test(runs_that_end_too_soon_say_so),
        cmocka_unit_test(an_automatic_run_outlasts_its_drift),
        cmocka_unit_test(a_method_that_understates_its_error_is_not_ranked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
