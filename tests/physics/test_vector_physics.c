/* The XY and Heisenberg models with their default chains and lengths, from very hot to very cold.
 * Every run is seeded. */
#include "kernels/heisenberg2d/workload.h"
#include "kernels/xy-hmc/model.h"
#include "physics/methods/canonical/canonical.h"
#include "tests/support/oracle.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { L = 16, SITES = L * L };
enum { HOT, WARM, COLD, ROWS };

static const double betas[ROWS] = {1e-6, 1.5, 100};

/* The sum of 1/(4 − 2 cos k_x − 2 cos k_y)^power over the spin waves, per site. */
static double wave_sum(int power)
{
    double sum = 0;
    for (int x = 0; x < L; x++)
        for (int y = x == 0; y < L; y++)
            sum += pow(4 - 2 * cos(2 * G_PI * x / L) - 2 * cos(2 * G_PI * y / L), -power);
    return sum / SITES;
}

/* Free spin waves, with the energy's next order on the infinite lattice. The uncertainties cover
 * the orders that are left out. */
static void holds_to_spin_waves(const mb_findings *findings, unsigned components)
{
    const double beta = betas[COLD];
    const double modes = (components - 1) / 2.0;
    const double heat = modes * (1 - 1.0 / SITES);
    const double energy = -2 + heat / beta + modes / (8 * beta * beta);
    const double susceptibility = modes * wave_sum(2) / beta;
    mb_test_within_errors(findings, COLD, "energy", energy, 2e-7, 2e-5);
    mb_test_within_errors(findings, COLD, "specific_heat", heat + modes / (4 * beta), 1e-4, 0.03);
    mb_test_within_errors(findings, COLD, "abs_m", 1 - modes * wave_sum(1) / beta, 5e-6, 3e-5);
    mb_test_within_errors(findings, COLD, "susceptibility", susceptibility, 0.005 * susceptibility,
                          0.05 * susceptibility);
}

static void holds_to(const mb_findings *findings, size_t row, const mb_oracle *oracle)
{
    assert_true(oracle->count >= 2);
    for (const mb_known *known = oracle->known; known < oracle->known + oracle->count; known++)
        mb_test_within_errors(findings, row, known->column, known->value,
                              known->error + known->rounding, 0.05 * fabs(known->value) + 1e-3);
}

static void mixes(const mb_workload *workload, unsigned components, const char *problem)
{
    g_autoptr(mb_run) run = mb_test_run_of(workload, problem, "{'betas': [1e-6, 1.5, 100]}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    for (size_t row = 0; row < ROWS; row++) {
        assert_true(mb_test_thermo(findings, row, "tau_energy") < 20);
        assert_true(mb_test_thermo(findings, row, "tau_order") < 20);
    }
    mb_oracle series = {0};
    mb_oracle_add_series(&series, components, betas[HOT]);
    holds_to(findings, HOT, &series);
    const mb_oracle sampled =
        mb_oracle_by_sampling((mb_vector_model){components, 2, L}, betas[WARM], 10000, 1);
    holds_to(findings, WARM, &sampled);
    holds_to_spin_waves(findings, components);
}

static void heisenberg_mixes(G_GNUC_UNUSED void **state)
{
    mixes(&mb_heisenberg2d, 3, "{'L': 16, 'walkers': 32, 'measure_every': 2}");
}

static void xy_mixes(G_GNUC_UNUSED void **state)
{
    mixes(&mb_xy_hmc, 2, "{'L': 16, 'walkers': 16}");
}

static int64_t leaps_for(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(&mb_xy_hmc, problem, settings);
    return mb_int(run->problem, "leapfrog_steps");
}

static void trajectories_follow_the_longest_wave(G_GNUC_UNUSED void **state)
{
    const char *large = "{'L': 128, 'walkers': 1}";
    assert_int_equal(leaps_for(large, "{'betas': [0.3]}"), 20);
    assert_in_range(leaps_for(large, "{'betas': [0.3, 2, 0.5]}"), 140, 170);
    assert_in_range(leaps_for(large, "{}"), 140, 170);
    assert_int_equal(leaps_for("{'L': 128, 'walkers': 1, 'leapfrog_steps': 7}", "{}"), 7);
}

static const char *status_of(const mb_findings *findings)
{
    return g_ptr_array_index(mb_findings_find(findings, "thermo")->statuses, 0);
}

/* What a random start sometimes ends in: the angles wind once round the lattice. */
static void start_wound(const mb_canonical_model *model, bool ordered)
{
    mb_xy_start(model->problem->values, model->state, true);
    const mb_field *angles = mb_state_field(model->state, "angles");
    for (size_t site = 0; !ordered && site < angles->count; site++)
        ((uint64_t *)angles->data)[site] = site % L * (UINT64_MAX / L);
}

static void wind(mb_canonical_model *model)
{
    model->start = start_wound;
}

static void keep_all(const mb_canonical_model *model, G_GNUC_UNUSED uint64_t round,
                     G_GNUC_UNUSED uint64_t rounds)
{
    mb_xy_motion_of(model->state)->rule = MB_XY_ALWAYS;
}

static void unbalance(mb_canonical_model *model)
{
    model->adapt = keep_all;
}

/* A small XY run, after `tamper` has changed its model. */
static mb_findings *tampered_run(void (*tamper)(mb_canonical_model *model), const char *settings)
{
    g_autoptr(mb_run) run = mb_test_run_of(
        &mb_xy_hmc, "{'L': 16, 'walkers': 8, 'beta': 10, 'measure_every': 1}", settings);
    tamper((mb_canonical_model *)mb_canonical_model_of(run->method_data));
    g_autoptr(mb_instance) instance = mb_test_instance(run);
    mb_error error = {0};
    assert_ok(mb_run_continue(run, instance, &(mb_run_control){0}, &error), error);
    mb_findings *findings = mb_findings_new();
    run->method->analyse(run->method_data, findings);
    return findings;
}

static void a_winding_is_withheld_and_never_the_default(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) wound = tampered_run(wind, "{'start': 'random'}");
    assert_string_equal(status_of(wound), "vortices or windings are trapped");
    assert_true(isnan(mb_test_thermo(wound, 0, "energy")));
    g_autoptr(mb_findings) plain = tampered_run(wind, "{}");
    assert_string_equal(status_of(plain), "ok");
    mb_test_within_errors(plain, 0, "helicity", 1 - 1 / 40.0, 1e-3, 1e-3);
}

static void a_chain_out_of_balance_is_withheld(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) findings = tampered_run(unbalance, "{'max_steps': 3000}");
    assert_string_equal(status_of(findings), "the mean of exp(-dH) is not 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heisenberg_mixes),
        cmocka_unit_test(xy_mixes),
        cmocka_unit_test(trajectories_follow_the_longest_wave),
        cmocka_unit_test(a_winding_is_withheld_and_never_the_default),
        cmocka_unit_test(a_chain_out_of_balance_is_withheld),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
