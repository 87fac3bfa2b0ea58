/* The XY model's trajectories: the tolerance, the integrator's invariants, and the physics. */
#include "bench/config/config.h"
#include "engine/tune/space/space.h"
#include "engine/workload/instance.h"
#include "kernels/xy-hmc/model.h"
#include "tests/support/simulate.h"
#include "tests/support/tolerance.h"

#include <math.h>

static const mb_workload *const workload = &mb_xy_hmc;

static mb_problem *problem_of(const char *precision, int walkers, int leaps)
{
    json_auto_t *given = json_pack("{ss si si si}", "precision", precision, "L", 16, "walkers",
                                   walkers, "leapfrog_steps", leaps);
    mb_error error = {0};
    json_auto_t *problem = mb_settings_complete(workload->settings, given, &error);
    assert_ok(problem && mb_workload_check(workload, problem, NULL, &error), error);
    return mb_problem_new(workload, problem);
}

static uint64_t *angles_of(const mb_state *state)
{
    return mb_data(state, MB_XY_ANGLES_FIELD);
}

/* The typical state after the reference's steps, with β changed by a fraction. */
static mb_state *advanced(const mb_problem *problem, double beta_error)
{
    mb_state *state = mb_typical_state(problem, NULL);
    assert_non_null(state);
    mb_xy_motion_of(state)->beta *= 1 + beta_error;
    mb_reference(problem, state, MB_XY_VERIFIED_STEPS);
    return state;
}

static void test_planted_errors_break_the_tolerance(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *precision;
        double beta_error, shift;
    } cases[] = {{"double", 1e-11, 2e-13}, {"single", 1e-3, 3e-5}, {"fast", 1e-2, 6e-4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_problem) problem = problem_of(cases[i].precision, 3, 20);
        g_autoptr(mb_state) expected = advanced(problem, 0);
        g_autoptr(mb_state) colder = advanced(problem, cases[i].beta_error);
        assert_caught(problem, expected, colder, "from the reference's");

        g_autoptr(mb_state) got = advanced(problem, 0);
        const uint64_t half = (uint64_t)(cases[i].shift / 2 / G_PI * 0x1p63);
        angles_of(got)[300] += half;
        assert_true(mb_agree(problem, expected, got, MB_LATTICE, NULL));
        angles_of(got)[300] += half;
        assert_caught(problem, expected, got, "walker 1: angle 44 lies");
    }
}

static void test_every_sum_and_outcome_is_checked(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_problem) problem = problem_of("single", 3, 20);
    g_autoptr(mb_state) expected = advanced(problem, 0);
    g_autoptr(mb_state) got = advanced(problem, 0);
    for (size_t w = 0; w < 3; w++) {
        for (size_t k = 0; k < MB_XY_SUMS + MB_XY_OUTCOMES; k++) {
            int64_t *value =
                k < MB_XY_SUMS ? &mb_xy_sums(got, w)[k] : &mb_xy_outcome(got, w)[k - MB_XY_SUMS];
            *value += MB_XY_UNIT / 1000;
            assert_caught(problem, expected, got, "walker");
            *value -= MB_XY_UNIT / 1000;
        }
    }
    assert_true(mb_agree(problem, expected, got, ROLES, NULL));
    assert_true(mb_audit(problem, got, MB_XY_VERIFIED_STEPS, NULL));
    assert_false(mb_audit(problem, got, MB_XY_VERIFIED_STEPS + 1, NULL));
}

/* One variant, built once: no other setting here is compiled. */
static mb_queue *queue;
static json_t *knobs;
static mb_program *program;

static int build(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_problem) problem = problem_of("single", 1, 1);
    json_auto_t *description = mb_variants_read(workload, NULL);
    json_auto_t *named = json_pack("{ss ss si si si}", "fusion", "fused", "packing", "replicas",
                                   "lanes", 8, "tile_width", 16, "tile_height", 4);
    knobs = mb_space_complete(description, named);
    queue = mb_test_queue();
    program = mb_instance_build(queue, workload, problem->json, knobs, NULL, NULL);
    return !program;
}

static int release(G_GNUC_UNUSED void **state)
{
    mb_program_free(program);
    mb_queue_close(queue);
    json_decref(knobs);
    return 0;
}

static void advance(const mb_problem *problem, mb_state *state, uint64_t steps)
{
    mb_error error = {0};
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, queue, program, problem, knobs, &error);
    assert_ok(instance && mb_instance_advance(instance, steps, NULL, &error) &&
                  mb_instance_save(instance, state, ROLES, &error),
              error);
}

static mb_state *first_state(const mb_problem *problem)
{
    mb_state *state = mb_blank_state(problem, MB_EVERYTHING, NULL);
    mb_xy_first_state(problem, state);
    return state;
}

static mb_state *thermalised(const mb_problem *problem)
{
    mb_state *state = first_state(problem);
    advance(problem, state, 100);
    return state;
}

static mb_state *copy_of(const mb_state *state)
{
    return mb_state_slice(state, 0, state->walkers, NULL);
}

/* Verification scripts the verdicts. These are real ones, after trajectories of full length. */
static void test_verdicts_are_the_references(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_problem) problem = problem_of("single", 101, 20);
    g_autoptr(mb_state) got = thermalised(problem);
    g_autoptr(mb_state) expected = copy_of(got);
    advance(problem, got, 1);
    mb_reference(problem, expected, 1);
    int64_t moved = 0;
    for (size_t w = 0; w < got->walkers; w++) {
        assert_true(fabs(mb_xy_delta_h(got, w) - mb_xy_delta_h(expected, w)) < 1e-3);
        assert_int_equal(mb_xy_outcome(got, w)[MB_XY_MOVED],
                         mb_xy_outcome(expected, w)[MB_XY_MOVED]);
        moved += mb_xy_outcome(got, w)[MB_XY_MOVED];
    }
    assert_in_range(moved, 60, 95);
    assert_true(mb_xy_deviation(expected, got) < 1e-3);
}

/* The way out is so long that the reference ends somewhere else altogether. */
static void test_trajectories_run_back_to_the_bit(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_problem) problem = problem_of("single", 8, 1000);
    g_autoptr(mb_state) start = first_state(problem);
    mb_xy_motion_of(start)->rule = MB_XY_ALWAYS;
    g_autoptr(mb_state) out = copy_of(start);
    g_autoptr(mb_state) elsewhere = copy_of(start);
    advance(problem, out, 1);
    mb_reference(problem, elsewhere, 1);
    assert_true(mb_xy_deviation(start, out) > 3 && mb_xy_deviation(elsewhere, out) > 3);

    mb_error error = {0};
    g_autoptr(mb_instance) instance =
        mb_instance_holding(start, queue, program, problem, knobs, &error);
    assert_ok(instance, error);
    mb_xy_there_and_back(mb_instance_host(instance));
    assert_ok(mb_instance_save(instance, out, ROLES, &error) &&
                  mb_state_equal(start, out, MB_LATTICE, &error),
              error);
    for (size_t w = 0; w < out->walkers; w++)
        assert_true(mb_xy_outcome(out, w)[MB_XY_MOVED] == 1 && mb_xy_delta_h(out, w) == 0);
}

static void test_the_change_falls_as_the_step_squared(G_GNUC_UNUSED void **state)
{
    enum { WALKERS = 128 };
    g_autoptr(mb_problem) usual = problem_of("single", WALKERS, 20);
    g_autoptr(mb_state) warm = thermalised(usual);
    double before = NAN;
    for (int leaps = 16; leaps <= 256; leaps *= 2) {
        g_autoptr(mb_problem) problem = problem_of("single", WALKERS, leaps);
        mb_problem_set(problem, &((mb_xy *)problem->values)->jitter, json_real(0));
        g_autoptr(mb_state) moved = copy_of(warm);
        mb_xy_motion_of(moved)->step_size = 2.0 / leaps;
        advance(problem, moved, 1);
        double square = 0;
        for (size_t w = 0; w < WALKERS; w++)
            square += pow(mb_xy_delta_h(moved, w), 2) / WALKERS;
        print_message("step 2/%d: RMS change %.4g\n", leaps, sqrt(square));
        assert_true(isnan(before) || fabs(before / sqrt(square) - 4) < 0.15);
        before = sqrt(square);
    }
}

static double series_energy(double beta)
{
    return -2 * (beta / 2 + 3 * pow(beta, 3) / 16 + pow(beta, 5) / 96 - 31 * pow(beta, 7) / 6144);
}

/* The values at the transition are Hasenbusch's, from cond-mat/0502556. */
static void test_the_series_and_the_transition(G_GNUC_UNUSED void **state)
{
    const double betas[] = {0, 0.3, 1.1199};
    g_autoptr(mb_run) run =
        mb_test_run_of(workload, "{'L': 16, 'walkers': 128, 'measure_every': 2}",
                       "{'betas': [0, 0.3, 1.1199], 'thermalisation': 300, 'measurements': 600}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    for (size_t row = 0; row < 3; row++) {
        mb_test_within_errors(findings, row, "exp_minus_dh", 1, 0, 0.003);
        if (row < 2)
            mb_test_within_errors(findings, row, "energy", series_energy(betas[row]), 0, 4e-4);
        if (row > 0)
            assert_true(fabs(mb_test_thermo(findings, row, "acceptance") - 0.8) < 0.02);
    }
    mb_test_within_errors(findings, 2, "helicity", 0.72536 / betas[2], 1e-4, 1e-3);
    mb_test_within_errors(findings, 2, "structure_factor", 133.011, 0.01, 0.2);
    assert_int_equal(json_array_size(findings->warnings), 0);
}

static bool watch(const mb_run *run, void *step_sizes)
{
    g_array_append_val(step_sizes, mb_xy_motion_of(run->checkpoint.state)->step_size);
    return true;
}

static void test_the_step_adapts_only_while_thermalising(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run =
        mb_test_run_of(workload, "{'L': 16, 'walkers': 16, 'measure_every': 1, 'step_size': 0.5}",
                       "{'thermalisation': 400, 'measurements': 400, 'acceptance': 0.6}");
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(double));
    mb_error error = {0};
    const mb_run_control control = {.should_continue = watch, .data = sizes};
    assert_ok(mb_run_continue(run, instance, &control, &error), error);
    assert_int_equal(sizes->len, 800);
    for (guint step = 1; step < sizes->len; step++) {
        bool changed = g_array_index(sizes, double, step) != g_array_index(sizes, double, step - 1);
        assert_true(changed == (step > 100 && step <= 400));
    }
    g_autoptr(mb_findings) findings = mb_findings_new();
    run->method->analyse(run->method_data, findings);
    mb_test_within_errors(findings, 0, "acceptance", 0.6, 0.015, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_planted_errors_break_the_tolerance),
        cmocka_unit_test(test_every_sum_and_outcome_is_checked),
        cmocka_unit_test(test_verdicts_are_the_references),
        cmocka_unit_test(test_trajectories_run_back_to_the_bit),
        cmocka_unit_test(test_the_change_falls_as_the_step_squared),
        cmocka_unit_test(test_the_series_and_the_transition),
        cmocka_unit_test(test_the_step_adapts_only_while_thermalising),
    };
    return cmocka_run_group_tests(tests, build, release);
}
