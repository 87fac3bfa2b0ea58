/* On a CPU device, the multi-spin glass with shared random numbers is at least 30 times as fast as
 * the best variant that has one spin to a word and shares none. All are verified, and timed in one
 * race. The other degrees of sharing are only shown. */
#include "bench/config/config.h"
#include "kernels/spinglass/workload.h"
#include "tests/support/side_by_side.h"
#include "tests/support/testing.h"

enum { SAMPLES = 512, RACE_SECONDS = 5, TARGET = 30 };

static json_t *problem_of(int dimensions, int L, int share)
{
    json_auto_t *given = json_pack("{si si si si}", "dimensions", dimensions, "L", L, "walkers",
                                   SAMPLES, "share", share);
    return mb_settings_complete(mb_spinglass.settings, given, NULL);
}

/* Work-groups and tiles gain a CPU nothing here: there are more lattices than cores. */
static mb_runner_range enter_one_spin(mb_contest *contest, const json_t *problem)
{
    mb_runner_range range = {contest->count, 0};
    for (int lanes = 4; lanes <= 16; lanes *= 2) {
        for (int local = 0; local < 2; local++, range.count++) {
            json_auto_t *knobs = json_pack("{si si ss}", "word", 1, "lanes", lanes, "home",
                                           local ? "local" : "global");
            mb_contest_enter(contest, &mb_spinglass, problem, knobs);
        }
    }
    return range;
}

static void race(int dimensions, int L)
{
    static const int shares[] = {1, 32, SAMPLES};
    enum { SHARES = G_N_ELEMENTS(shares) };
    mb_test_need_cpu();
    g_auto(mb_contest) contest = {0};
    json_auto_t *unshared = problem_of(dimensions, L, 1);
    const mb_runner_range one_spin = enter_one_spin(&contest, unshared);
    mb_runner_range coded[SHARES];
    for (size_t i = 0; i < SHARES; i++) {
        json_auto_t *problem = problem_of(dimensions, L, shares[i]);
        coded[i] = mb_contest_enter_starts(&contest, &mb_spinglass, problem, NULL);
    }
    mb_contest_race(&contest, RACE_SECONDS, 1);

    print_message("%dD, L=%d, one spin to a word: %.3g ns per flip\n", dimensions, L,
                  mb_contest_ns(&contest, one_spin));
    for (size_t i = 0; i < SHARES; i++)
        print_message("multi-spin, share=%d: %.3g ns per flip, %.1f times as fast\n", shares[i],
                      mb_contest_ns(&contest, coded[i]),
                      mb_contest_ratio(&contest, one_spin, coded[i]));
    assert_true(mb_contest_ratio(&contest, one_spin, coded[SHARES - 1]) >= TARGET);
}

static void test_two_dimensions(void **state)
{
    (void)state;
    race(2, 32);
}

static void test_three_dimensions(void **state)
{
    (void)state;
    race(3, 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_two_dimensions),
        cmocka_unit_test(test_three_dimensions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
