/* Each oracle of long_minimal_configs.c against a second source. */
#include "physics/exact/exact.h"
#include "tests/support/enumeration.h"
#include "tests/support/oracle.h"
#include "tests/support/potts.h"
#include "tests/support/testing.h"
#include "tests/support/torus.h"

#include <math.h>

/* Within four of the oracle's errors, and the tolerance of the second source. */
static void agrees(const mb_oracle *oracle, const char *column, double expected, double tolerance)
{
    const mb_known *known = mb_oracle_find(oracle, column);
    assert_non_null(known);
    if (!(fabs(known->value - expected) <= 4 * known->error + known->rounding + tolerance))
        fail_msg("%s is %.15g +- %.2g, and the second source has %.15g within %.2g", column,
                 known->value, known->error, expected, tolerance);
}

/* Every value of `second`, whose errors must not exceed `largest`. */
static void all_agree(const mb_oracle *oracle, const mb_oracle *second, double largest)
{
    assert_true(second->count > 0);
    for (const mb_known *k = second->known; k < second->known + second->count; k++) {
        assert_true(k->error <= largest);
        agrees(oracle, k->column, k->value, 4 * k->error + k->rounding);
    }
}

static long double states_with(const mb_census *census, unsigned unlike)
{
    long double states = 0;
    for (unsigned n = 0; n <= census->sites; n++)
        states += census->states[mb_census_index(census, unlike, n)];
    return states;
}

/* When hot, all q^N states count alike. When cold, the only excitation is one spin's change. */
static void check_limits(const mb_census *census)
{
    const double q = census->q;
    const double n = census->sites;
    const double d = census->bonds / n;
    const mb_oracle hot = mb_oracle_of_census(census, 1e-6);
    const double variance = d * census->gap * census->gap * (q - 1) / (q * q);
    agrees(&hot, "entropy", log(q), 1e-11);
    agrees(&hot, "energy", d * (census->gap * (q - 1) / q - 1) - 1e-6 * variance, 1e-12);
    agrees(&hot, "specific_heat", 1e-12 * variance, 1e-17);

    const double beta = 50.0 / census->gap;
    const double cost = 2 * d * census->gap;
    const double density = (q - 1) * exp(-beta * cost);
    const mb_oracle cold = mb_oracle_of_census(census, beta);
    const double heat = pow(beta * cost, 2) * density;
    const double susceptibility = beta * pow(q / (q - 1), 2) * density;
    agrees(&cold, "specific_heat", heat, 1e-12 * heat);
    agrees(&cold, "susceptibility", susceptibility, 1e-12 * susceptibility);

    const mb_oracle frozen = mb_oracle_of_census(census, 100);
    agrees(&frozen, "free_energy", -d - log(q) / n / 100, 1e-15);
    agrees(&frozen, "binder", 2.0 / 3, 1e-15);
    agrees(&frozen, "susceptibility_hot", 100 * n, 0);
}

static void test_square_ising(G_GNUC_UNUSED void **state)
{
    for (unsigned L = 4; L <= 8; L += 2) {
        g_autofree mb_census *census = mb_census_ising(L);
        g_autofree mb_census *beale = mb_census_beale(L);
        for (unsigned unlike = 0; unlike <= census->bonds; unlike++)
            assert_true(fabsl(states_with(census, unlike) - states_with(beale, unlike)) <=
                        1e-15 * states_with(beale, unlike));
        check_limits(census);
        const mb_oracle exact = mb_oracle_of_census(census, 0.4);
        const mb_oracle sampled = mb_oracle_by_sampling((mb_vector_model){1, 2, L}, 0.4, 100000, L);
        all_agree(&exact, &sampled, 0.05);
    }
}

static void test_beale(G_GNUC_UNUSED void **state)
{
    g_autofree mb_census *census = mb_census_beale(16);
    const double betas[] = {1e-6, 0.1, 0.44, 1, 100};
    for (size_t i = 0; i < G_N_ELEMENTS(betas); i++) {
        const mb_oracle oracle = mb_oracle_of_census(census, betas[i]);
        const mb_thermo kaufman = mb_kaufman(16, betas[i]);
        agrees(&oracle, "energy", kaufman.energy, 1e-9);
        agrees(&oracle, "specific_heat", kaufman.specific_heat, 1e-9);
        agrees(&oracle, "free_energy", kaufman.free_energy, 1e-12 * fabs(kaufman.free_energy));
        agrees(&oracle, "entropy", kaufman.entropy, 1e-9);
        assert_null(mb_oracle_find(&oracle, "abs_m"));
    }
}

static void test_cubic_ising(G_GNUC_UNUSED void **state)
{
    g_autofree mb_census *census = mb_census_cube();
    check_limits(census);
    const mb_oracle exact = mb_oracle_of_census(census, 0.22);
    const mb_oracle sampled = mb_oracle_by_sampling((mb_vector_model){1, 3, 4}, 0.22, 200000, 1);
    all_agree(&exact, &sampled, 0.02);
}

/* The order parameter too, state by state. */
static void check_potts_by_listing(unsigned q)
{
    g_autofree mb_census *census = mb_census_potts(3, q);
    g_autofree mb_census *listed = mb_census_new(q, 9, 18, 1);
    for (unsigned number = 0; number < pow(q, 9); number++) {
        unsigned spin[9];
        unsigned sites_in[8] = {0};
        unsigned commonest = 0;
        for (unsigned site = 0, digits = number; site < 9; site++, digits /= q) {
            spin[site] = digits % q;
            commonest += ++sites_in[spin[site]] > commonest;
        }
        unsigned unlike = 0;
        for (unsigned site = 0; site < 9; site++)
            unlike += (spin[site] != spin[(site + 3) % 9]) +
                      (spin[site] != spin[site / 3 * 3 + (site + 1) % 3]);
        listed->states[mb_census_index(listed, unlike, commonest)]++;
    }
    for (size_t i = 0; i < mb_census_index(census, 19, 0); i++)
        assert_true(census->states[i] == listed->states[i]);
}

static void test_potts(G_GNUC_UNUSED void **state)
{
    check_potts_by_listing(5);
    const unsigned sizes[][2] = {{3, 50}, {4, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autofree mb_census *census = mb_census_potts(sizes[i][0], sizes[i][1]);
        g_autofree double *states = mb_test_potts_states(sizes[i][0], sizes[i][1]);
        for (unsigned unlike = 0; unlike <= census->bonds; unlike++)
            assert_true(fabsl(states_with(census, unlike) - states[unlike]) <=
                        1e-12 * states[unlike]);
    }
    g_autofree mb_census *most = mb_census_potts(4, 255);
    check_limits(most);

    g_autofree mb_census *two = mb_census_potts(4, 2);
    g_autofree mb_census *ising = mb_census_ising(4);
    for (size_t i = 0; i < mb_census_index(two, 33, 0); i++)
        assert_true(two->states[i] == ising->states[i]);
}

/* Two states of one sample of the glass, drawn from its Boltzmann distribution. */
static void draw_replicas(const mb_torus *torus, uint32_t negative, double beta, GRand *random,
                          uint32_t replicas[2])
{
    double weights[33];
    for (unsigned broken = 0; broken <= 32; broken++)
        weights[broken] = exp(-2 * beta * broken);
    double z = 0;
    for (uint32_t spins = 0; spins < 1 << 15; spins++)
        z += weights[mb_set_size(torus->cut[spins] ^ negative)];
    for (size_t r = 0; r < 2; r++) {
        double left = z * g_rand_double(random);
        replicas[r] = 0;
        while ((left -= weights[mb_set_size(torus->cut[replicas[r]] ^ negative)]) > 0)
            replicas[r]++;
    }
}

static void test_glass(G_GNUC_UNUSED void **state)
{
    enum { SAMPLES = 10000, MOMENTS = 5 };
    const double beta = 1;
    g_autofree mb_torus *torus = mb_torus_new(2, 4);
    for (uint32_t spins = 0; spins < 1 << 16; spins++)
        assert_int_equal(mb_set_size(torus->cut[spins]), mb_test_broken_bonds(spins, 4));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double mean[MOMENTS] = {0};
    double square[MOMENTS] = {0};
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const uint32_t negative = g_rand_int(random);
        uint32_t replicas[2];
        draw_replicas(torus, negative, beta, random, replicas);
        const double e = mb_set_size(torus->cut[replicas[0]] ^ negative) / 8.0 - 2;
        const double other = mb_set_size(torus->cut[replicas[1]] ^ negative) / 8.0 - 2;
        const double q = 1 - mb_set_size(replicas[0] ^ replicas[1]) / 8.0;
        const double moments[MOMENTS] = {(e + other) / 2, 8 * pow(beta * (e - other), 2), fabs(q),
                                         16 * q * q, pow(q, 4)};
        for (size_t k = 0; k < MOMENTS; k++) {
            mean[k] += moments[k] / SAMPLES;
            square[k] += moments[k] * moments[k] / SAMPLES;
        }
    }
    const mb_oracle oracle = mb_oracle_of_glass(beta);
    const char *const columns[] = {"energy", "specific_heat", "abs_q", "glass_susceptibility"};
    for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
        agrees(&oracle, columns[k], mean[k], 4 * sqrt((square[k] - mean[k] * mean[k]) / SAMPLES));
    agrees(&oracle, "glass_binder", (3 - mean[4] / pow(mean[3] / 16, 2)) / 2, 0.015);

    /* When hot, the overlap is a sum of 16 independent signs. */
    const mb_oracle hot = mb_oracle_of_glass(1e-6);
    agrees(&hot, "energy", -2e-6, 1e-15);
    agrees(&hot, "specific_heat", 2e-12, 1e-20);
    agrees(&hot, "abs_q", 12870 / 65536.0, 1e-10);
    agrees(&hot, "glass_binder", 1.0 / 16, 1e-10);

    const mb_oracle cold = mb_oracle_of_glass(10);
    const mb_oracle frozen = mb_oracle_of_glass(100);
    for (const mb_known *k = cold.known; k < cold.known + cold.count; k++)
        agrees(&frozen, k->column, k->value, 1e-11);
}

/* The values at β = 1.1199 are Hasenbusch's, as in kernels/xy-hmc/README.md. */
static void test_xy(G_GNUC_UNUSED void **state)
{
    const mb_oracle oracle = mb_oracle_by_sampling((mb_vector_model){2, 2, 16}, 1.1199, 50000, 1);
    agrees(&oracle, "helicity", 0.64770, 1e-4);
    agrees(&oracle, "structure_factor", 133.011, 0.02);
    assert_true(mb_oracle_find(&oracle, "structure_factor")->error < 0.2);
}

static void test_vectors_when_hot_and_cold(G_GNUC_UNUSED void **state)
{
    /* The energies at β = 0.3 are those of the longer series on the models' pages. */
    const double energies[] = {[2] = -0.310174, [3] = -0.202786};
    for (unsigned n = 2; n <= 3; n++) {
        const mb_oracle warm = mb_oracle_by_sampling((mb_vector_model){n, 2, 8}, 0.3, 100000, n);
        agrees(&warm, "energy", energies[n], 1e-5);

        const mb_vector_model small = {n, 2, 4};
        const double betas[] = {1e-6, 0.1};
        for (size_t i = 0; i < G_N_ELEMENTS(betas); i++) {
            const mb_oracle hot = mb_oracle_by_sampling(small, betas[i], 400000, n);
            mb_oracle series = {0};
            mb_oracle_add_series(&series, n, betas[i]);
            all_agree(&hot, &series, 0.01);
        }

        /* Each of the (n − 1)(N − 1) spin waves holds 1/2β. */
        const double waves = (n - 1) * 15 / 32.0;
        const mb_oracle cold = mb_oracle_by_sampling(small, 100, 400000, n);
        agrees(&cold, "energy", -2 + waves / 100, 2e-5);
        agrees(&cold, "specific_heat", waves, 4e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_square_ising),
        cmocka_unit_test(test_beale),
        cmocka_unit_test(test_cubic_ising),
        cmocka_unit_test(test_potts),
        cmocka_unit_test(test_glass),
        cmocka_unit_test(test_xy),
        cmocka_unit_test(test_vectors_when_hot_and_cold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
