/* Timing statistics, on a fake clock with seeded noise. */
#include "engine/tune/timing/paired_rounds.h"
#include "tests/support/testing.h"

#include <math.h>

enum { TRIALS = 1000, MOST_VARIANTS = 12 };
static const double LAUNCH = 0.075;
static const double RACE_SECONDS = 3; /* 13 rounds of two variants */

typedef struct {
    GRand *random;
    double ns[MOST_VARIANTS];
    double jitter;   /* of each launch, as a fraction */
    double wander;   /* autocorrelated over about ten launches */
    double outliers; /* the chance that a launch takes up to three times as long */
    double drift;    /* per second */
    double cold;     /* the first launch's excess, which decays */
    double second;   /* the excess of every other launch, which a fixed order would pin on one */
    double slow_seconds; /* the mean length of periods at half speed, and of the gaps */
    size_t fails_at;

    double now, level, levels; /* the last is the sum over launches */
    size_t launches;
    bool slow;
    size_t visits[MOST_VARIANTS];
} machine;

static bool sample(void *context, size_t which, double *ns)
{
    machine *m = context;
    m->level = 0.9 * m->level + sqrt(1 - 0.9 * 0.9) * m->wander * mb_test_gaussian(m->random);
    m->levels += m->level;
    double factor = exp(m->level + m->jitter * mb_test_gaussian(m->random)) *
                    (1 + m->drift * m->now) * (1 + m->cold * exp(-m->now / 0.4)) *
                    (1 + m->second * (double)(m->launches % 2));
    if (g_rand_double(m->random) < m->outliers)
        factor *= g_rand_double_range(m->random, 1.2, 3);
    if (m->slow_seconds > 0 && g_rand_double(m->random) < LAUNCH / m->slow_seconds)
        m->slow = !m->slow;
    *ns = m->ns[which] * factor * (m->slow ? 2 : 1);
    m->visits[which]++;
    m->now += LAUNCH * factor;
    return ++m->launches != m->fails_at;
}

static double now(void *context)
{
    return ((machine *)context)->now;
}

static const machine quiet = {.ns = {1, 1, 1}, .jitter = 0.002};
static const machine noisy = {
    .ns = {1, 1, 1}, .jitter = 0.025, .wander = 0.05, .outliers = 0.03, .drift = 0.02, .cold = 0.3};

static void race(machine *m, uint32_t seed, size_t count, double seconds, mb_samples *series)
{
    G_GNUC_UNUSED g_autoptr(GRand) random = m->random = g_rand_new_with_seed(seed);
    mb_race(&(mb_timed_set){{sample, now, m}, count, series}, 1, seconds, seconds, seed);
}

/* How often, in 100, the first is called faster and slower than the second. */
static void rates(machine setting, double *faster, double *slower)
{
    *faster = *slower = 0;
    for (uint32_t seed = 0; seed < TRIALS; seed++) {
        machine m = setting;
        mb_samples series[2];
        race(&m, seed, 2, RACE_SECONDS, series);
        *faster += 100.0 / TRIALS * mb_beats(&series[0], &series[1]);
        *slower += 100.0 / TRIALS * mb_beats(&series[1], &series[0]);
    }
    print_message("called faster %.1f and slower %.1f times in 100\n", *faster, *slower);
}

static void test_a_variant_ties_with_itself(void **state)
{
    (void)state;
    machine settings[] = {noisy, noisy, noisy};
    settings[1].second = 0.1;
    settings[2].jitter = settings[2].wander = 0.2;
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        double faster = 0;
        double slower = 0;
        rates(settings[i], &faster, &slower);
        assert_true(faster + slower <= 9);
    }
}

static void test_a_tenth_slower_is_found(void **state)
{
    (void)state;
    machine m = noisy;
    m.ns[1] = 1.1;
    double faster = 0;
    double slower = 0;
    rates(m, &faster, &slower);
    assert_true(faster >= 90 && slower == 0);
}

static void test_a_hair_is_a_tie(void **state)
{
    (void)state;
    machine m = quiet;
    m.ns[1] = 1.01;
    mb_samples series[2];
    race(&m, 1, 2, 10, series);
    assert_true(mb_differs(mb_paired_ratio(series[0].ns, series[1].ns, series[0].count)));
    assert_false(mb_beats(&series[0], &series[1]));
}

static void test_one_disturbed_visit_does_not_save_a_slow_anchor(void **state)
{
    (void)state;
    const mb_samples anchor = {.ns = {1, 1, 1, 1, 1, 1}, .anchor = {1, 1, 1, 1, 1, 1}, .count = 6};
    mb_samples rival = anchor;
    rival.ns[0] = 2;
    for (size_t i = 1; i < rival.count; i++)
        rival.ns[i] = 0.9;
    assert_false(mb_beats(&rival, &anchor));
    assert_true(mb_replaces_anchor(&rival, &anchor));
    for (size_t i = 1; i < rival.count; i++)
        rival.ns[i] = 0.97;
    assert_false(mb_replaces_anchor(&rival, &anchor));
    rival.ns[1] = 1.5;
    for (size_t i = 2; i < rival.count; i++)
        rival.ns[i] = 0.5;
    assert_true(mb_replaces_anchor(&rival, &anchor));
}

static void test_intervals_cover_the_truth(void **state)
{
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    const size_t counts[] = {3, 5, 6, 9, 20, 60};
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        int covered[3] = {0};
        for (int trial = 0; trial < TRIALS; trial++) {
            double a[60];
            double b[60];
            for (size_t i = 0; i < counts[c]; i++) {
                a[i] = 2 * exp(0.1 * mb_test_gaussian(random));
                b[i] = exp(0.1 * mb_test_gaussian(random));
            }
            mb_estimate median = mb_median(a, counts[c]);
            mb_estimate all[] = {median, mb_paired_ratio(a, b, counts[c]),
                                 mb_ratio(median, mb_median(b, counts[c]), 0)};
            for (size_t i = 0; i < 3; i++)
                covered[i] += all[i].low <= 2 && 2 <= all[i].high;
        }
        assert_in_range(covered[0], 925, 990);
        assert_in_range(covered[1], 925, 990);
        assert_in_range(covered[2], 925, 1000);
    }
}

/* An interval describes its race. Where the machine's speed wanders from one round into the next,
 * it holds the speed of the long run less often. */
static void test_a_rival_s_time_is_covered(void **state)
{
    (void)state;
    int in_the_race = 0;
    int in_the_long_run = 0;
    for (uint32_t seed = 0; seed < TRIALS; seed++) {
        machine m = {.ns = {1, 2, 3, 4, 5, 6, 7, 8, 9}, .jitter = 0.05, .wander = 0.1};
        mb_samples series[9];
        race(&m, seed, 9, 5, series);
        mb_estimate time = mb_anchored_time(&series[4], series, NULL, 0);
        double truth = 5 * exp(m.levels / (double)m.launches);
        in_the_race += time.low <= truth && truth <= time.high;
        in_the_long_run += time.low <= 5 && 5 <= time.high;
    }
    print_message("covered %d and %d times in %d\n", in_the_race, in_the_long_run, TRIALS);
    assert_true(in_the_race >= 950);
    assert_in_range(in_the_long_run, 870, 980);
}

static void test_known_intervals(void **state)
{
    (void)state;
    const double samples[] = {9, 2, 7, 4, 5, 6, 3, 8, 1, 1000};
    mb_estimate median = mb_median(samples, 10);
    assert_true(median.value == 5.5 && median.low == 2 && median.high == 9);
    assert_true(mb_median(samples, 1).value == 9 && isnan(mb_median(samples, 1).low));
    assert_true(isnan(mb_median(samples, 0).value));
    mb_estimate two = {2, 2, 2};
    assert_true(mb_differs(mb_ratio((mb_estimate){2.1, 2.1, 2.1}, two, 0.04)));
    assert_false(mb_differs(mb_ratio((mb_estimate){2.1, 2.1, 2.1}, two, 0.06)));
}

static void test_warm_up_lasts_until_times_settle(void **state)
{
    (void)state;
    machine m = quiet;
    m.cold = 1;
    mb_samples series[2];
    race(&m, 1, 2, 10, series);
    assert_true(series[0].ns[0] < 1.05 && series[1].ns[0] < 1.05);
}

static void test_a_race_ends_when_tight_or_out_of_time(void **state)
{
    (void)state;
    mb_samples series[3];
    machine m = quiet;
    race(&m, 1, 3, 100, series);
    assert_int_equal(series[0].count, 9);
    m = noisy;
    race(&m, 1, 3, 0, series);
    assert_int_equal(series[0].count, MB_FEWEST_ROUNDS);
    m = noisy;
    m.jitter = 0.3;
    race(&m, 1, 3, 3, series);
    assert_true(m.now >= 5.7 && m.now < 6.3);
    m = noisy;
    race(&m, 1, 3, 6, series);
    assert_true(m.now >= 5.7 && m.now < 6.3);
    assert_true(series[0].count > 9 && series[0].count == series[2].count);
}

static void test_a_failure_costs_its_variant_or_the_set_that_it_anchors(void **state)
{
    (void)state;
    size_t anchors = 0;
    size_t rivals = 0;
    for (size_t launch = 7; launch < 19; launch++) {
        machine m = quiet;
        m.fails_at = launch;
        mb_samples series[3];
        race(&m, 1, 3, 100, series);
        assert_int_equal(series[0].failed + series[1].failed + series[2].failed, 1);
        anchors += series[0].failed;
        rivals += !series[0].failed;
        if (series[0].failed)
            assert_int_equal(m.launches, launch);
        else
            assert_int_equal(series[series[1].failed ? 2 : 1].count, 9);
    }
    assert_true(anchors > 0 && rivals > 0);
}

static void test_every_block_lies_between_two_anchors(void **state)
{
    (void)state;
    machine m = {.ns = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, .jitter = 0.05};
    mb_samples series[10];
    race(&m, 1, 10, 0, series);
    for (size_t i = 1; i < 10; i++)
        assert_int_equal(m.visits[i], MB_FEWEST_ROUNDS);
    assert_int_equal(m.visits[0], 1 + 4 * MB_FEWEST_ROUNDS); /* the first warms it up */
    assert_true(mb_visits_per_round(10) == 13);
}

/* Under a steady drift, a rival's ratio is exact wherever it stands in its block. */
static void test_drift_cancels_and_noise_asks_for_rounds(void **state)
{
    (void)state;
    machine m = {.ns = {1, 2, 3, 4}, .drift = 0.3};
    mb_samples series[4];
    race(&m, 1, 4, 0, series);
    mb_estimate ratio = mb_relative_time(&series[3], series);
    assert_true(ratio.low > 3.99 && ratio.high < 4.01);
    assert_true(mb_rounds_needed(&series[3]) < 1);
    m = (machine){.ns = {1, 2, 3, 4}, .jitter = 0.1};
    race(&m, 1, 4, 100, series);
    assert_in_range(mb_rounds_needed(&series[3]), 75, 180); /* (2.2 × 0.125 / 0.025)² is 121 */
}

static bool disjoint(mb_estimate a, mb_estimate b)
{
    return a.high < b.low || b.high < a.low;
}

/* Four problems are raced twice on one machine, with a load that halves its speed and comes and
 * goes. Returns how often in 100 a variant's two intervals are disjoint. */
static double disjoint_rate(double slow_seconds, double *ratios_missed)
{
    enum { RUNS = 100, PROBLEMS = 4, VARIANTS = 9 };
    double rate = 0;
    *ratios_missed = 0;
    for (uint32_t seed = 0; seed < RUNS; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        machine m = {
            random, {1, 2, 3, 4, 5, 6, 7, 8, 9}, .jitter = 0.03, .slow_seconds = slow_seconds};
        g_autofree mb_samples *series = g_new(mb_samples, (size_t)2 * PROBLEMS * VARIANTS);
        mb_timed_set sets[2 * PROBLEMS];
        for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
            sets[i] = (mb_timed_set){{sample, now, &m}, VARIANTS, series + i * VARIANTS};
        mb_race(sets, PROBLEMS, 20, 0, seed);
        mb_race(sets + PROBLEMS, PROBLEMS, 30, 0, seed + RUNS);
        for (size_t i = 0; i < (size_t)PROBLEMS * VARIANTS; i++) {
            const mb_samples *first = sets[i / VARIANTS].series;
            const mb_samples *second = sets[PROBLEMS + i / VARIANTS].series;
            size_t which = i % VARIANTS;
            mb_estimate earlier = mb_anchored_time(first, first, NULL, 0);
            mb_estimate ratio = mb_relative_time(&second[which], second);
            rate += disjoint(mb_anchored_time(&first[which], first, NULL, 0),
                             mb_anchored_time(&second[which], second, &earlier, 1));
            *ratios_missed += ratio.low > m.ns[which] || ratio.high < m.ns[which];
        }
    }
    *ratios_missed *= 100.0 / (RUNS * PROBLEMS * (VARIANTS - 1));
    return 100 * rate / (RUNS * PROBLEMS * VARIANTS);
}

static void test_intervals_hold_beside_a_load_that_comes_and_goes(void **state)
{
    (void)state;
    const double lengths[] = {0, 0.3, 3, 30};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        double missed = 0;
        double rate = disjoint_rate(lengths[i], &missed);
        print_message("slow periods of %g s: %.1f disjoint and %.1f ratios missed in 100\n",
                      lengths[i], rate, missed);
        assert_true(rate <= 2 && missed <= 6);
    }
}

static mb_disturbance diagnose(double jitter, double drift)
{
    machine m = {.ns = {1, 2, 3}, .jitter = jitter, .drift = drift};
    mb_samples series[3];
    race(&m, 1, 3, 4, series);
    return mb_find_disturbance(series, 3);
}

static void test_disturbances_are_named(void **state)
{
    (void)state;
    assert_true(diagnose(0.02, 0).drift == 0 && !diagnose(0.02, 0).busy);
    assert_true(diagnose(0.02, 0.06).drift > 0.1 && !diagnose(0.02, 0.06).busy);
    assert_true(diagnose(0.02, -0.06).drift < -0.1);
    assert_true(diagnose(0.2, 0).drift == 0 && diagnose(0.2, 0).busy);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_variant_ties_with_itself),
        cmocka_unit_test(test_a_tenth_slower_is_found),
        cmocka_unit_test(test_a_hair_is_a_tie),
        cmocka_unit_test(test_one_disturbed_visit_does_not_save_a_slow_anchor),
        cmocka_unit_test(test_intervals_cover_the_truth),
        cmocka_unit_test(test_a_rival_s_time_is_covered),
        cmocka_unit_test(test_known_intervals),
        cmocka_unit_test(test_warm_up_lasts_until_times_settle),
        cmocka_unit_test(test_a_race_ends_when_tight_or_out_of_time),
        cmocka_unit_test(test_a_failure_costs_its_variant_or_the_set_that_it_anchors),
        cmocka_unit_test(test_every_block_lies_between_two_anchors),
        cmocka_unit_test(test_drift_cancels_and_noise_asks_for_rounds),
        cmocka_unit_test(test_intervals_hold_beside_a_load_that_comes_and_goes),
        cmocka_unit_test(test_disturbances_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
