/* The parts of the multicanonical method that need no device. */
#include "physics/density_of_states/flatness.h"
#include "physics/density_of_states/transition_matrix.h"
#include "physics/methods/multicanonical/cudamuca.h"
#include "physics/statistics/jackknife.h"
#include "tests/support/enumeration.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { BINS = 17, MOVES = 5 };

static bool reachable[BINS] = {1, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0, 1};
static const mb_spectrum spectrum = {BINS, 2, -32, 4, 16, reachable};

static void exact_transitions_give_the_exact_density(G_GNUC_UNUSED void **state)
{
    double g[BINS] = {0};
    double counts[BINS * MOVES] = {0};
    for (uint32_t spins = 0; spins < 1 << 16; spins++) {
        unsigned bin = mb_test_broken_bonds(spins, 4) / 2;
        g[bin]++;
        for (unsigned site = 0; site < 16; site++) /* under uneven weights, which must not matter */
            counts[bin * MOVES + 2 + mb_test_broken_bonds(spins ^ 1U << site, 4) / 2 - bin] +=
                1 + bin % 3;
    }
    double ln_g[BINS];
    assert_true(mb_ln_g_from_transitions(&spectrum, counts, 1e-9, ln_g));
    for (size_t bin = 0; bin < BINS; bin++)
        assert_true(!reachable[bin] || fabs(ln_g[bin] - log(g[bin] / 2)) < 1e-8);

    memset(counts + (size_t)7 * MOVES, 0, MOVES * sizeof *counts);
    assert_false(mb_ln_g_from_transitions(&spectrum, counts, 1e-9, ln_g));
}

static void the_slope_continues_past_the_visited_range(G_GNUC_UNUSED void **state)
{
    double counts[BINS * MOVES] = {0};
    double ln_g[BINS];
    assert_false(mb_ln_g_from_transitions(&spectrum, counts, 20, ln_g));
    assert_true(ln_g[16] == 0);
    for (size_t bin = 6; bin <= 9; bin++) {
        counts[bin * MOVES + 1] = 1000;
        counts[bin * MOVES + 3] = 3000;
    }
    assert_false(mb_ln_g_from_transitions(&spectrum, counts, 20, ln_g));
    for (size_t bin = 0; bin < BINS; bin++)
        assert_true(!reachable[bin] || fabs(ln_g[bin] - (double)bin * log(3)) < 1e-5);
}

static void unvisited_bins_count_against_flatness(G_GNUC_UNUSED void **state)
{
    uint64_t histogram[BINS];
    for (size_t bin = 0; bin < BINS; bin++)
        histogram[bin] = reachable[bin] ? 100 : 0;
    mb_flatness flat = mb_flatness_of(&spectrum, histogram);
    assert_true(flat.unvisited == 0 && flat.deviation < 1e-12 && fabs(flat.kullback) < 1e-12);
    histogram[16] = 0;
    flat = mb_flatness_of(&spectrum, histogram);
    assert_true(flat.unvisited == 1 && flat.deviation == 1 && fabs(flat.visited_kullback) < 1e-12);
    assert_true(fabs(flat.kullback - log(15.0 / 14)) < 1e-12);
}

static void cudamuca_extrapolates_only_on_request(G_GNUC_UNUSED void **state)
{
    const uint64_t histogram[BINS] = {[4] = 1, [5] = 2, [6] = 4, [7] = 8, [8] = 16};
    double plain[BINS] = {0};
    double extended[BINS] = {0};
    mb_cudamuca_update(&spectrum, histogram, false, plain);
    mb_cudamuca_update(&spectrum, histogram, true, extended);
    for (size_t bin = 0; bin < BINS; bin++) {
        double line = (4 - (double)bin) * M_LN2;
        assert_true(fabs(plain[bin] - (histogram[bin] > 1 ? line : 0)) < 1e-5);
        assert_true(fabs(extended[bin] - line) < 1e-5);
    }
}

static void cudamuca_keeps_its_weights_small(G_GNUC_UNUSED void **state)
{
    uint64_t histogram[BINS];
    for (size_t bin = 0; bin < BINS; bin++)
        histogram[bin] = 1000000000;
    double ln_w[BINS] = {0};
    for (int k = 0; k < MB_CUDAMUCA_ITERATIONS; k++)
        mb_cudamuca_update(&spectrum, histogram, false, ln_w);
    assert_true(ln_w[8] > -1100);
}

/* The data are a count, and then that many values. */
static void mean_of(const void *data, size_t omitted, double *mean)
{
    const double *values = data;
    const size_t count = (size_t)*values++;
    *mean = 0;
    for (size_t i = 0; i < count; i++)
        *mean += i == omitted ? 0 : values[i] / (double)(count - (omitted < count));
}

/* With ten groups, 0.074% of the means are five errors off. */
static void few_groups_are_wrong_no_more_often_than_ten(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t groups = 2; groups <= 10; groups++) {
        unsigned wrong = 0;
        for (unsigned draw = 0; draw < 100000; draw++) {
            double sample[1 + 10] = {(double)groups};
            for (size_t i = 1; i <= groups; i++)
                sample[i] = mb_test_gaussian(random);
            double mean = 0;
            double error = 0;
            mb_jackknife((mb_groups){groups, 1}, mean_of, sample, 1, &mean, &error);
            wrong += fabs(mean) > 5 * error;
        }
        assert_in_range(wrong, 45, 105);
    }
}

static void the_jackknife_of_a_mean_is_its_standard_error(G_GNUC_UNUSED void **state)
{
    double mean = 0;
    double error = 0;
    mb_jackknife((mb_groups){12, 3}, mean_of, (double[]){4, 1, 2, 4, 9}, 1, &mean, &error);
    assert_true(mean == 4 && fabs(error - sqrt(38.0 / 3 / 4) * mb_error_widening(4)) < 1e-12);
    for (uint64_t walkers = 16; walkers < 1 << 26; walkers += 1 + walkers / 7)
        assert_in_range(mb_group_count((mb_groups){walkers, mb_default_group_size(walkers)}), 16,
                        MB_MAX_GROUPS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_transitions_give_the_exact_density),
        cmocka_unit_test(the_slope_continues_past_the_visited_range),
        cmocka_unit_test(unvisited_bins_count_against_flatness),
        cmocka_unit_test(cudamuca_extrapolates_only_on_request),
        cmocka_unit_test(cudamuca_keeps_its_weights_small),
        cmocka_unit_test(few_groups_are_wrong_no_more_often_than_ten),
        cmocka_unit_test(the_jackknife_of_a_mean_is_its_standard_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
