/* The spin glass's physics against enumeration and exact limits, and its bond files. */
#include "kernels/spinglass/model.h"
#include "kernels/spinglass/workload.h"
#include "tests/support/oracle.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { L = 4, SITES = L * L, BONDS = 2 * SITES, STATES = 1 << SITES };

/* A frustrated sample: bond 2i leads right from site i, and bond 2i + 1 down. */
static const uint32_t NEGATIVE = 0x9D2C5681;

static int far_end(int bond)
{
    int site = bond / 2;
    return bond % 2 ? (site + L) % SITES : site / L * L + (site + 1) % L;
}

static int coupling(int bond)
{
    return NEGATIVE >> bond & 1 ? -1 : 1;
}

/* The sample's file, with `stand_in` as line `replaced`. */
static char *bond_file(int base, int replaced, const char *stand_in)
{
    GString *text = g_string_new(NULL);
    for (int bond = 0; bond < BONDS; bond++)
        if (bond + 1 == replaced)
            g_string_append(text, stand_in);
        else
            g_string_append_printf(text, "%d %d %d\n", bond / 2 + base, far_end(bond) + base,
                                   coupling(bond));
    return g_string_free(text, false);
}

static mb_run *glass_run(const char *problem, const char *settings)
{
    return mb_test_run_of(&mb_spinglass, problem, settings);
}

typedef struct {
    double level[BONDS + 1]; /* the probability of each count of broken bonds */
    double apart[SITES + 1]; /* and of each count of sites at which two replicas differ */
    double energy, specific_heat, abs_q, q2, q4;
} exact_values;

static int broken_in(uint32_t negative, int state)
{
    int broken = 0;
    for (int bond = 0; bond < BONDS; bond++)
        broken += ((state >> bond / 2 ^ state >> far_end(bond)) & 1) != (negative >> bond & 1);
    return broken;
}

static void hadamard(double *values)
{
    for (int bit = 1; bit < STATES; bit *= 2) {
        for (int i = 0; i < STATES; i++) {
            if (i & bit)
                continue;
            double sum = values[i] + values[i | bit];
            values[i | bit] = values[i] - values[i | bit];
            values[i] = sum;
        }
    }
}

/* The sites where two replicas differ are distributed as a convolution under exclusive or. */
static void add_overlaps(double *chance, exact_values *exact)
{
    hadamard(chance);
    for (int i = 0; i < STATES; i++)
        chance[i] *= chance[i] / STATES;
    hadamard(chance);
    for (unsigned different = 0; different < STATES; different++) {
        double q = 1 - 2.0 * __builtin_popcount(different) / SITES;
        exact->apart[__builtin_popcount(different)] += chance[different];
        exact->abs_q += chance[different] * fabs(q);
        exact->q2 += chance[different] * q * q;
        exact->q4 += chance[different] * q * q * q * q;
    }
}

static exact_values enumerate(uint32_t negative, double beta)
{
    exact_values exact = {0};
    g_autofree double *chance = g_new(double, STATES);
    double total = 0;
    g_autofree int *broken_of = g_new(int, STATES);
    for (int state = 0; state < STATES; state++) {
        broken_of[state] = broken_in(negative, state);
        total += chance[state] = exp(-2 * beta * broken_of[state]);
    }
    for (int state = 0; state < STATES; state++)
        exact.level[broken_of[state]] += chance[state] /= total;
    double square = 0;
    for (int broken = 0; broken <= BONDS; broken++) {
        double energy = (2.0 * broken - BONDS) / SITES;
        exact.energy += exact.level[broken] * energy;
        square += exact.level[broken] * energy * energy;
    }
    exact.specific_heat = beta * beta * SITES * (square - exact.energy * exact.energy);
    add_overlaps(chance, &exact);
    return exact;
}

static double exact_swap_rate(double hot_beta, double cold_beta)
{
    const exact_values hot = enumerate(NEGATIVE, hot_beta);
    const exact_values cold = enumerate(NEGATIVE, cold_beta);
    double rate = 0;
    for (int i = 0; i <= BONDS; i++)
        for (int j = 0; j <= BONDS; j++)
            rate +=
                hot.level[i] * cold.level[j] * fmin(1, exp(2 * (cold_beta - hot_beta) * (j - i)));
    return rate;
}

static void assert_agrees(const mb_findings *findings, size_t row, const char *column, double exact)
{
    mb_test_within_errors(findings, row, column, exact, 0, 0.02 * fmax(fabs(exact), 0.25));
}

static const char *status_of(const mb_findings *findings, size_t row)
{
    return mb_result_table_status(mb_findings_find(findings, "thermo"), row);
}

static mb_findings *simulate(const char *problem, const char *settings)
{
    g_autoptr(mb_run) run = glass_run(problem, settings);
    return mb_test_finish(run);
}

/* The bonds of bonds.npy, as NEGATIVE has them. */
static uint32_t saved_bonds(const mb_findings *findings, size_t sample)
{
    const int8_t *bonds = mb_findings_find_array(findings, "bonds")->data;
    uint32_t negative = 0;
    for (size_t bond = 0; bond < BONDS; bond++)
        negative |= (uint32_t)(bonds[sample * BONDS + bond % 2 * SITES + bond / 2] < 0) << bond;
    return negative;
}

/* The sum of the squared deviations of one sample's P(q), in errors. It counts the bins with q ≥ 0
 * that are well filled. */
static double overlap_chi_square(const mb_findings *findings, size_t row, const exact_values *exact,
                                 size_t *bins)
{
    double sum = 0, all = 0;
    for (size_t i = 0; i <= SITES; i++) {
        const double *cells = mb_test_cell(findings, "overlap", row * (SITES + 1) + i, "q");
        const double expected = exact->apart[SITES - i] * SITES / 2;
        assert_near(cells[0], 2.0 * (double)i / SITES - 1, 1e-15);
        all += cells[1] * cells[3];
        if (cells[0] < 0 || expected < 0.05)
            continue;
        assert_near(cells[1], expected, 4.5 * cells[2]);
        sum += pow((cells[1] - expected) / cells[2], 2);
        ++*bins;
    }
    assert_near(all, 1, 1e-12);
    return sum;
}

static void assert_overlaps_agree(const mb_findings *findings)
{
    double sum = 0;
    size_t bins = 0;
    for (size_t t = 0; t < mb_result_table_rows(mb_findings_find(findings, "thermo")); t++) {
        const exact_values exact = enumerate(NEGATIVE, mb_test_thermo(findings, t, "beta"));
        sum += overlap_chi_square(findings, t, &exact, &bins);
    }
    print_message("P(q): chi-square %g in %zu bins\n", sum, bins);
    assert_true(bins > 20 && sum > 0.4 * (double)bins && sum < 2 * (double)bins);
}

static void test_a_tempered_sample_matches_enumeration(void **state)
{
    (void)state;
    const double betas[] = {0.3, 0.6, 0.9, 1.3, 1.8};
    g_autoptr(mb_run) run =
        glass_run("{'dimensions': 2, 'L': 4, 'walkers': 512, 'swap_every': 5, 'seed': 12}",
                  "{'betas': [1.8, 0.3, 0.6, 0.9, 1.3], 'bonds': 'sample', 'measurements': 600}");
    g_autofree char *text = bond_file(0, 0, NULL);
    mb_error error = {0};
    assert_ok(run->method->start_from(run->method_data, text, &error), error);
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    for (size_t t = 0; t < G_N_ELEMENTS(betas); t++) {
        const exact_values exact = enumerate(NEGATIVE, betas[t]);
        assert_string_equal(status_of(findings, t), "one sample: errors are thermal only");
        assert_agrees(findings, t, "energy", exact.energy);
        assert_agrees(findings, t, "specific_heat", exact.specific_heat);
        assert_agrees(findings, t, "abs_q", exact.abs_q);
        assert_agrees(findings, t, "glass_susceptibility", SITES * exact.q2);
        assert_agrees(findings, t, "glass_binder", (3 - exact.q4 / (exact.q2 * exact.q2)) / 2);
        if (t > 0)
            assert_near(*mb_test_cell(findings, "swaps", t - 1, "swap_rate"),
                        exact_swap_rate(betas[t - 1], betas[t]), 0.005);
    }
    assert_contains(mb_text(findings->summary, "errors_from"), "of one sample");
    assert_overlaps_agree(findings);
    assert_int_equal(saved_bonds(findings, 511), NEGATIVE);
}

/* Its errors come from blocks in time. */
static void test_few_walkers_give_the_overlaps_too(void **state)
{
    (void)state;
    g_autoptr(mb_run) run =
        glass_run("{'dimensions': 2, 'L': 4, 'walkers': 3}",
                  "{'betas': [0.3, 0.5, 0.7, 0.9], 'bonds': 'sample', 'measurements': 1500}");
    g_autofree char *text = bond_file(0, 0, NULL);
    mb_error error = {0};
    assert_ok(run->method->start_from(run->method_data, text, &error), error);
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_overlaps_agree(findings);
}

static void assert_ground_state(const mb_findings *findings, size_t sample,
                                const exact_values *exact)
{
    int fewest = 0;
    while (exact->level[fewest] == 0)
        fewest++;
    const int8_t *spins = mb_findings_find_array(findings, "lowest_spins")->data;
    int saved = 0;
    for (int site = 0; site < SITES; site++)
        saved |= (spins[sample * SITES + (size_t)site] < 0) << site;
    assert_near(*mb_test_cell(findings, "lowest", sample, "E"), 2 * fewest - BONDS, 0);
    assert_int_equal(broken_in(saved_bonds(findings, sample), saved), fewest);
}

/* The kernel's records, over far more rounds than its verification has. */
static void assert_reference_agrees(const mb_run *run, mb_state *start)
{
    mb_error error = {0};
    mb_reference(run->typed_problem, start, run->steps);
    assert_ok(mb_state_equal(start, run->checkpoint.state, MB_LATTICE, &error), error);
}

static void test_each_sample_matches_its_enumeration(void **state)
{
    (void)state;
    enum { SAMPLES = 24, COLD = 1 };
    g_autoptr(mb_run) run =
        glass_run("{'dimensions': 2, 'L': 4, 'walkers': 24}",
                  "{'betas': [0.5, 1], 'thermalisation': 1000, 'measurements': 1000}");
    g_autoptr(mb_state) start = mb_state_slice(run->checkpoint.state, 0, SAMPLES, NULL);
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_reference_agrees(run, start);

    double means[5] = {0}, chance[SITES + 1] = {0}, squares[SITES + 1] = {0};
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const exact_values exact = enumerate(saved_bonds(findings, sample), 1);
        assert_ground_state(findings, sample, &exact);
        const size_t row = (size_t)COLD * SAMPLES + sample;
        const double *found = mb_test_cell(findings, "samples", row, "energy");
        assert_near(found[0], exact.energy, 0.02);
        assert_near(found[3], exact.q2, 0.05);
        for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
            means[i] += found[i] / SAMPLES;
        for (size_t i = 0; i <= SITES; i++) {
            chance[i] += exact.apart[i] * SITES / 2 / SAMPLES;
            squares[i] += pow(exact.apart[i] * SITES / 2, 2) / SAMPLES;
        }
    }
    assert_near(means[0], mb_test_thermo(findings, COLD, "energy"), 1e-12);
    assert_near(means[1], mb_test_thermo(findings, COLD, "specific_heat"), 1e-12);
    assert_near(means[2], mb_test_thermo(findings, COLD, "abs_q"), 1e-12);
    assert_near((3 - means[4] / (means[3] * means[3])) / 2,
                mb_test_thermo(findings, COLD, "glass_binder"), 1e-12);

    double abs_q = 0;
    for (size_t i = 0; i <= SITES; i++) {
        const double *cells = mb_test_cell(findings, "overlap", COLD * (SITES + 1) + i, "q");
        const double spread = sqrt((squares[i] - chance[i] * chance[i]) / (SAMPLES - 1));
        assert_near(cells[1], chance[i], 0.05);
        assert_near(cells[2], spread, 0.3 * spread);
        abs_q += fabs(cells[0]) * cells[1] * cells[3];
    }
    assert_near(abs_q, means[2], 1e-12);
}

/* Made-up readings, with each overlap once, must give a flat distribution. */
static void test_a_large_lattice_has_wider_bins(void **state)
{
    (void)state;
    enum { LARGE = 46 * 46 };
    g_autoptr(mb_run) run =
        glass_run("{'dimensions': 2, 'L': 46, 'walkers': 2117, 'helper_temperatures': 0}",
                  "{'betas': [0.1], 'thermalisation': 100, 'measurements': 64}");
    mb_glass_reading *readings = mb_data(run->checkpoint.state, MB_GLASS_READINGS_FIELD);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    while (run->method->next(run->method_data).steps > 0) {
        const unsigned shift = (unsigned)g_rand_int_range(random, 0, LARGE + 1);
        for (unsigned sample = 0; sample <= LARGE; sample++)
            readings[sample] = (mb_glass_reading){{(unsigned)g_rand_int_range(random, 0, LARGE), 0},
                                                  .different = (sample + shift) % (LARGE + 1)};
    }
    g_autoptr(mb_findings) findings = mb_findings_new();
    run->method->analyse(run->method_data, findings);
    assert_string_equal(status_of(findings, 0), MB_ROW_OK);
    const size_t rows = mb_result_table_rows(mb_findings_find(findings, "overlap"));
    assert_int_equal(rows, 707);
    for (size_t row = 0; row < rows; row++)
        assert_near(*mb_test_cell(findings, "overlap", row, "P"), 0.5 * LARGE / (LARGE + 1), 1e-12);
    assert_near(*mb_test_cell(findings, "overlap", rows / 2 + 1, "q"), 6.0 / LARGE, 1e-15);
}

/* Whatever temperatures are asked for, they alone get rows, and those are right. */
static void test_the_ladder_is_completed(void **state)
{
    (void)state;
    const struct {
        const char *problem, *settings;
        size_t rows;
    } runs[] = {
        {"{'dimensions': 2, 'L': 4}", "{'betas': [4]}", 1},
        {"{'dimensions': 2, 'L': 4}", "{'betas': [0, 1e-6, 100]}", 3},
        {"{'dimensions': 2, 'L': 4, 'temperatures': 2}", "{'beta_min': 2, 'beta_max': 3}", 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_autoptr(mb_findings) findings = simulate(runs[i].problem, runs[i].settings);
        assert_int_equal(mb_result_table_rows(mb_findings_find(findings, "thermo")), runs[i].rows);
        for (size_t row = 0; row < runs[i].rows; row++) {
            const double beta = mb_test_thermo(findings, row, "beta");
            const mb_oracle oracle = mb_oracle_of_glass(beta);
            const char *columns[] = {"energy", "specific_heat", "glass_susceptibility"};
            for (size_t k = 0; k < G_N_ELEMENTS(columns); k++) {
                const mb_known *known = mb_oracle_find(&oracle, columns[k]);
                mb_test_within_errors(findings, row, columns[k], known->value, known->error, 0.3);
            }
            assert_true(beta == 0 || mb_test_thermo(findings, row, "specific_heat_error") > 0);
        }
    }
}

/* Single steps are seen between the rounds of tempering too. */
static void test_a_hot_glass_forgets_in_one_sweep(void **state)
{
    (void)state;
    g_autoptr(mb_findings) findings = simulate("{'dimensions': 2, 'L': 4}", "{'betas': [0]}");
    mb_test_within_errors(findings, 0, "tau_energy", 0.5, 0, 0.02);
    mb_test_within_errors(findings, 0, "glass_susceptibility", 1, 0, 0.01);
}

static bool same_bonds(const char *one, const char *other)
{
    g_autoptr(mb_run) first = glass_run(one, "{}");
    g_autoptr(mb_run) second = glass_run(other, "{}");
    const mb_field *bonds = mb_state_field(first->checkpoint.state, "bonds");
    return !memcmp(bonds->data, mb_data(second->checkpoint.state, MB_GLASS_BONDS_FIELD),
                   bonds->count * sizeof(uint32_t));
}

static void test_bonds_follow_the_seed(void **state)
{
    (void)state;
    assert_false(same_bonds("{'L': 4, 'seed': 1}", "{'L': 4, 'seed': 2}"));
    assert_true(same_bonds("{'L': 4, 'seed': 1}", "{'L': 4, 'seed': 2, 'bond_seed': 1}"));
}

#define SHARED "'L': 6, 'update': 'heat_bath', 'share': 512, 'bits': 16, 'swap_every': 1"

/* Averaged over the disorder, e = −d tanh β + O(β⁷). Samples that share random numbers have much
 * the same noise, which the errors must show. */
static void test_shared_numbers_give_honest_errors(void **state)
{
    (void)state;
    enum { TEMPERATURES = 12 };
    g_autoptr(mb_run) run =
        glass_run("{" SHARED ", 'temperatures': 12, 'measure_every': 4}",
                  "{'beta_min': 0.05, 'beta_max': 0.16, 'thermalisation': 40, 'measurements': 40}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    double chi_square = 0;
    for (size_t t = 0; t < TEMPERATURES; t++) {
        const double *energy = mb_test_cell(findings, "thermo", t, "energy");
        double exact = -3 * tanh(*mb_test_cell(findings, "thermo", t, "beta"));
        chi_square += pow((energy[0] - exact) / energy[1], 2) / TEMPERATURES;
    }
    print_message("chi-square per temperature: %g\n", chi_square);
    assert_true(chi_square > 0.2 && chi_square < 3);
}

/* If every swap is accepted, a configuration climbs a rung each round and rests one at each end. */
static void test_round_trips_are_counted(void **state)
{
    (void)state;
    g_autoptr(mb_run) run = glass_run("{" SHARED ", 'walkers': 3}",
                                      "{'betas': [0, 1e-14, 2e-14], 'measurements': 100}");
    g_autoptr(mb_findings) findings = mb_test_finish(run);
    assert_true(mb_real(findings->summary, "lowest_swap_rate") == 1);
    assert_near(mb_real(findings->summary, "round_trip_steps"), 2 * 3, 0.05);
}

static void assert_status(const char *problem, const char *settings, size_t row, const char *status)
{
    g_autoptr(mb_findings) findings = simulate(problem, settings);
    assert_string_equal(status_of(findings, row), status);
    assert_int_equal(isnan(mb_test_thermo(findings, row, "energy")) != 0,
                     !g_str_equal(status, MB_ROW_OK));
    const double beta = mb_test_thermo(findings, row, "beta");
    for (const char **name = (const char *[]){"overlap", "samples", NULL}; *name; name++) {
        const mb_result_table *table = mb_findings_find(findings, *name);
        bool listed = false;
        for (size_t i = 0; table && i < mb_result_table_rows(table); i++)
            listed |= mb_result_table_row(table, i)[0] == beta;
        assert_int_equal(listed, g_str_equal(status, MB_ROW_OK));
    }
}

#define UNHELPED "{'L': 4, 'dimensions': 2, 'walkers': 32, 'helper_temperatures': 0"

static void test_a_ladder_that_fails_gives_no_cold_rows(void **state)
{
    (void)state;
    const char *gap = "{'betas': [0, 4], 'thermalisation': 200, 'measurements': 200}";
    assert_status(UNHELPED "}", "{'betas': [4]}", 0, "the ladder has no hot end");
    assert_status(UNHELPED "}", gap, 1, "the ladder has a gap that swaps do not cross");
    assert_status(UNHELPED "}", gap, 0, MB_ROW_OK);
    assert_status(UNHELPED ", 'swap_every': 1000, 'measure_every': 1000}",
                  "{'betas': [0.5, 0.52, 0.54, 0.56, 0.58, 0.6, 0.62, 0.64, 0.66, 0.68, 0.7], "
                  "'thermalisation': 1000, 'measurements': 20}",
                  10, "too few round trips of the tempering");
}

/* Reads the text into a new state, and returns its bonds as NEGATIVE has them, or 0. */
static uint32_t read_bonds(const char *text, mb_error *error)
{
    g_autoptr(mb_run) run = glass_run("{'dimensions': 2, 'L': 4}", "{'bonds': 'sample'}");
    if (!run->method->start_from(run->method_data, text, error))
        return 0;
    const uint32_t *bonds = mb_data(run->checkpoint.state, MB_GLASS_BONDS_FIELD);
    const uint32_t *last = bonds + 2 * (run->checkpoint.state->walkers - 1);
    uint32_t negative = 0;
    for (unsigned bond = 0; bond < BONDS; bond++)
        negative |= mb_glass_bit(last + bond % 2, bond / 2) << bond;
    return negative;
}

static void test_bond_files_are_read_as_people_write_them(void **state)
{
    (void)state;
    const struct {
        int base, line;
        const char *text;
    } forms[] = {
        {0, 1, "0 1 -1\n"},
        {1, 1, "1 2 -1\n"},
        {0, 1, "# a sample\n\n16 32\n1\t0\t-1.0 # reversed\n"},
        {1, 1, "16\n1 1 0.0\n16 16 -0\n1 2 -1\n"},
        {1, 1, "c a sample\np edge 16 32\n16 32 0\n1 2 -1\n"},
        {0, 1, "16 48 1\ni,j,J\n\"0\",\"1\",\"-1\"\n"},
        {0, 1, "Sample 7\nI;J;J\n0;1;-1,0\n;;\n"},
        {0, 1, "I J j\n0 1 -1\n"},
        {1, 1, "%%MatrixMarket matrix coordinate integer general\n% 4 x 4\n16 16 32\n1 2 -1\n"},
        {1, 1, "c a 4 x 4 glass\np edge 16 32\ne 1 2 -1\nc the rest\n"},
        {0, 2, "  0, 4, +1\n"},
        {0, BONDS, "15 3 -1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *text = bond_file(forms[i].base, forms[i].line, forms[i].text);
        mb_error error = {0};
        assert_ok(read_bonds(text, &error) == NEGATIVE, error);
    }

    g_autoptr(GString) reordered = g_string_new(",J,note,j,i\n");
    for (int bond = 0; bond < BONDS; bond++)
        g_string_append_printf(reordered, "%d,%d,a b,%d,%d\n", bond, coupling(bond), far_end(bond),
                               bond / 2);
    mb_error error = {0};
    assert_ok(read_bonds(reordered->str, &error) == NEGATIVE, error);
}

static void test_wrong_bond_files_are_refused_with_their_line(void **state)
{
    (void)state;
    const struct {
        int base;
        const char *text, *start;
    } slips[] = {
        {0, "3 0\n", "7: a bond has 3 cells, and this row has 2"},
        {0, "3 0 1 1\n", "7: a bond has 3 cells, and this row has 4"},
        {0, "3 x 1\n", "7: "},
        {0, "3 0.5 1\n", "7: "},
        {0, "3 0 nan\n", "7: "},
        {0, "3 0 0.7\n", "7: J is 0.7"},
        {0, "3 16 1\n", "7: there is no site 16: they run from 0 to 15"},
        {0, "-1 0 1\n", "7: there is no site -1"},
        {1, "4 0 1\n", "7: there is no site 0: they run from 1 to 16"},
        {0, "3 4 1\n", "7: sites 3 and 4 are not neighbours"},
        {0, "3 3 1\n", "7: site 3 has a field of 1"},
        {0, "#REF! 0 1\n", "7: '#REF!' is not a whole number"},
        {0, "1 0 1\n", "7: line 1 has this bond already"},
        {1, "",
         "31: the file ends after 31 of the 32 bonds, without the one between sites 4 and 1"},
    };
    mb_error error = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(slips); i++) {
        g_autofree char *text = bond_file(slips[i].base, 7, slips[i].text);
        assert_int_equal(read_bonds(text, &error), 0);
        assert_int_equal(error.fault, MB_BAD_INPUT);
        assert_ok(g_str_has_prefix(error.text, slips[i].start), error);
    }
    assert_int_equal(read_bonds("36 72\n", &error), 0);
    assert_contains(error.text, "If it counts sites and bonds");
    assert_int_equal(read_bonds("", &error), 0);
    assert_contains(error.text, "1: the file ends after 0 of the 32 bonds");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_tempered_sample_matches_enumeration),
        cmocka_unit_test(test_few_walkers_give_the_overlaps_too),
        cmocka_unit_test(test_each_sample_matches_its_enumeration),
        cmocka_unit_test(test_a_large_lattice_has_wider_bins),
        cmocka_unit_test(test_the_ladder_is_completed),
        cmocka_unit_test(test_a_hot_glass_forgets_in_one_sweep),
        cmocka_unit_test(test_bonds_follow_the_seed),
        cmocka_unit_test(test_shared_numbers_give_honest_errors),
        cmocka_unit_test(test_round_trips_are_counted),
        cmocka_unit_test(test_a_ladder_that_fails_gives_no_cold_rows),
        cmocka_unit_test(test_bond_files_are_read_as_people_write_them),
        cmocka_unit_test(test_wrong_bond_files_are_refused_with_their_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
