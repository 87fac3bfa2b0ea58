/* The Heisenberg tolerance: what it lets pass, what it catches, and that variants need none of it
 * among themselves. */
#include "bench/config/config.h"
#include "engine/workload/instance.h"
#include "kernels/heisenberg2d/model.h"
#include "tests/support/tolerance.h"

#include <math.h>

enum { STEPS = 3 };

static const mb_workload *const workload = &mb_heisenberg2d;

static mb_problem *problem_of(const char *precision, int L, int walkers, int hits)
{
    json_auto_t *given = json_pack("{ss si si si si si}", "precision", precision, "L", L, "walkers",
                                   walkers, "hits", hits, "tile_width", 8, "tile_height", 6);
    mb_error error = {0};
    json_auto_t *problem = mb_settings_complete(workload->settings, given, &error);
    assert_ok(problem && mb_workload_check(workload, problem, NULL, &error), error);
    return mb_problem_new(workload, problem);
}

static const mb_heisenberg *model_of(const mb_problem *problem)
{
    return problem->values;
}

/* The typical state after the reference's steps, with β changed by a fraction. */
static mb_state *advanced(const mb_problem *problem, double beta_error)
{
    mb_state *state = mb_typical_state(problem, NULL);
    assert_non_null(state);
    *mb_heisenberg_beta(state) *= 1 + beta_error;
    mb_reference(problem, state, STEPS);
    return state;
}

/* Moves a spin by a small distance along its circle of latitude. */
static void turn(double *spin, double distance)
{
    const double radius = hypot(spin[0], spin[1]);
    const double angle = atan2(spin[1], spin[0]) + distance / radius;
    spin[0] = radius * cos(angle);
    spin[1] = radius * sin(angle);
}

static void test_planted_errors_break_the_tolerance(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *precision;
        double beta_error;
    } cases[] = {{"double", 1e-9}, {"single", 1e-4}, {"fast", 0.1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_problem) problem = problem_of(cases[i].precision, 96, 2, 1);
        g_autoptr(mb_state) expected = advanced(problem, 0);
        g_autoptr(mb_state) colder = advanced(problem, cases[i].beta_error);
        assert_caught(problem, expected, colder, "from the reference's");

        g_autoptr(mb_state) got = advanced(problem, 0);
        float *bound = mb_data(expected, MB_HEISENBERG_BOUNDS);
        const double tolerance = model_of(problem)->tolerance;
        double *spin = mb_data(got, MB_HEISENBERG_SPINS);
        assert_true(*bound > 0 && *bound < 8);
        turn(spin, 0.6 * *bound * tolerance);
        assert_true(mb_agree(problem, expected, got, ROLES, NULL));
        turn(spin, 0.6 * *bound * tolerance);
        assert_caught(problem, expected, got, "spin 0 lies");
        *bound = INFINITY;
        spin[0] = NAN;
        assert_caught(problem, expected, got, "the unit sphere");
        memcpy(spin, mb_data(expected, MB_HEISENBERG_SPINS), 3 * sizeof *spin);

        ((int64_t *)mb_data(got, MB_HEISENBERG_SUMS))[MB_SUMS + MB_SUM_ENERGY] += 1 << 25;
        assert_caught(problem, expected, got, "walker 1: the energy");
    }
}

/* A device whose β is off by the tolerance differs from the reference only at near ties. */
static void test_near_ties_cover_what_rounding_can_decide(G_GNUC_UNUSED void **state)
{
    for (int hits = 1; hits <= 5; hits += 4) {
        g_autoptr(mb_problem) problem = problem_of("fast", 96, 4, hits);
        g_autoptr(mb_state) expected = advanced(problem, 0);
        g_autoptr(mb_state) got = advanced(problem, 2 * model_of(problem)->tolerance);
        mb_error error = {0};
        assert_false(mb_state_equal(expected, got, MB_SUMMARY, NULL));
        assert_ok(mb_agree(problem, expected, got, ROLES, &error), error);
    }
}

static void test_near_ties_leave_most_sites_to_compare(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *precision;
        int hits;
        double beta, most;
    } cases[] = {{"double", 30, 100, 0.01}, {"single", 1, 1, 0.02},  {"single", 1, 2, 0.03},
                 {"single", 1, 100, 0.01},  {"single", 30, 1, 0.01}, {"fast", 1, 2, 0.2},
                 {"fast", 1, 100, 0.1},     {"fast", 30, 1, 0.05}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_problem) problem = problem_of(cases[i].precision, 96, 1, cases[i].hits);
        mb_problem_set(problem, &model_of(problem)->beta, json_real(cases[i].beta));
        g_autoptr(mb_state) expected = advanced(problem, 0);
        const double share = mb_heisenberg_near_ties(expected);
        print_message("%s, %d hits, beta %g: %.4f near ties\n", cases[i].precision, cases[i].hits,
                      cases[i].beta, share);
        assert_true(share <= cases[i].most);
        const mb_field *bounds = mb_state_field(expected, "bounds");
        for (size_t site = 0; site < bounds->count; site++)
            ((float *)bounds->data)[site] = 100;
        assert_caught(problem, expected, expected, "the check proves nothing");
    }
}

static mb_state *on_device(mb_queue *queue, const mb_problem *problem, const char *layout,
                           const char *memory, int work_group, int lanes)
{
    json_auto_t *knobs =
        json_pack("{ss ss si si si si si}", "layout", layout, "memory", memory, "work_group",
                  work_group, "lanes", lanes, "depth", 1, "group_width", 32, "group_height", 64);
    mb_error error = {0};
    mb_state *state = mb_blank_state(problem, MB_EVERYTHING, &error);
    assert_ok(state, error);
    mb_heisenberg_first_state(problem, state);
    mb_heisenberg_schedule_of(state)->threshold = 1U << 31;
    g_autoptr(mb_instance) instance =
        mb_instance_holding(state, queue, NULL, problem, knobs, &error);
    assert_ok(instance && mb_instance_advance(instance, 203, NULL, &error) &&
                  mb_instance_save(instance, state, ROLES, &error),
              error);
    return state;
}

static void test_variants_give_the_same_bits_on_one_device(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_problem) problem = problem_of("single", 48, 2, 1);
    g_autoptr(mb_state) plain = on_device(queue, problem, "triples", "global", 1, 1);
    g_autoptr(mb_state) tuned = on_device(queue, problem, "rows", "local", 16, 8);
    mb_error error = {0};
    assert_ok(mb_state_equal(plain, tuned, ROLES, &error), error);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_planted_errors_break_the_tolerance),
        cmocka_unit_test(test_near_ties_cover_what_rounding_can_decide),
        cmocka_unit_test(test_near_ties_leave_most_sites_to_compare),
        cmocka_unit_test(test_variants_give_the_same_bits_on_one_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
