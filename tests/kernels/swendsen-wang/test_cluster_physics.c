/* Swendsen-Wang against exact values. Every run is seeded. */
#include "kernels/swendsen-wang/workload.h"
#include "physics/exact/exact.h"
#include "tests/support/home.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

static mb_findings *simulate(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(&mb_swendsen_wang, problem, settings);
    return mb_test_finish(run);
}

static void assert_kaufman(const mb_findings *found, size_t row, size_t L, double beta)
{
    const mb_thermo exact = mb_kaufman(L, beta);
    mb_test_within_errors(found, row, "energy", exact.energy, 0, 1e-3);
    mb_test_within_errors(found, row, "specific_heat", exact.specific_heat, 0, 0.03);
}

/* A row is a cell and a half. Local updates take about a hundred sweeps for such a sample. */
static void ising_gives_kaufman_at_and_around_the_critical_point(G_GNUC_UNUSED void **state)
{
    const char *problem = "{'L': 48, 'walkers': 32}";
    g_autoptr(mb_findings) critical = simulate(problem, "{'measurements': 4096}");
    assert_kaufman(critical, 0, 48, log(1 + G_SQRT2) / 2);
    assert_in_range(lround(mb_test_thermo(critical, 0, "tau_energy")), 3, 6);
    assert_int_equal(json_array_size(critical->warnings), 0);

    const double betas[] = {0, 0.3, 0.6};
    g_autoptr(mb_findings) around =
        simulate(problem, "{'betas': [0, 0.3, 0.6], 'thermalisation': 100, 'start': 'random'}");
    for (size_t row = 0; row < G_N_ELEMENTS(betas); row++)
        assert_kaufman(around, row, 48, betas[row]);
}

enum { SIDE = 3, SITES = SIDE * SIDE, STATES = 5, LATTICES = 1953125 /* 5⁹ */ };

/* The sums of 1, e, e² and m over the 3 × 3 lattices of five states, with their weights. */
static void enumerate(double beta, double sums[4])
{
    for (int lattice = 0; lattice < LATTICES; lattice++) {
        int spins[SITES], counts[STATES] = {0}, like = 0, commonest = 0;
        for (int i = 0, rest = lattice; i < SITES; i++, rest /= STATES)
            counts[spins[i] = rest % STATES]++;
        for (int i = 0; i < SITES; i++) {
            like += spins[i] == spins[(i + SIDE) % SITES];
            like += spins[i] == spins[i - i % SIDE + (i + 1) % SIDE];
            commonest = MAX(commonest, counts[spins[i]]);
        }
        const double weight = exp(beta * like), e = -(double)like / SITES;
        sums[0] += weight;
        sums[1] += weight * e;
        sums[2] += weight * e * e;
        sums[3] += weight * ((double)STATES * commonest / SITES - 1) / (STATES - 1);
    }
}

static void potts_gives_the_enumeration(G_GNUC_UNUSED void **state)
{
    const double beta = log1p(sqrt(STATES));
    double sums[4] = {0};
    enumerate(beta, sums);
    g_autoptr(mb_findings) found = simulate("{'L': 3, 'q': 5, 'walkers': 512}",
                                            "{'thermalisation': 100, 'measurements': 2048}");
    const double e = sums[1] / sums[0];
    mb_test_within_errors(found, 0, "energy", e, 0, 2e-3);
    mb_test_within_errors(found, 0, "specific_heat",
                          beta * beta * SITES * (sums[2] / sums[0] - e * e), 0, 0.02);
    mb_test_within_errors(found, 0, "abs_m", sums[3] / sums[0], 0, 2e-3);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ising_gives_kaufman_at_and_around_the_critical_point),
        cmocka_unit_test(potts_gives_the_enumeration),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
