/* Which event times are believed, and how launches are sized, on made-up clocks. */
#include "engine/device/event_timing.h"
#include "engine/workload/launch_length.h"
#include "tests/support/testing.h"

#include <math.h>

/* One launch, which starts `late` after it was enqueued. */
static mb_event_times one_launch(double host, double late, double seconds, bool first_use)
{
    mb_event_times reading = {.host = host};
    mb_event_times_add(&reading, late, late + seconds, first_use);
    return reading;
}

static bool credible(double host, double events, mb_clock_trust *trust)
{
    mb_event_times reading = one_launch(host, 0, events, false);
    return mb_events_credible(&reading, trust);
}

/* 45 launches of 10 µs, one in each `period`. */
static mb_event_times many_launches(double host, double period)
{
    mb_event_times reading = {.host = host};
    for (int i = 0; i < 45; i++)
        mb_event_times_add(&reading, i * period, i * period + 1e-5, false);
    return reading;
}

static void gaps_between_launches_count(void **state G_GNUC_UNUSED)
{
    mb_event_times reading = many_launches(0.045, 1e-3);
    assert_near(reading.span, 0.04401, 1e-8);
    assert_near(reading.events, 0.00045, 1e-8);
    assert_true(mb_events_credible(&reading, &(mb_clock_trust){MB_CLOCK_UNTRIED}));

    mb_event_times_add(&reading, 3, 3.001, true);
    assert_near(reading.span, 0.04501, 1e-8);
}

static void impossible_gaps_are_refused(void **state G_GNUC_UNUSED)
{
    const double periods[] = {2e-3, 0, -1e-3, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        mb_event_times reading = many_launches(0.01, periods[i]);
        assert_false(mb_events_credible(&reading, &(mb_clock_trust){MB_CLOCK_PROVEN}));
    }
}

static void impossible_times_are_refused_from_any_clock(void **state G_GNUC_UNUSED)
{
    const double claims[] = {0, 1e-9, -0.075, 0.075 / 41.67, 0.075 * 41.67, 0.080};
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++) {
        assert_false(credible(0.075, claims[i], &(mb_clock_trust){MB_CLOCK_UNTRIED}));
        assert_false(credible(0.075, claims[i], &(mb_clock_trust){MB_CLOCK_PROVEN}));
    }
    assert_false(credible(1e-4, 1e-9, &(mb_clock_trust){MB_CLOCK_UNTRIED}));
    mb_event_times one_of_two_reversed = one_launch(0.075, 0, 0.071, false);
    mb_event_times_add(&one_of_two_reversed, 0.072, 0.071, false);
    assert_false(mb_events_credible(&one_of_two_reversed, &(mb_clock_trust){MB_CLOCK_PROVEN}));
}

static void honest_times_survive_overhead_and_a_busy_host(void **state G_GNUC_UNUSED)
{
    mb_clock_trust trust = MB_CLOCK_UNTRIED;
    assert_true(credible(2e-4, 3e-6, &trust));
    assert_true(credible(0.075, 0.0749, &trust));
    assert_true(credible(0.250, 0.075, &trust));
    assert_true(credible(0.015, 0.001, &trust));
    assert_false(credible(2.0, 0.075, &trust));
    assert_true(credible(0.250, 0.075, &trust));
}

static void waiting_for_a_processor_is_no_fault_of_the_clock(void **state G_GNUC_UNUSED)
{
    mb_event_times late_start = one_launch(0.2, 0.124, 0.075, false);
    assert_true(mb_events_credible(&late_start, &(mb_clock_trust){MB_CLOCK_UNTRIED}));
    late_start = one_launch(0.2, 0.198, 0.001, false);
    assert_false(mb_events_credible(&late_start, &(mb_clock_trust){MB_CLOCK_UNTRIED}));
}

static void a_slow_clock_stays_refuted_until_it_agrees(void **state G_GNUC_UNUSED)
{
    mb_clock_trust trust = MB_CLOCK_UNTRIED;
    assert_false(credible(0.075, 0.030, &trust));
    assert_false(credible(2e-4, 3e-6, &trust));
    assert_true(credible(0.075, 0.074, &trust));
    assert_true(credible(2e-4, 3e-6, &trust));
}

static void compiling_at_the_first_launch_is_excused(void **state G_GNUC_UNUSED)
{
    mb_event_times first = one_launch(1, 0.99, 1e-4, true);
    assert_true(mb_events_credible(&first, &(mb_clock_trust){MB_CLOCK_UNTRIED}));
    first = one_launch(1, 0.99 / 41.67, 1e-4 / 41.67, true);
    assert_false(mb_events_credible(&first, &(mb_clock_trust){MB_CLOCK_UNTRIED}));
}

/* The seconds of a launch once its length has settled. None before may exceed `most`. */
static double settle(mb_launch_length *length, double fixed, double per_step, double most)
{
    double seconds = 0;
    for (int i = 0; i < 30; i++) {
        uint64_t steps = length->steps;
        seconds = fixed + per_step * (double)steps;
        assert_true(seconds <= most);
        mb_launch_length_learn(length, steps, &(mb_timing){.seconds = seconds});
        assert_in_range(length->steps, 1, MIN(8 * steps, length->limit));
    }
    return seconds;
}

static void the_launch_length_settles_and_follows_the_device(void **state G_GNUC_UNUSED)
{
    mb_launch_length length = mb_launch_length_start(UINT64_MAX);
    assert_near(settle(&length, 1e-5, 1e-8, 0.1), 0.075, 0.005);
    uint64_t settled = length.steps;
    mb_launch_length_learn(&length, 10, &(mb_timing){.seconds = 1e-3});
    assert_int_equal(length.steps, settled);
    assert_near(settle(&length, 1e-5, 3e-8, 0.3), 0.075, 0.005);

    length = mb_launch_length_start(1000);
    settle(&length, 0, 0, 0.1);
    assert_int_equal(length.steps, 1000);
}

static void a_large_fixed_cost_does_not_starve_the_launch(void **state G_GNUC_UNUSED)
{
    mb_launch_length length = mb_launch_length_start(UINT64_MAX);
    assert_near(settle(&length, 0.1, 1e-5, 0.3), 0.2, 0.01);
}

static void compiling_does_not_spoil_the_launch_length(void **state G_GNUC_UNUSED)
{
    mb_launch_length length = mb_launch_length_start(UINT64_MAX);
    mb_launch_length_learn(&length, length.steps, &(mb_timing){.seconds = 3, .host_clock = true});
    assert_int_equal(length.steps, mb_launch_length_start(UINT64_MAX).steps);
}

static void a_few_doubted_launches_do_not_count(void **state G_GNUC_UNUSED)
{
    mb_repeats repeats = {0};
    bool host_clock = true;
    mb_repeats_add(&repeats, 1, false);
    mb_repeats_add(&repeats, 3, false);
    mb_repeats_add(&repeats, 100, true);
    assert_near(mb_repeats_total(&repeats, &host_clock), 6, 1e-9);
    assert_false(host_clock);
    mb_repeats_add(&repeats, 100, true);
    assert_near(mb_repeats_total(&repeats, &host_clock), 204, 1e-9);
    assert_true(host_clock);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gaps_between_launches_count),
        cmocka_unit_test(impossible_gaps_are_refused),
        cmocka_unit_test(impossible_times_are_refused_from_any_clock),
        cmocka_unit_test(honest_times_survive_overhead_and_a_busy_host),
        cmocka_unit_test(waiting_for_a_processor_is_no_fault_of_the_clock),
        cmocka_unit_test(a_slow_clock_stays_refuted_until_it_agrees),
        cmocka_unit_test(compiling_at_the_first_launch_is_excused),
        cmocka_unit_test(a_few_doubted_launches_do_not_count),
        cmocka_unit_test(the_launch_length_settles_and_follows_the_device),
        cmocka_unit_test(a_large_fixed_cost_does_not_starve_the_launch),
        cmocka_unit_test(compiling_does_not_spoil_the_launch_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
