/* Beale's and Kaufman's Ising results agree with enumeration, known limits and each other. */
#include "physics/exact/exact.h"
#include "tests/support/enumeration.h"
#include "tests/support/testing.h"

#include <math.h>

static void beale_equals_enumeration(G_GNUC_UNUSED void **state)
{
    for (unsigned L = 2; L <= 4; L++) {
        unsigned long counts[17] = {0};
        for (uint32_t spins = 0; spins < 1U << L * L; spins++)
            counts[mb_test_broken_bonds(spins, L) / 2]++;
        g_autoptr(mb_exact_dos) dos = mb_beale(L);
        for (size_t bin = 0; bin < dos->bins; bin++)
            assert_int_equal(mpz_cmp_ui(dos->g[bin], counts[bin]), 0);
    }
}

static void beale_follows_the_low_temperature_series(G_GNUC_UNUSED void **state)
{
    for (unsigned long L = 5; L <= 22; L++) {
        g_autoptr(mb_exact_dos) dos = mb_beale(L);
        unsigned long N = L * L;
        const unsigned long series[] = {2, 0, 2 * N, 4 * N, N * N + 9 * N};
        for (size_t bin = 0; bin < G_N_ELEMENTS(series); bin++)
            assert_int_equal(mpz_cmp_ui(dos->g[bin], series[bin]), 0);
        assert_true(mb_exact_dos_complete(dos));
        mpz_add_ui(dos->g[3], dos->g[3], 1);
        assert_false(mb_exact_dos_complete(dos));
    }
}

static void kaufman_equals_the_reweighted_density(G_GNUC_UNUSED void **state)
{
    static const double betas[] = {1e-4, 0.1, 0.43, 0.44068679350977151, 0.45, 1, 3.01, 7, 20, 100};
    for (size_t L = 2; L <= 17; L += L < 4 ? 1 : 4) {
        g_autoptr(mb_exact_dos) dos = mb_beale(L);
        bool open[17 * 17 + 1];
        double ln_g[17 * 17 + 1];
        double probability[17 * 17 + 1];
        for (size_t bin = 0; bin < dos->bins; bin++) {
            ln_g[bin] = mb_ln_of(dos->g[bin]);
            open[bin] = isfinite(ln_g[bin]);
        }
        const mb_spectrum spectrum = {dos->bins, 2, -2 * (int64_t)(L * L), 4, L * L, open};
        for (size_t i = 0; i < G_N_ELEMENTS(betas); i++) {
            mb_thermo summed = mb_reweight(&spectrum, ln_g, betas[i], probability);
            mb_thermo exact = mb_kaufman(L, betas[i]);
            assert_true(fabs(summed.energy - exact.energy) < 1e-10);
            assert_true(fabs(summed.specific_heat - exact.specific_heat) <=
                        fmin(1e-10, 1e-7 * summed.specific_heat));
            assert_true(fabs(summed.free_energy / exact.free_energy - 1) < 1e-10);
            assert_true(fabs(summed.entropy - exact.entropy) < 1e-10);
        }
    }
}

static void kaufman_tends_to_onsager(G_GNUC_UNUSED void **state)
{
    const double critical = log(1 + M_SQRT2) / 2;
    const double catalan = 0.915965594177219;
    mb_thermo exact = mb_kaufman(100000, critical);
    assert_true(fabs(exact.energy + M_SQRT2) < 1e-4);
    assert_true(fabs(-critical * exact.free_energy - (M_LN2 / 2 + 2 * catalan / M_PI)) < 1e-9);
    assert_true(fabs(mb_kaufman(100, 0).entropy - M_LN2) < 1e-12);
}

/* At the critical point, C less its logarithm is a power series in 1/L. */
static double regular_heat(size_t L)
{
    const double critical = log(1 + M_SQRT2) / 2;
    return mb_kaufman(L, critical).specific_heat - 8 / M_PI * critical * critical * log((double)L);
}

static void kaufman_keeps_its_digits_on_the_largest_lattice(G_GNUC_UNUSED void **state)
{
    const double slope = (regular_heat(2000) - regular_heat(4000)) * 4000;
    assert_true(fabs(regular_heat(1000000) - regular_heat(4000) - slope * (1e-6 - 1.0 / 4000)) <
                1e-7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(beale_equals_enumeration),
        cmocka_unit_test(beale_follows_the_low_temperature_series),
        cmocka_unit_test(kaufman_equals_the_reweighted_density),
        cmocka_unit_test(kaufman_tends_to_onsager),
        cmocka_unit_test(kaufman_keeps_its_digits_on_the_largest_lattice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
