/* The Ising model's rule and its rounding, by the exact distribution of the 4 × 4 lattice. */
#include "physics/lattice/thresholds.h"
#include "physics/methods/canonical/rounding.h"
#include "tests/support/testing.h"

#include <math.h>

enum { SIDE = 4, SITES = SIDE * SIDE, STATES = 1 << SITES, ORDERED = 0, STRIPES = 0x0F0F };

static const mb_lattice lattice = {2, SIDE, SITES};
static uint8_t unlike[SITES][STATES], broken[STATES];

static int count_bonds(G_GNUC_UNUSED void **state)
{
    for (size_t site = 0; site < SITES; site++) {
        for (unsigned direction = 0; direction < 4; direction++) {
            const size_t other = mb_site_neighbour(&lattice, site, direction);
            for (int spins = 0; spins < STATES; spins++) {
                const uint8_t differ = (spins >> site ^ spins >> other) & 1;
                unlike[site][spins] += differ;
                broken[spins] += direction % 2 ? differ : 0;
            }
        }
    }
    return 0;
}

static mb_spin_rule rule_of(double beta, unsigned bits, bool heat_bath)
{
    mb_spin_rule rule = {beta, 2, 2, bits, SITES, .bond_energy = 2, .heat_bath = heat_bath};
    for (int rise = 0; rise <= 4; rise += 2)
        rule.chance[rise] =
            heat_bath ? 1 / (1 + exp(2 * beta * rise))
                      : mb_metropolis_ceiling(&lattice, beta, bits) * exp(-2 * beta * rise);
    return rule;
}

static void sweep(const mb_spin_rule *rule, int sweeps, double *chance)
{
    double flip[5];
    for (int u = 0; u <= 2; u++)
        flip[u] = ldexp(mb_threshold(rule->chance[4 - 2 * u], rule->bits), -(int)rule->bits);
    for (int u = 3; u <= 4; u++)
        flip[u] = rule->heat_bath ? 1 - flip[4 - u] : flip[2];
    for (int i = 0; i < sweeps * SITES; i++) {
        const size_t site = mb_colour_site(&lattice, i / 8 % 2, (size_t)i % 8);
        for (int up = 0; up < STATES; up = (up + (1 << site) + 1) & ~(1 << site)) {
            const int down = up | 1 << site;
            const double flow =
                chance[up] * flip[unlike[site][up]] - chance[down] * flip[unlike[site][down]];
            chance[up] -= flow;
            chance[down] += flow;
        }
    }
}

static double *boltzmann(double beta)
{
    double *chance = g_new(double, STATES);
    double total = 0;
    for (int spins = 0; spins < STATES; spins++)
        total += chance[spins] = exp(-2 * beta * broken[spins]);
    for (int spins = 0; spins < STATES; spins++)
        chance[spins] /= total;
    return chance;
}

/* From Boltzmann's distribution, after 100 sweeps from a state or its inverse. */
static double distance_after(int start, double beta)
{
    const mb_spin_rule rule = rule_of(beta, 32, false);
    g_autofree double *exact = boltzmann(beta);
    g_autofree double *chance = g_new0(double, STATES);
    chance[start] = chance[STATES - 1 - start] = 0.5;
    sweep(&rule, 100, chance);
    double distance = 0;
    for (int spins = 0; spins < STATES; spins++)
        distance += fabs(chance[spins] - exact[spins]) / 2;
    return distance;
}

/* In stripes of width 1 every flip is free, for ever, unless one is refused. */
static void metropolis_forgets_any_start(G_GNUC_UNUSED void **state)
{
    const double betas[] = {0, 1e-6, 0.1, 0.2, 0.44, 1};
    for (size_t i = 0; i < G_N_ELEMENTS(betas); i++) {
        assert_near(distance_after(ORDERED, betas[i]), 0, 1e-6);
        assert_near(distance_after(STRIPES, betas[i]), 0, betas[i] < 1 ? 1e-6 : 0.05);
    }
}

enum { ENERGY, HEAT, ORDER, OBSERVABLES };

/* `deviations` are the standard deviations of one measurement. */
static void observe(const double *chance, double beta, double *means, double *deviations)
{
    double squares[OBSERVABLES] = {0};
    for (int pass = 0; pass < 2; pass++) { /* the second knows the mean energy */
        const double mean = pass ? means[ENERGY] : 0;
        for (int i = 0; i < OBSERVABLES; i++)
            means[i] = squares[i] = 0;
        for (int spins = 0; spins < STATES; spins++) {
            const double e = 2.0 * broken[spins] / SITES - 2;
            const double values[] = {e, beta * beta * SITES * (e - mean) * (e - mean),
                                     fabs(1 - 2.0 * __builtin_popcount((unsigned)spins) / SITES)};
            for (int i = 0; i < OBSERVABLES; i++) {
                means[i] += chance[spins] * values[i];
                squares[i] += chance[spins] * values[i] * values[i];
            }
        }
    }
    for (int i = 0; i < OBSERVABLES; i++)
        deviations[i] = sqrt(squares[i] - means[i] * means[i]);
}

/* A run is withheld if its worst bias is two errors, and not if that is a twentieth of one. */
static void assert_bias_is_known(double beta, unsigned bits, bool heat_bath)
{
    const mb_spin_rule rule = rule_of(beta, bits, heat_bath);
    g_autofree double *chance = boltzmann(beta);
    double exact[OBSERVABLES];
    double deviations[OBSERVABLES];
    double found[OBSERVABLES];
    double errors[OBSERVABLES];
    observe(chance, beta, exact, deviations);
    sweep(&rule, 30, chance);
    observe(chance, beta, found, deviations);
    double worst = 0;
    for (int i = 0; i < OBSERVABLES; i++)
        worst = fmax(worst, fabs(found[i] - exact[i]) / deviations[i]);
    const double sigmas[] = {2, 0.05};
    for (size_t k = 0; k < G_N_ELEMENTS(sigmas); k++) {
        for (int i = 0; i < OBSERVABLES; i++)
            errors[i] = deviations[i] * worst / sigmas[k];
        if (mb_rounding_bias_too_large(&rule, found, errors) != (sigmas[k] > 1))
            fail_msg("at beta = %g with %u bits, a bias of %g errors is misjudged", beta, bits,
                     sigmas[k]);
    }
}

static void the_bias_of_rounding_is_known(G_GNUC_UNUSED void **state)
{
    const double betas[] = {0.05, 0.3, 0.44, 0.6, 0.9, 1.5};
    for (size_t i = 0; i < G_N_ELEMENTS(betas); i++)
        for (unsigned bits = 4; bits <= 16; bits += 4)
            assert_bias_is_known(betas[i], bits, (i + bits / 4) % 2);
}

/* At β = 2.9 the flip out of order has the probability 8.4e-11, which 32 bits round to 0. */
static void errors_cover_the_rounding_of_32_bits(G_GNUC_UNUSED void **state)
{
    const mb_spin_rule rule = rule_of(2.9, 32, false);
    const double frozen[] = {-2, 0};
    const double missed = 8 * rule.chance[4];
    const double fine[] = {missed / 10, 1};
    const double usual[] = {missed * 100, 1};
    assert_false(mb_rounding_bias_too_large(&rule, frozen, fine));
    assert_near(fine[ENERGY] * mb_rounding_error_factor(&rule, frozen, fine), missed, missed / 20);
    assert_near(mb_rounding_error_factor(&rule, frozen, usual), 1, 1e-3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metropolis_forgets_any_start),
        cmocka_unit_test(the_bias_of_rounding_is_known),
        cmocka_unit_test(errors_cover_the_rounding_of_32_bits),
    };
    return cmocka_run_group_tests(tests, count_bonds, NULL);
}
