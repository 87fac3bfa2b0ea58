/* The canonical method on a model whose answers are known: a Gaussian series with a set memory. */
#include "bench/config/config.h"
#include "physics/methods/canonical/canonical.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>

enum { INTERVAL = 10, FAR = 30 };

/* A chain starts FAR from its mean of 0, on a side that depends on its start, and has variance 1.
 */
typedef struct {
    double tau;      /* in steps */
    double drift;    /* of all chains, in each step */
    double disorder; /* odd chains lie this much higher, and even ones lower */
    double trap;     /* likewise, chains that started ordered or not */
    double rate;     /* unless 0, a chain is 0 but for so rare excitations of 1 */
    bool samples;    /* the chains are meant to differ */
    size_t chains;
    GRand *random;
} noise;

enum { VALUES, TRAPS };

static double *field_of(const mb_state *state, size_t field)
{
    return mb_data(state, field);
}

static void start(const mb_canonical_model *model, bool ordered)
{
    const noise *self = model->data;
    for (size_t chain = 0; chain < model->chains; chain++) {
        field_of(model->state, VALUES)[chain] = ordered ? -FAR : FAR;
        field_of(model->state, TRAPS)[chain] = ordered ? -self->trap : self->trap;
    }
}

static void set_beta(G_GNUC_UNUSED const mb_canonical_model *model, G_GNUC_UNUSED double beta)
{
}

static void advance(const noise *self, mb_state *state, uint64_t steps)
{
    const double kept = pow((2 * self->tau - 1) / (2 * self->tau + 1), (double)steps);
    double *values = field_of(state, VALUES);
    for (size_t chain = 0; chain < state->walkers; chain++)
        values[chain] = self->rate > 0 ? g_rand_double(self->random) < self->rate
                                       : kept * values[chain] +
                                             sqrt(1 - kept * kept) * mb_test_gaussian(self->random);
    state->step += steps;
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    const noise *self = model->data;
    const double value = field_of(model->state, VALUES)[chain];
    const double shift = self->drift * (double)model->state->step +
                         (chain % 2 ? self->disorder : -self->disorder) +
                         field_of(model->state, TRAPS)[chain];
    mb_magnet_moments(value + shift, 2 * FAR + value, moments);
}

static void excitation(const mb_canonical_model *model, G_GNUC_UNUSED double beta,
                       G_GNUC_UNUSED const double *means, mb_excitation *found)
{
    *found = (mb_excitation){{1, -1, 1}, 1, ((const noise *)model->data)->rate};
}

/* At `repeats` temperatures, all with β = 1. `given` is JSON with single quotes. */
static mb_findings *run(noise series, size_t repeats, const char *given, uint64_t *steps)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    series.random = random;
    g_autofree char *quoted = g_strdelimit(g_strdup(given), "'", '"');
    json_auto_t *chosen = json_loads(quoted, 0, NULL);
    json_auto_t *settings = mb_settings_complete(mb_canonical_settings, chosen, NULL);
    for (size_t i = 0; i < repeats; i++)
        json_array_append_new(json_object_get(settings, "betas"), json_real(1));
    mb_canonical_values values = {0};
    mb_settings_fill(mb_canonical_settings, settings, &values);
    g_auto(mb_checkpoint) kept = {.state = mb_state_new(0, series.chains)};
    assert_true(mb_state_add(kept.state, "values", MB_SUMMARY, 8, 1, NULL) &&
                mb_state_add(kept.state, "traps", MB_SUMMARY, 8, 1, NULL));
    mb_canonical_model model = mb_magnet_model(NULL, kept.state, 1, 1);
    model.measure_every = INTERVAL;
    model.data = &series;
    model.disordered = series.samples;
    model.start = start;
    model.set_beta = set_beta;
    model.measure = measure;
    model.excitation = series.rate > 0 ? excitation : NULL;
    void *method = mb_canonical_new(&model, &values, &kept, NULL);
    for (mb_segment segment; (segment = mb_canonical_method.next(method)).steps > 0;)
        advance(&series, kept.state, segment.steps);
    assert_int_equal(mb_canonical_method.rows_done(method), repeats);
    if (steps)
        *steps = kept.state->step;
    mb_findings *findings = mb_findings_new();
    mb_canonical_method.analyse(method, findings);
    mb_canonical_method.destroy(method);
    return findings;
}

static const char *status_of(const mb_findings *findings)
{
    return mb_result_table_status(mb_findings_find(findings, "thermo"), 0);
}

static double deviation(const mb_findings *findings, size_t row, const char *column, double exact)
{
    const double *cell = mb_test_cell(findings, "thermo", row, column);
    return (cell[0] - exact) / cell[1];
}

static double chi_square(const mb_findings *findings, size_t rows, const char *column, double exact)
{
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += pow(deviation(findings, row, column, exact), 2);
    return sum / (double)rows;
}

static void assert_honest(noise series, const char *given)
{
    enum { REPEATS = 60 };
    g_autoptr(mb_findings) found = run(series, REPEATS, given, NULL);
    assert_near(chi_square(found, REPEATS, "energy", 0), 1.1, 0.6);
    assert_near(chi_square(found, REPEATS, "specific_heat", 1), 1.1, 0.6);
    assert_near(chi_square(found, REPEATS, "tau_energy", series.tau), 1.2, 0.8);
    assert_false(found->failure.fault);
}

static void errors_are_the_scatter_by_blocks_and_by_walkers(G_GNUC_UNUSED void **state)
{
    assert_honest((noise){50, .chains = 1}, "{'thermalisation': 1000, 'measurements': 24001}");
    assert_honest((noise){50, .chains = 3}, "{'thermalisation': 1000, 'measurements': 8001}");
    assert_honest((noise){50, .chains = 40}, "{'thermalisation': 1000, 'measurements': 601}");
}

static void automatic_lengths_give_honest_errors(G_GNUC_UNUSED void **state)
{
    assert_honest((noise){200, .chains = 2}, "{}");
    assert_honest((noise){700, .chains = 24}, "{}");
}

static void automatic_lengths_follow_the_time(G_GNUC_UNUSED void **state)
{
    const double times[] = {2, 300, 5000};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        uint64_t steps = 0;
        g_autoptr(mb_findings) found = run((noise){times[i], .chains = 64}, 1, "{}", &steps);
        assert_string_equal(status_of(found), MB_ROW_OK);
        assert_true(mb_test_thermo(found, 0, "thermalisation_steps") > 12 * times[i]);
        assert_true((double)steps <= fmax(150 * times[i], 11240));
        mb_test_within_errors(found, 0, "energy", 0, 0, 0.05);
    }
}

static void given_lengths_are_obeyed(G_GNUC_UNUSED void **state)
{
    uint64_t steps = 0;
    g_autoptr(mb_findings) both =
        run((noise){5, .chains = 20}, 3, "{'thermalisation': 998, 'measurements': 77}", &steps);
    assert_int_equal(steps, 3 * (1000 + 77 * INTERVAL));
    assert_false(both->failure.fault);

    g_autoptr(mb_findings) longer =
        run((noise){2000, .chains = 32}, 1, "{'thermalisation': 50000}", NULL);
    assert_near(mb_test_thermo(longer, 0, "thermalisation_steps"), 50000, 0);
    assert_true(mb_test_thermo(longer, 0, "production_steps") > 20000);
    assert_false(longer->failure.fault);
}

static void a_short_production_takes_its_time_from_the_thermalisation(G_GNUC_UNUSED void **state)
{
    const char *const lengths[] = {"{'measurements': 2}",
                                   "{'measurements': 2, 'thermalisation': 40000}"};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(mb_findings) found = run((noise){400, .chains = 400}, 1, lengths[i], NULL);
        assert_near(mb_test_thermo(found, 0, "production_steps"), 2 * INTERVAL, 0);
        mb_test_within_errors(found, 0, "energy", 0, 0, 0.06);
        mb_test_within_errors(found, 0, "tau_energy", 400, 0, 60);
    }
}

static void times_below_the_interval_are_seen(G_GNUC_UNUSED void **state)
{
    const double times[] = {0.5, 0.8, 3, 12};
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++) {
        g_autoptr(mb_findings) found = run((noise){times[i], .chains = 128}, 1, "{}", NULL);
        mb_test_within_errors(found, 0, "tau_energy", times[i], 0, 0.12 * times[i]);
        mb_test_within_errors(found, 0, "tau_order", times[i], 0, 0.12 * times[i]);
    }
}

static void samples_differ_without_adding_to_the_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = run((noise){1, .disorder = 3, .samples = true, .chains = 10}, 1,
                                       "{'start': 'random'}", NULL);
    assert_near(mb_test_thermo(found, 0, "energy_error"), 1, 0.02);
    mb_test_within_errors(found, 0, "tau_energy", 1, 0, 0.15);
}

static void assert_withheld(noise series, const char *given, const char *status, const char *remedy)
{
    uint64_t steps = 0;
    g_autoptr(mb_findings) found = run(series, 1, given, &steps);
    assert_string_equal(status_of(found), status);
    assert_true(isnan(mb_test_thermo(found, 0, "energy")) &&
                isnan(mb_test_thermo(found, 0, "susceptibility_hot_error")));
    assert_int_equal(found->failure.fault, MB_FAILED);
    assert_contains(json_string_value(json_array_get(found->warnings, 0)), remedy);
    assert_true(steps <= 50000);
}

static void doubtful_rows_are_withheld(G_GNUC_UNUSED void **state)
{
    const char *capped = "{'max_steps': 50000}";
    assert_withheld((noise){1, .drift = 1e-5, .chains = 32}, capped,
                    "the two halves of the run disagree", "--set simulation.max_steps=200000");
    assert_withheld((noise){1, .trap = 0.03, .chains = 32}, capped,
                    "ordered and random starts disagree", "max_steps");
    assert_withheld((noise){1, .disorder = 0.1, .chains = 32}, capped, "the walkers disagree",
                    "max_steps");
    assert_withheld((noise){30, .chains = 32}, "{'thermalisation': 200}",
                    "the thermalisation is too short", "--set simulation.thermalisation=auto");
    assert_withheld((noise){3000, .chains = 32}, "{'thermalisation': 40000, 'measurements': 500}",
                    "too short to tell the autocorrelation time", "measurements=auto");
    assert_withheld((noise){40, .chains = 1}, "{'measurements': 1024}",
                    "too short for the errors of so few walkers", "measurements=auto");
}

static void rare_excitations_never_give_a_small_error(G_GNUC_UNUSED void **state)
{
    enum { REPEATS = 40, CHAINS = 16, MEASUREMENTS = 200 };
    const double expected[] = {0.01, 1, 4, 12};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const double rate = expected[i] / (CHAINS * MEASUREMENTS);
        g_autoptr(mb_findings) found =
            run((noise){1, .rate = rate, .chains = CHAINS}, REPEATS, "{'measurements': 200}", NULL);
        for (size_t row = 0; row < REPEATS; row++)
            assert_near(deviation(found, row, "specific_heat", rate), 0, 3);
        if (i == 0)
            assert_contains(status_of(found), "no excitation seen");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_the_scatter_by_blocks_and_by_walkers),
        cmocka_unit_test(automatic_lengths_give_honest_errors),
        cmocka_unit_test(automatic_lengths_follow_the_time),
        cmocka_unit_test(given_lengths_are_obeyed),
        cmocka_unit_test(a_short_production_takes_its_time_from_the_thermalisation),
        cmocka_unit_test(times_below_the_interval_are_seen),
        cmocka_unit_test(samples_differ_without_adding_to_the_time),
        cmocka_unit_test(doubtful_rows_are_withheld),
        cmocka_unit_test(rare_excitations_never_give_a_small_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
