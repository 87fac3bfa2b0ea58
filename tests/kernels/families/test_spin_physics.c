/* Ising and Potts against exact and published values. Every run is seeded. */
#include "kernels/heisenberg2d/workload.h"
#include "kernels/ising/workload.h"
#include "kernels/potts2d/workload.h"
#include "kernels/swendsen-wang/workload.h"
#include "kernels/xy-hmc/workload.h"
#include "physics/exact/exact.h"
#include "tests/support/home.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

static size_t temperatures(const mb_findings *findings)
{
    return mb_result_table_rows(mb_findings_find(findings, "thermo"));
}

static void assert_kaufman(size_t L, const char *problem, const char *settings)
{
    g_autoptr(mb_findings) found = mb_test_simulate(&mb_ising2d, problem, settings);
    for (size_t row = 0; row < temperatures(found); row++) {
        mb_thermo exact = mb_kaufman(L, mb_test_thermo(found, row, "beta"));
        mb_test_within_errors(found, row, "energy", exact.energy, 0, 2e-3);
        mb_test_within_errors(found, row, "specific_heat", exact.specific_heat, 0, 0.02);
    }
    assert_int_equal(json_array_size(found->warnings), 0);
}

static void metropolis_gives_kaufman(G_GNUC_UNUSED void **state)
{
    assert_kaufman(16, "{'L': 16}", "{'betas': [0.2, 0.44, 0.6], 'measurements': 512}");
}

/* Near β = 0, e = −d tanh β, and for two states of the Potts model e = −1 − tanh(β/2). */
static void metropolis_mixes_a_hot_lattice(G_GNUC_UNUSED void **state)
{
    const char *hot =
        "{'betas': [0, 1e-9, 1e-5, 0.01], 'thermalisation': 200, 'measurements': 400}";
    g_autoptr(mb_findings) square = mb_test_simulate(&mb_ising2d, "{'L': 4}", hot);
    g_autoptr(mb_findings) cube = mb_test_simulate(&mb_ising3d, "{'L': 4}", hot);
    g_autoptr(mb_findings) potts = mb_test_simulate(&mb_potts2d, "{'L': 4, 'q': 2}", hot);
    for (size_t row = 0; row < 4; row++) {
        double beta = mb_test_thermo(square, row, "beta");
        mb_test_within_errors(square, row, "energy", -2 * tanh(beta), 0, 2e-3);
        mb_test_within_errors(cube, row, "energy", -3 * tanh(beta), 0, 2e-3);
        mb_test_within_errors(potts, row, "energy", -1 - tanh(beta / 2), 0, 2e-3);
    }
}

/* Which of these are spoilt cannot be known before the run. */
static void few_bits_leave_no_wrong_row(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found =
        mb_test_simulate(&mb_ising2d, "{'L': 4, 'bits': 12, 'measure_every': 3}",
                         "{'betas': [0.1, 0.3, 0.44, 0.5, 0.6, 0.7, 0.8], 'measurements': 1024}");
    size_t withheld = 0;
    for (size_t row = 0; row < temperatures(found); row++) {
        const char *status = mb_test_status(found, row);
        const mb_thermo exact = mb_kaufman(4, mb_test_thermo(found, row, "beta"));
        if (g_str_has_prefix(status, "too few bits"))
            withheld++;
        else
            mb_test_within_errors(found, row, "energy", exact.energy, 0, 2e-3);
    }
    assert_in_range(withheld, 1, 3);
}

static void heat_bath_gives_kaufman(G_GNUC_UNUSED void **state)
{
    assert_kaufman(4, "{'L': 4, 'walkers': 1024, 'update': 'heat_bath', 'measure_every': 3}",
                   "{'betas': [0, 0.2, 0.44], 'thermalisation': 200, 'measurements': 512}");
}

static void several_hits_give_kaufman(G_GNUC_UNUSED void **state)
{
    assert_kaufman(12, "{'L': 12, 'hits': 3, 'tile_height': 3, 'bits': 22, 'measure_every': 2}",
                   "{'betas': [0.3, 0.44], 'thermalisation': 300, 'measurements': 1024}");
}

enum { SIDE = 4, SITES = SIDE * SIDE, ROWS = 3 * 3 * 3 * 3 };

static int spin_of(int row, int x)
{
    static const int powers[SIDE] = {1, 3, 9, 27};
    return row / powers[x % SIDE] % 3;
}

/* The 3¹⁶ states of the three-state model, by like bonds and by 17 n₁ + n₂, where n counts spins.
 */
typedef uint32_t census[2 * SITES + 1][(SITES + 1) * (SITES + 1)];

static void enumerate(census states)
{
    uint8_t bonds[ROWS][ROWS] = {0}; /* within a row, and from it to the next */
    int spins[ROWS] = {0};
    for (int a = 0; a < ROWS; a++) {
        for (int x = 0; x < SIDE; x++) {
            spins[a] += (SITES + 1) * (spin_of(a, x) == 1) + (spin_of(a, x) == 2);
            for (int b = 0; b < ROWS; b++)
                bonds[a][b] +=
                    (spin_of(a, x) == spin_of(a, x + 1)) + (spin_of(a, x) == spin_of(b, x));
        }
    }
    for (int a = 0; a < ROWS; a++)
        for (int b = 0; b < ROWS; b++)
            for (int c = 0; c < ROWS; c++)
                for (int d = 0; d < ROWS; d++)
                    states[bonds[a][b] + bonds[b][c] + bonds[c][d] + bonds[d][a]]
                          [spins[a] + spins[b] + spins[c] + spins[d]]++;
}

static void assert_enumerated(census states, const mb_findings *found, size_t row)
{
    const double beta = mb_test_thermo(found, row, "beta");
    double sums[6] = {0};
    for (int bonds = 0; bonds <= 2 * SITES; bonds++) {
        for (int spins = 0; spins < (SITES + 1) * (SITES + 1); spins++) {
            int ones = spins / (SITES + 1);
            int twos = spins % (SITES + 1);
            double m = (3.0 * MAX(MAX(ones, twos), SITES - ones - twos) / SITES - 1) / 2;
            double e = -(double)bonds / SITES;
            const double terms[] = {1, e, e * e, m, m * m, m * m * m * m};
            for (size_t i = 0; i < G_N_ELEMENTS(terms); i++)
                sums[i] += states[bonds][spins] * exp(beta * bonds) * terms[i];
        }
    }
    for (size_t i = 1; i < G_N_ELEMENTS(sums); i++)
        sums[i] /= sums[0];
    mb_test_within_errors(found, row, "energy", sums[1], 0, 1e-3);
    mb_test_within_errors(found, row, "specific_heat",
                          beta * beta * SITES * (sums[2] - sums[1] * sums[1]), 0, 0.01);
    mb_test_within_errors(found, row, "abs_m", sums[3], 0, 1e-3);
    mb_test_within_errors(found, row, "susceptibility",
                          beta * SITES * (sums[4] - sums[3] * sums[3]), 0, 0.01);
    mb_test_within_errors(found, row, "binder", 1 - sums[5] / (3 * sums[4] * sums[4]), 0, 0.01);
}

static void potts_gives_the_enumeration(G_GNUC_UNUSED void **state)
{
    static census states;
    enumerate(states);
    g_autoptr(mb_findings) found =
        mb_test_simulate(&mb_potts2d, "{'L': 4, 'q': 3, 'walkers': 1024, 'measure_every': 4}",
                         "{'betas': [0, 0.6, 1, 1.3], 'thermalisation': 300, 'measurements': 500, "
                         "'start': 'random'}");
    for (size_t row = 0; row < temperatures(found); row++)
        assert_enumerated(states, found, row);
}

/* δ = (1 + ss′) / 2, so β doubles and the energy per site is u / 2 − 1. */
static void two_states_are_ising(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) potts = mb_test_simulate(&mb_potts2d, "{'L': 16, 'q': 2}", "{}");
    g_autoptr(mb_findings) ising = mb_test_simulate(&mb_ising2d, "{'L': 16}", "{}");
    mb_thermo exact = mb_kaufman(16, mb_test_thermo(ising, 0, "beta"));
    mb_test_within_errors(potts, 0, "energy", exact.energy / 2 - 1, 0, 1e-3);
    mb_test_within_errors(potts, 0, "specific_heat", exact.specific_heat, 0, 0.02);
    mb_test_within_errors(potts, 0, "abs_m", mb_test_thermo(ising, 0, "abs_m"),
                          mb_test_thermo(ising, 0, "abs_m_error"), 2e-3);
}

/* With this seed the quench ends in a slab, whose e is −2.66 where it should be −2.968. */
static void a_lone_walker_in_a_slab_gives_no_result(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = mb_test_simulate(
        &mb_ising3d, "{'L': 16, 'walkers': 1, 'seed': 4}", "{'betas': [0.5], 'start': 'random'}");
    assert_string_equal(mb_test_status(found, 0), "the walkers are trapped in domains");
    assert_true(isnan(mb_test_thermo(found, 0, "energy")) && found->failure.fault);
}

static bool count_down(G_GNUC_UNUSED const mb_run *run, void *launches)
{
    return (*(int *)launches)-- > 0;
}

static void assert_cuts_change_nothing(const mb_workload *workload)
{
    const char *folder = workload->name;
    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    const char *problem = "{'L': 16, 'walkers': 3, 'measure_every': 37}";
    const char *settings =
        "{'betas': [0.3, 0.5], 'thermalisation': 100, 'measurements': 9, 'start': 'random'}";
    g_autoptr(mb_findings) whole = mb_test_simulate(workload, problem, settings);
    mb_error error = {0};
    for (int sessions = 0;; sessions++) {
        g_autoptr(mb_run) run = mb_test_run_of(workload, problem, settings);
        assert_ok(mb_run_restore(run, folder, &error), error);
        if (run->finished) {
            g_autoptr(mb_findings) cut = mb_test_finish(run);
            const GArray *cells = mb_findings_find(whole, "thermo")->cells;
            assert_memory_equal(mb_findings_find(cut, "thermo")->cells->data, cells->data,
                                cells->len * sizeof(double));
            assert_true(sessions > 20);
            return;
        }
        g_autoptr(mb_instance) instance = mb_test_instance(run);
        int launches = 1 + sessions % 2;
        const mb_run_control control = {folder, .should_continue = count_down, .data = &launches};
        assert_ok(mb_run_continue(run, instance, &control, &error), error);
    }
}

static void a_run_cut_everywhere_gives_the_same_bits(G_GNUC_UNUSED void **state)
{
    assert_cuts_change_nothing(&mb_ising2d);
    assert_cuts_change_nothing(&mb_heisenberg2d);
    assert_cuts_change_nothing(&mb_swendsen_wang);
    assert_cuts_change_nothing(&mb_xy_hmc);
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metropolis_gives_kaufman),
        cmocka_unit_test(metropolis_mixes_a_hot_lattice),
        cmocka_unit_test(few_bits_leave_no_wrong_row),
        cmocka_unit_test(heat_bath_gives_kaufman),
        cmocka_unit_test(several_hits_give_kaufman),
        cmocka_unit_test(potts_gives_the_enumeration),
        cmocka_unit_test(two_states_are_ising),
        cmocka_unit_test(a_lone_walker_in_a_slab_gives_no_result),
        cmocka_unit_test(a_run_cut_everywhere_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
