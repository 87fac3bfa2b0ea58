/* The chain and the physics of muca-potts2d. Every run is seeded. */
#include "kernels/muca-ising2d/model.h"
#include "physics/density_of_states/coexistence.h"
#include "tests/support/ising.h"
#include "tests/support/potts.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static const mb_walk_model *const model = &mb_muca_potts_model;
static mb_error error;

static mb_problem *problem_of(size_t L, unsigned q, int walkers)
{
    json_auto_t *settings = json_pack("{sI si si si si}", "L", (json_int_t)L, "q", (int)q,
                                      "walkers", walkers, "seed", 1000, "rounds", 10);
    return mb_problem_new(&mb_muca_potts2d, settings);
}

static void the_reachable_energies_are_those_of_the_enumeration(G_GNUC_UNUSED void **unused)
{
    const unsigned cases[][2] = {{3, 3}, {3, 4}, {3, 5}, {3, 10}, {3, 255}, {4, 2}, {4, 3}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_problem) problem = problem_of(cases[i][0], cases[i][1], 1);
        const mb_walk *walk = mb_walk_of(problem);
        g_autofree double *states = mb_test_potts_states(walk->L, walk->states);
        double all = 0;
        for (size_t bin = 0; bin < walk->bins; bin++) {
            assert_int_equal(model->reachable(walk, bin), states[bin] > 0);
            all += states[bin];
        }
        assert_near(all / pow(walk->states, (double)walk->sites), 1, 1e-12);
    }
}

static void larger_lattices_have_every_energy_called_reachable(G_GNUC_UNUSED void **unused)
{
    for (size_t L = 4; L <= 9; L++) {
        for (unsigned q = 2 + L % 2; q <= 5; q++) {
            g_autoptr(mb_problem) problem = problem_of(L, q, 1);
            const mb_walk *walk = mb_walk_of(problem);
            for (size_t bin = 0; bin < walk->bins; bin++) {
                if (!model->reachable(walk, bin))
                    continue;
                g_autofree bool *only = g_new0(bool, walk->bins);
                g_autofree uint32_t *spins = g_new0(uint32_t, walk->words);
                mb_walk_draws draws = mb_walk_draws_of(walk, bin);
                only[bin] = true;
                model->construct(walk, only, bin, &draws, spins);
                assert_int_equal(model->bin_of(walk, spins), bin);
            }
        }
    }
}

static void two_states_give_the_ising_chain(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) ising_problem = mb_test_ising("{'L': 6, 'walkers': 20}");
    g_autoptr(mb_problem) problem = problem_of(6, 2, 20);
    double halved[37];
    double ln_weight[73] = {0};
    for (size_t bin = 0; bin <= 36; bin++)
        ln_weight[2 * bin] = halved[bin] = 0.08 * pow((double)bin - 18, 2);
    g_autoptr(mb_state) ising = mb_test_ground_state(ising_problem, halved);
    g_autoptr(mb_state) potts = mb_test_ground_state(problem, ln_weight);
    mb_reference(ising_problem, ising, 20000);
    mb_reference(problem, potts, 20000);
    assert_ok(mb_state_equal(ising, potts, MB_LATTICE, &error), error);
    const uint64_t *ising_tally = mb_data(ising, MB_WALK_TALLY);
    const uint64_t *tally = mb_data(potts, MB_WALK_TALLY);
    for (size_t bin = 0; bin <= 36; bin++)
        assert_int_equal(tally[2 * bin], ising_tally[bin]);
    assert_true(tally[0] > 0 && tally[72] > 0);
}

/* Every eighth of the spectrum keeps between a third and three times its share of the steps. */
static void the_timed_state_still_covers_the_spectrum(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_problem) problem = problem_of(12, 10, 64);
    g_autoptr(mb_state) state = mb_typical_state(problem, &error);
    const mb_walk *walk = mb_walk_of(problem);
    const uint32_t *bins = mb_data(state, MB_WALK_BIN);
    const uint64_t *tally = mb_data(state, MB_WALK_TALLY);
    mb_reference(problem, state, 200000);
    uint64_t eighths[8] = {0};
    for (size_t bin = 0; bin < walk->bins; bin++)
        eighths[bin * 8 / walk->bins] += tally[bin];
    for (size_t i = 0; i < 8; i++)
        assert_in_range(eighths[i], 64 * 200000 / 24, 64 * 200000 * 3 / 8);
    for (size_t w = 0; w < state->walkers; w++)
        assert_int_equal(bins[w], model->bin_of(walk, mb_walk_spins(walk, state, w)));
}

static void assert_enumerated(size_t L, unsigned q, const char *settings)
{
    g_autofree char *problem = g_strdup_printf("{'L': %zu, 'q': %u, 'walkers': 1024}", L, q);
    g_autoptr(mb_findings) found = mb_test_potts(problem, settings);
    g_autofree double *states = mb_test_potts_states(L, q);
    mb_test_potts_compare(states, L, found);
    double sigma = sqrt(mb_test_chi_square(found, "dos", "ln_g"));
    print_message("L=%zu, q=%u, %s: the error of ln g is %.5f, and the deviation %.2f times that\n",
                  L, q, settings, mb_real(found->summary, "rms_error"), sigma);
    assert_true(sigma < 2.5 && mb_real(found->summary, "rms_error") < 0.005);
    assert_int_equal(json_array_size(found->warnings), 0);

    const size_t row = 50;
    const double sites = (double)(L * L);
    double z = 0;
    double unlike = 0;
    for (size_t bin = 0; bin <= 2 * L * L; bin++) {
        double weight = states[bin] * exp(-mb_test_thermo(found, row, "beta") * (double)bin);
        z += weight;
        unlike += weight * (double)bin;
    }
    mb_test_within_errors(found, row, "energy", unlike / z / sites - 2, 0, 0.002);
}

static void tiny_lattices_match_the_enumeration(G_GNUC_UNUSED void **unused)
{
    assert_enumerated(3, 10, "{'production': 100000000}");
    assert_enumerated(4, 3, "{'production': 100000000}");
    assert_enumerated(3, 10, "{'production': 100000000, 'method': 'cudamuca'}");
}

/* Frozen, the lattice has one state. At β = 0, m follows from the multinomial distribution. */
static void the_order_parameter_has_its_limits(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_findings) found =
        mb_test_potts("{'L': 4, 'q': 3, 'walkers': 1024}",
                      "{'production': 100000000, 'magnetisation': true, 'beta_min': 0, "
                      "'beta_max': 20, 'beta_points': 2}");
    double most = 0;
    for (int a = 0; a <= 16; a++)
        for (int b = 0, c = 16 - a; c >= 0; b++, c--)
            most +=
                fmax(a, fmax(b, c)) * tgamma(17) / tgamma(a + 1) / tgamma(b + 1) / tgamma(c + 1);
    mb_test_within_errors(found, 0, "abs_m", (3 * most / pow(3, 16) / 16 - 1) / 2, 0, 0.002);
    assert_near(mb_test_thermo(found, 1, "abs_m"), 1, 1e-9);
}

enum { SIDE = 32, SITES = SIDE * SIDE, BINS = 2 * SITES + 1 };

/* At β = 1.4, Gaussian phases of widths 40 and 50 about the bins 400 and 1000, with weights of 10
 * and 1, with a floor between them. The groups differ by a tilt of ±10⁻⁵. */
static void two_gaussians(const void *floor, size_t omitted, double *ln_g)
{
    const double beta = 1.4 + (omitted > 1 ? 0 : omitted ? 1e-5 : -1e-5);
    for (size_t bin = 0; bin < BINS; bin++) {
        double ordered = -pow((double)bin - 400.3, 2) / (2 * 40 * 40) + log(10.0 / 40);
        double disordered = -pow((double)bin - 1000.3, 2) / (2 * 50 * 50) + log(1.0 / 50);
        double between = bin > 400 && bin < 1000 ? *(const double *)floor : -INFINITY;
        ln_g[bin] = fmax(fmax(ordered, disordered), between) + beta * (double)bin;
    }
}

static mb_findings *coexistence_of(double floor, size_t last_bin)
{
    bool open[BINS] = {0};
    memset(open, true, last_bin + 1);
    const mb_spectrum spectrum = {BINS, 4, -2L * SITES, 1, SITES, open};
    const mb_density density = {&spectrum,
                                .cut_above = last_bin < BINS - 1,
                                .transition = {.ordered_phases = 10, .beta = 1.401},
                                .groups = {2, 1},
                                .ln_g = two_gaussians,
                                .data = &floor};
    mb_findings *findings = mb_findings_new();
    assert_int_equal(mb_add_coexistence(&density, findings), last_bin > 1300);
    assert_int_equal(json_array_size(findings->warnings), last_bin <= 1300);
    return findings;
}

static void two_known_peaks_are_measured(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_findings) found = coexistence_of(-INFINITY, BINS - 1);
    assert_near(*mb_test_coexistence(found, "beta_equal_weight"), 1.4, 1e-8);
    assert_near(mb_test_coexistence(found, "beta_equal_weight")[1] / mb_error_widening(2), 1e-5,
                1e-8);
    assert_near(*mb_test_coexistence(found, "ordered_energy"), 400.3 / SITES - 2, 1e-7);
    assert_near(*mb_test_coexistence(found, "latent_heat"), 600.0 / SITES, 1e-7);

    /* A tilt t lifts the peak at μ by t μ + t² σ² / 2, and moves it by t σ². */
    const double curvature = (50 * 50 - 40 * 40) / 2.0;
    const double t = (sqrt(600 * 600 + 4 * curvature * log(12.5)) - 600) / (2 * curvature);
    assert_near(*mb_test_coexistence(found, "beta_equal_height"), 1.4 - t, 1e-5);
    assert_near(*mb_test_coexistence(found, "ordered_peak"), (400.3 + t * 1600) / SITES - 2,
                0.5 / SITES);
    assert_near(*mb_test_coexistence(found, "disordered_peak"), (1000.3 + t * 2500) / SITES - 2,
                0.5 / SITES);

    /* The tilted floor is lowest where it meets the first peak, 4 widths out. */
    g_autoptr(mb_findings) filled = coexistence_of(log(10.0 / 40) - 8, 1400);
    assert_near(*mb_test_coexistence(filled, "interface_tension") * 2 * SIDE,
                8 - t * 160 + t * t * 1600 / 2, 0.06);
    mb_findings_free(coexistence_of(-INFINITY, 1100));
}

/* Just above the transition, the ordered phase has died out at an edge in the valley. The
 * disordered phase beyond it has nearly all the weight. */
static void a_window_does_not_pass_one_phase_for_both(G_GNUC_UNUSED void **unused)
{
    bool open[BINS] = {0};
    memset(open, true, 700);
    const mb_spectrum spectrum = {BINS, 4, -2L * SITES, 1, SITES, open};
    const mb_density density = {&spectrum, .cut_above = true, .transition = {.barrier = 20}};
    double ln_g[BINS];
    two_gaussians(&(double){-20}, 2, ln_g);
    assert_false(mb_density_fits_window(&density, ln_g, 1.39));
    assert_true(mb_density_fits_window(&density, ln_g, 1.47));
}

static void assert_coexistence(const mb_findings *found, const char *quantity, double exact,
                               double largest_error)
{
    const double *cell = mb_test_coexistence(found, quantity);
    assert_true(cell[1] > 0 && cell[1] < largest_error);
    assert_near(cell[0], exact, 4 * cell[1]);
}

/* The ordered peak is the ground state alone, with a gap above it. */
static void a_peak_may_be_a_single_level(G_GNUC_UNUSED void **unused)
{
    g_autoptr(mb_findings) found = mb_test_potts("{'L': 3, 'q': 10, 'walkers': 1024}", "{}");
    g_autofree double *states = mb_test_potts_states(3, 10);
    size_t peak = 4;
    for (size_t bin = peak; bin <= 18; bin++)
        if (log(states[bin] / 10) / (double)bin > log(states[peak] / 10) / (double)peak)
            peak = bin;
    const double beta = log(states[peak] / 10) / (double)peak;
    double depth = 0;
    for (size_t first = 1; first + 4 <= peak; first++) { /* a move passes over three bins */
        double highest = 0;
        for (size_t bin = first; bin < first + 4; bin++)
            highest = fmax(highest, states[bin] / 10 * exp(-beta * (double)bin));
        depth = fmax(depth, -log(highest));
    }
    assert_coexistence(found, "beta_equal_height", beta, 0.005);
    assert_coexistence(found, "disordered_peak", (double)peak / 9 - 2, 0.07);
    assert_coexistence(found, "interface_tension", depth / 6, 0.01);
    assert_near(*mb_test_coexistence(found, "ordered_peak"), -2, 1e-9);
}

/* The visits of bin 56 of 128, in the valley, over those of bin 120, as the weights give them. */
static double valley_preference(const char *settings)
{
    g_autoptr(mb_findings) found = mb_test_potts("{'L': 8, 'walkers': 1024}", settings);
    const size_t rows[] = {56 - 4, 120 - 4}; /* four lower bins cannot be reached */
    double ln_visits[2];
    for (size_t i = 0; i < 2; i++)
        ln_visits[i] = *mb_test_cell(found, "dos", rows[i], "ln_g") +
                       *mb_test_cell(found, "weights", rows[i], "ln_w");
    return exp(ln_visits[0] - ln_visits[1]);
}

static void the_valley_gets_more_visits_unless_flatness_is_given(G_GNUC_UNUSED void **unused)
{
    assert_near(valley_preference("{'production': 30000000}"), 2.6, 0.7);
    assert_near(valley_preference("{'production': 30000000, 'flatness': 0.5}"), 1, 0.3);
}

/* The values for q = 10 are those that the literature quotes. */
static void the_infinite_lattice_has_baxters_energies(G_GNUC_UNUSED void **unused)
{
    const mb_potts_transition ten = mb_potts_transition_of(10);
    assert_near(ten.beta, 1.42606, 1e-5);
    assert_near(ten.ordered_energy, -1.66425, 1e-5);
    assert_near(ten.disordered_energy, -0.96820, 1e-5);
    assert_near(2 * ten.interface_tension, 0.094701, 1e-6);
    assert_near(mb_potts_transition_of(2).ordered_energy, -1 - G_SQRT2 / 2, 1e-12);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reachable_energies_are_those_of_the_enumeration),
        cmocka_unit_test(larger_lattices_have_every_energy_called_reachable),
        cmocka_unit_test(two_states_give_the_ising_chain),
        cmocka_unit_test(the_timed_state_still_covers_the_spectrum),
        cmocka_unit_test(tiny_lattices_match_the_enumeration),
        cmocka_unit_test(the_order_parameter_has_its_limits),
        cmocka_unit_test(two_known_peaks_are_measured),
        cmocka_unit_test(a_window_does_not_pass_one_phase_for_both),
        cmocka_unit_test(a_peak_may_be_a_single_level),
        cmocka_unit_test(the_valley_gets_more_visits_unless_flatness_is_given),
        cmocka_unit_test(the_infinite_lattice_has_baxters_energies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
