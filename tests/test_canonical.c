/* The canonical method on a model whose answers are known: a Gaussian series with a set memory. */
#include "kernels/checkerboard/canonical.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>

enum { INTERVAL = 5, MAX_CHAINS = 64 };

/* Each measurement keeps `memory` of the one before, so τ = (1 + memory) / 2(1 − memory). */
typedef struct {
    double memory, drift, disorder;
    GRand *random;
    double *values, *time;
} noise;

static double gaussian(GRand *random)
{
    return sqrt(-2 * log(1 - g_rand_double(random))) * cos(2 * G_PI * g_rand_double(random));
}

static void start(const mb_canonical_model *model, G_GNUC_UNUSED bool ordered)
{
    const noise *self = model->data;
    for (size_t chain = 0; chain < model->chains; chain++)
        self->values[chain] = gaussian(self->random);
}

static void set_beta(G_GNUC_UNUSED const mb_canonical_model *model, G_GNUC_UNUSED double beta)
{
}

static void measure(const mb_canonical_model *model, size_t chain, G_GNUC_UNUSED size_t rung,
                    double *moments)
{
    const noise *self = model->data;
    double *value = &self->values[chain];
    *value = self->memory * *value + sqrt(1 - self->memory * self->memory) * gaussian(self->random);
    double shift = self->drift * (*self->time)++ + (chain % 2 ? self->disorder : -self->disorder);
    mb_magnet_moments(*value + shift, 10 + *value, moments);
}

/* At `repeats` temperatures, all with β = 1. */
static mb_findings *run(noise series, size_t chains, int measurements, size_t repeats)
{
    double values[MAX_CHAINS];
    double time = 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    series = (noise){series.memory, series.drift, series.disorder, random, values, &time};
    json_auto_t *problem = json_pack("{si}", "measure_every", INTERVAL);
    json_auto_t *settings = json_pack("{si si s[] sb}", "thermalisation", 998, "measurements",
                                      measurements, "betas", "restart", true);
    for (size_t i = 0; i < repeats; i++)
        json_array_append_new(json_object_get(settings, "betas"), json_real(1));
    const mb_canonical_model model = {
        .problem = problem,
        .data = &series,
        .sites = 1,
        .chains = chains,
        .disordered = series.disorder > 0,
        .moments = MB_MAGNET_MOMENTS,
        .observables = MB_MAGNET_OBSERVABLES,
        .start = start,
        .set_beta = set_beta,
        .measure = measure,
        .derive = mb_magnet_derive,
    };
    g_auto(mb_checkpoint) kept = {0};
    void *method = mb_canonical_new(&model, settings, &kept, NULL);
    uint64_t steps = 0;
    for (mb_stretch stretch; (stretch = mb_canonical_next(method)).steps > 0;)
        steps += stretch.steps;
    assert_int_equal(steps, repeats * (1000 + (size_t)measurements * INTERVAL));
    mb_findings *findings = mb_findings_new();
    mb_canonical_analyse(method, findings);
    mb_canonical_free(method);
    return findings;
}

static double chi_square(const mb_findings *findings, size_t rows, const char *column, double exact)
{
    g_autofree char *error = g_strconcat(column, "_error", NULL);
    double sum = 0;
    for (size_t row = 0; row < rows; row++)
        sum += pow((mb_test_thermo(findings, row, column) - exact) /
                       mb_test_thermo(findings, row, error),
                   2);
    return sum / (double)rows;
}

static void errors_are_the_scatter_by_blocks_and_by_walkers(G_GNUC_UNUSED void **state)
{
    enum { REPEATS = 100 };
    const size_t chains[] = {1, 3, 40};
    for (size_t i = 0; i < G_N_ELEMENTS(chains); i++) {
        g_autoptr(mb_findings) found =
            run((noise){.memory = 0.75}, chains[i], (int)(24001 / chains[i]), REPEATS);
        assert_near(chi_square(found, REPEATS, "energy", 0), 1.1, 0.45);
        assert_near(chi_square(found, REPEATS, "specific_heat", 1), 1.1, 0.45);
        assert_near(chi_square(found, REPEATS, "tau_energy", 3.5 * INTERVAL), 1.1, 0.8);
    }
}

static void a_sound_run_has_its_time_and_no_warning(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = run((noise){.memory = 0.8}, 16, 50000, 1);
    mb_test_within_errors(found, 0, "tau_energy", 4.5 * INTERVAL, 0, 1);
    mb_test_within_errors(found, 0, "tau_order", 4.5 * INTERVAL, 0, 1);
    assert_int_equal(json_array_size(found->warnings), 0);
}

static void samples_differ_without_adding_to_the_time(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) found = run((noise){.disorder = 3}, 10, 10000, 1);
    assert_near(mb_test_thermo(found, 0, "energy_error"), 1, 0.02);
    assert_near(mb_test_thermo(found, 0, "tau_energy"), 0.5 * INTERVAL, 0.2);
}

static void assert_warns(noise series, size_t chains, int measurements, const char *text)
{
    g_autoptr(mb_findings) found = run(series, chains, measurements, 1);
    char *all = json_dumps(found->warnings, 0);
    assert_contains(all, text);
    free(all);
}

static void doubtful_runs_are_flagged(G_GNUC_UNUSED void **state)
{
    assert_warns((noise){.drift = 1e-5}, 32, 1000, "at beta = 1, the run's two halves disagree");
    assert_warns((noise){.memory = 0.99}, 32, 500, "too short to tell");
    assert_warns((noise){.memory = 0.95}, 32, 10000, "thermalisation was shorter");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_the_scatter_by_blocks_and_by_walkers),
        cmocka_unit_test(a_sound_run_has_its_time_and_no_warning),
        cmocka_unit_test(samples_differ_without_adding_to_the_time),
        cmocka_unit_test(doubtful_runs_are_flagged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
