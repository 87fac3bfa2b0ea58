/* The chain of muca-ising2d: that it is the right one, and that nothing but the problem alters it.
 */
#include "tests/support/ising.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_error error;

/* The histogram is proportional to W(E) g(E), with g from all 2¹⁶ lattices. */
static void assert_weighted_density(const char *given)
{
    g_autoptr(mb_problem) problem = mb_test_ising(given);
    double states[17] = {0};
    for (uint32_t spins = 0; spins < 1 << 16; spins++)
        states[mb_ising_model.bin_of(mb_walk_of(problem), &spins)]++;
    double ln_weight[17] = {0};
    double sum = 0;
    for (size_t bin = 0; bin <= 16; bin++) {
        ln_weight[bin] = states[bin] > 0 ? 0.1 * (double)bin - log(states[bin]) : NAN;
        sum += states[bin] > 0 ? exp(0.1 * (double)bin) : 0;
    }
    g_autoptr(mb_state) state = mb_test_ground_state(problem, ln_weight);
    mb_reference(problem, state, 500000);
    const uint64_t *tally = mb_data(state, MB_WALK_TALLY);
    for (size_t bin = 0; bin <= 16; bin++) {
        double expected = states[bin] > 0 ? 4e6 * exp(0.1 * (double)bin) / sum : 0;
        double got = (double)tally[bin];
        assert_true(fabs(got - expected) <= 0.05 * expected);
    }
}

static void the_reference_samples_the_weighted_density(G_GNUC_UNUSED void **unused)
{
    assert_weighted_density("{'L': 4, 'walkers': 8}");
    assert_weighted_density("{'L': 4, 'walkers': 8, 'site_order': 'checkerboard'}");
}

/* With equal weights every flip is accepted, so strict half sweeps would lead from the lowest
 * energy to the highest and back. */
static void checkerboard_order_takes_one_colour_and_a_few_other_sites(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) problem =
        mb_test_ising("{'L': 32, 'walkers': 1, 'site_order': 'checkerboard'}");
    const double equal[1025] = {0};
    g_autoptr(mb_state) state = mb_test_ground_state(problem, equal);
    const uint32_t *bin = mb_data(state, MB_WALK_BIN);
    mb_reference(problem, state, 512);
    assert_in_range(*bin, 900, 1000);
    mb_reference(problem, state, 512);
    assert_in_range(*bin, 50, 220);
}

static void assert_follows_reference(const mb_problem *problem, mb_state *state,
                                     const uint64_t *cuts)
{
    g_autoptr(mb_state) expected = mb_state_slice(state, 0, state->walkers, &error);
    g_autoptr(mb_queue) queue = mb_test_queue();
    json_auto_t *knobs = mb_test_start(problem->json, mb_test_device());
    g_autoptr(mb_instance) instance = mb_test_walkers(queue, problem->json, knobs, state);
    uint64_t steps = 0;
    for (; *cuts; steps += *cuts++)
        assert_ok(mb_instance_launch(instance, *cuts, NULL, &error), error);
    mb_reference(problem, expected, steps);
    assert_ok(mb_instance_save(instance, state, MB_EVERYTHING, &error), error);
    assert_ok(mb_agree(problem, expected, state, MB_EVERYTHING, &error), error);
    assert_ok(mb_audit(problem, state, steps, &error), error);
    assert_int_equal(state->step, expected->step);
}

static void assert_cuts_do_not_matter(const char *given)
{
    g_autoptr(mb_problem) problem = mb_test_ising(given);
    const uint64_t starts[] = {0, (UINT64_C(1) << 32) - 101, (UINT64_C(5) << 34) - 101};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        g_autoptr(mb_state) state = mb_typical_state(problem, &error);
        state->step = starts[i];
        state->first = 1000 * i;
        ((mb_walk_stream *)mb_data(state, MB_WALK_STREAM))->float_sites = i % 2;
        assert_follows_reference(problem, state, (uint64_t[]){1, 1, 3, 2, 70, 4, 255, 1, 0});
    }
}

static void cuts_and_64_bit_steps_leave_the_chain_alone(G_GNUC_UNUSED void **unused)
{
    assert_cuts_do_not_matter("{'L': 16, 'walkers': 131}");
    assert_cuts_do_not_matter("{'L': 6, 'walkers': 131, 'site_order': 'checkerboard'}");
}

/* Tables that keep only leading bits must not rely on smooth weights, or on rare ties. */
static void rough_weights_and_walls_leave_the_chain_alone(G_GNUC_UNUSED void **unused)
{
    const char *const problems[] = {"{'L': 16, 'walkers': 131}", "{'L': 34, 'walkers': 131}"};
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        g_autoptr(mb_problem) problem = mb_test_ising(problems[i]);
        g_autoptr(mb_state) state = mb_typical_state(problem, &error);
        assert_follows_reference(problem, state, (uint64_t[]){20000, 0});

        size_t bins = mb_walk_of(problem)->bins;
        g_autoptr(GRand) random = g_rand_new_with_seed(1);
        g_autofree double *ln_weight = g_new(double, bins);
        for (size_t bin = 0; bin < bins; bin++)
            ln_weight[bin] = bin % 50 == 49 ? -INFINITY : g_rand_double_range(random, 0, 2);
        mb_walk_set_weights(mb_walk_of(problem), state, ln_weight, false);
        mb_state_clear_tallies(state);
        assert_follows_reference(problem, state, (uint64_t[]){20000, 0});
    }
}

/* A global histogram is collected before it can wrap, each time less the padding lanes' steps. */
static void totals_that_are_collected_on_the_way_add_up(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) problem = mb_test_ising("{'L': 4, 'walkers': 21, 'group_size': 8}");
    json_auto_t *knobs = mb_test_knobs("{'histogram': 'global', 'work_group': 32}");
    g_autoptr(mb_state) expected = mb_typical_state(problem, &error);
    g_autoptr(mb_state) got = mb_typical_state(problem, &error);
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_instance) instance = mb_test_walkers(queue, problem->json, knobs, got);
    const mb_host *host = mb_instance_host(instance);
    ((mb_plan *)host->plan)->max_steps = 100;
    for (int launch = 0; launch < 5; launch++)
        assert_ok(mb_instance_launch(instance, 41, NULL, &error), error);
    assert_int_equal(host->tallied, 41);
    mb_reference(problem, expected, 205);
    assert_ok(mb_instance_save(instance, got, MB_EVERYTHING, &error), error);
    assert_ok(mb_state_equal(expected, got, MB_EVERYTHING, &error), error);
}

/* Every eighth of the spectrum holds between half and twice its share. */
static void assert_spectrum_covered(const mb_walk *walk, const mb_state *state)
{
    const uint64_t walkers = state->walkers;
    const uint32_t *bin = mb_data(state, MB_WALK_BIN);
    uint64_t eighths[8] = {0};
    for (uint64_t w = 0; w < walkers; w++) {
        assert_int_equal(bin[w], walk->model->bin_of(walk, mb_walk_spins(walk, state, w)));
        eighths[(size_t)bin[w] * 8 / walk->bins]++;
    }
    for (size_t i = 0; i < 8; i++)
        assert_in_range(eighths[i], walkers / 16, walkers / 4);
}

static void the_timed_state_still_covers_the_spectrum(G_GNUC_UNUSED void **unused)
{
    const char *const problems[] = {"{'L': 16, 'walkers': 1024}", "{'L': 34, 'walkers': 1024}"};
    g_autoptr(mb_queue) queue = mb_test_queue();
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        g_autoptr(mb_problem) problem = mb_test_ising(problems[i]);
        json_auto_t *knobs = mb_test_start(problem->json, mb_test_device());
        g_autoptr(mb_state) state = mb_typical_state(problem, &error);
        assert_spectrum_covered(mb_walk_of(problem), state);
        g_autoptr(mb_instance) instance = mb_test_walkers(queue, problem->json, knobs, state);
        for (uint64_t steps = 100; steps <= 1000000; steps *= 100) {
            assert_ok(mb_instance_advance(instance, steps, NULL, &error), error);
            assert_ok(mb_instance_save(instance, state, MB_EVERYTHING, &error), error);
            assert_spectrum_covered(mb_walk_of(problem), state);
        }
    }
}

static void float_weights_follow_the_reference_nearly_always(G_GNUC_UNUSED void **unused)
{
    const char *const problems[] = {"{'L': 8, 'walkers': 203, 'acceptance': 'exp'}",
                                    "{'L': 8, 'walkers': 203, 'acceptance': 'native_exp'}"};
    for (size_t i = 0; i < G_N_ELEMENTS(problems); i++) {
        g_autoptr(mb_problem) problem = mb_test_ising(problems[i]);
        g_autoptr(mb_state) state = mb_typical_state(problem, &error);
        assert_follows_reference(problem, state, (uint64_t[]){3, 500, 0});
    }
}

static void the_statistical_check_catches_slightly_wrong_weights(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) problem = mb_test_ising("{'L': 8, 'walkers': 203, 'acceptance': 'exp'}");
    g_autoptr(mb_state) right = mb_typical_state(problem, &error);
    g_autoptr(mb_state) wrong = mb_typical_state(problem, &error);
    const mb_field *table = &wrong->fields[MB_WALK_TABLE];
    for (size_t i = 0; i < table->count; i++)
        ((float *)table->data)[i] *= 1.01F;
    mb_reference(problem, right, 500);
    mb_reference(problem, wrong, 500);
    assert_false(mb_agree(problem, right, wrong, MB_EVERYTHING, &error));
    assert_contains(error.text, "left the reference's chain");
}

static void the_audit_misses_no_count(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) problem = mb_test_ising("{'L': 4, 'walkers': 7, 'group_size': 3}");
    g_autoptr(mb_state) state = mb_typical_state(problem, &error);
    mb_reference(problem, state, 100);
    assert_ok(mb_audit(problem, state, 100, &error), error);
    uint64_t *tally = mb_data(state, MB_WALK_TALLY);
    tally[8]--;
    assert_false(mb_audit(problem, state, 100, &error));
    tally[17 + 8]++; /* the total is right again, but not each group's */
    assert_false(mb_audit(problem, state, 100, &error));
    tally[17 + 8]--;
    tally[1]++;
    assert_false(mb_audit(problem, state, 100, &error));
    assert_contains(error.text, "impossible");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_samples_the_weighted_density),
        cmocka_unit_test(checkerboard_order_takes_one_colour_and_a_few_other_sites),
        cmocka_unit_test(cuts_and_64_bit_steps_leave_the_chain_alone),
        cmocka_unit_test(rough_weights_and_walls_leave_the_chain_alone),
        cmocka_unit_test(totals_that_are_collected_on_the_way_add_up),
        cmocka_unit_test(the_timed_state_still_covers_the_spectrum),
        cmocka_unit_test(float_weights_follow_the_reference_nearly_always),
        cmocka_unit_test(the_statistical_check_catches_slightly_wrong_weights),
        cmocka_unit_test(the_audit_misses_no_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
