/* Pooling and comparing runs, on made-up data whose answers are known. */
#include "physics/density_of_states/drift.h"
#include "physics/merging/merged_density.h"
#include "physics/merging/merged_series.h"
#include "physics/merging/pool.h"
#include "physics/merging/scatter.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { MEAN, VARIANCE, VALUES, MOST_RUNS = 400 };

/* Each walker gives one standard normal number. */
typedef struct {
    mb_groups groups;
    double numbers[1000];
    double factors[MB_MAX_GROUPS], samples[(1 + MB_MAX_GROUPS) * VALUES];
} toy;

static void estimate(const void *data, size_t omitted, double *values)
{
    const toy *run = data;
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < run->groups.walkers; i++) {
        const double kept = i / run->groups.size != omitted;
        count += kept;
        sum += kept * run->numbers[i];
        squares += kept * run->numbers[i] * run->numbers[i];
    }
    values[MEAN] = sum / count;
    values[VARIANCE] = squares / count - pow(sum / count, 2);
}

static mb_run_samples draw(toy *run, mb_groups groups, GRand *random)
{
    run->groups = groups;
    for (size_t i = 0; i < groups.walkers; i++)
        run->numbers[i] = mb_test_gaussian(random);
    const size_t count = mb_group_count(groups);
    estimate(run, count, run->samples);
    for (size_t k = 0; k < count; k++) {
        estimate(run, k, run->samples + (1 + k) * VALUES);
        run->factors[k] = mb_jackknife_factor(groups, k);
    }
    return (mb_run_samples){(double)groups.walkers, count, 0, run->factors, run->samples};
}

static mb_pool pooled(mb_run_samples *runs, size_t count, mb_scatter *scatter)
{
    mb_pool pool = mb_pool_of(mb_pool_plan(runs, count), VALUES);
    for (size_t i = 0; i < count; i++) {
        double values[VALUES], errors[VALUES];
        mb_pool_add(&pool, &runs[i], values, errors);
        if (scatter)
            mb_scatter_add(scatter, runs[i].weight, values[MEAN], errors[MEAN], runs[i].groups);
    }
    mb_pool_close(&pool);
    return pool;
}

/* The variance of 8 numbers is an eighth too small, which is five errors of 400 such runs. */
static void short_runs_leave_no_bias(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree toy *toys = g_new(toy, MOST_RUNS);
    mb_run_samples runs[MOST_RUNS];
    double unbiased = 0;
    for (size_t i = 0; i < MOST_RUNS; i++) {
        runs[i] = draw(&toys[i], (mb_groups){8, 1}, random);
        unbiased += toys[i].samples[VARIANCE] * 8 / 7 / MOST_RUNS;
    }
    g_auto(mb_pool) pool = pooled(runs, MOST_RUNS, NULL);
    assert_int_equal(mb_group_count(pool.groups), MB_MAX_GROUPS);
    assert_near(pool.samples[VARIANCE], unbiased, 1e-12);

    /* A pool of pools corrects nothing twice. */
    g_auto(mb_pool) first = pooled(runs, 3, NULL);
    g_auto(mb_pool) rest = pooled(runs + 3, MOST_RUNS - 3, NULL);
    double factors[MB_MAX_GROUPS];
    for (size_t k = 0; k < MB_MAX_GROUPS; k++)
        factors[k] = 1;
    mb_run_samples both[] = {{first.weight, 24, 0, factors, first.samples},
                             {rest.weight, MB_MAX_GROUPS, 0, factors, rest.samples}};
    g_auto(mb_pool) again = pooled(both, 2, NULL);
    assert_near(again.samples[VARIANCE], unbiased, 1e-12);
}

/* With a small last group, a widened run and unequal lengths. */
static void errors_match_the_scatter(G_GNUC_UNUSED void **state)
{
    enum { TRIALS = 1000, RUNS = 3 };
    const mb_groups shapes[RUNS] = {{100, 8}, {16, 4}, {40, 1}};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree toy *toys = g_new(toy, RUNS);
    double squares = 0, chi2 = 0, alarms = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        mb_run_samples runs[RUNS];
        double sum = 0;
        for (size_t i = 0; i < RUNS; i++) {
            runs[i] = draw(&toys[i], shapes[i], random);
            sum += toys[i].samples[MEAN] * runs[i].weight;
        }
        mb_scatter scatter = {0};
        g_auto(mb_pool) pool = pooled(runs, RUNS, &scatter);
        double values[VALUES], errors[VALUES];
        mb_jackknife(pool.groups, mb_pooled, &pool, VALUES, values, errors);
        assert_near(values[MEAN], sum / 156, 1e-12);
        squares += errors[MEAN] * errors[MEAN];
        chi2 += mb_agreement_of(&scatter, 1).chi2_per_dof;
        alarms += mb_agreement_of(&scatter, 1).disagree;
    }
    assert_near(sqrt(squares / TRIALS * 156), 1, 0.02);
    assert_near(chi2 / TRIALS, 1.1, 0.15);
    assert_near(alarms, 0, 0);
}

static void few_groups_stay_widened(G_GNUC_UNUSED void **state)
{
    mb_run_samples equal[] = {
        {1, .groups = 4}, {1, .groups = 4}, {1, .groups = 4}, {1, .groups = 4}};
    assert_int_equal(mb_group_count(mb_pool_plan(equal, 4)), 16);
    mb_run_samples lopsided[] = {{1000, .groups = 4}, {1, .groups = 64}};
    assert_int_equal(mb_group_count(mb_pool_plan(lopsided, 2)), 4);
}

/* Runs whose tables are made up. */
typedef struct {
    mb_finished_run runs[4], *list[4];
    size_t count;
    mb_findings *findings;
    GArray *rows;
} scene;

static void clear_scene(scene *self)
{
    for (size_t i = 0; i < self->count; i++) {
        json_decref(self->runs[i].record);
        json_decref(self->runs[i].parts);
        mb_findings_free(self->runs[i].tables);
    }
    mb_findings_free(self->findings);
    g_clear_pointer(&self->rows, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(scene, clear_scene)

enum { GROUPS = 16, ENERGY = 1, ENERGY_ERROR, HEAT, HEAT_ERROR };

static mb_finished_run *add_run(scene *self, const char *results)
{
    g_autofree char *text = g_strdelimit(g_strdup(results), "'", '"');
    json_t *record = json_pack("{so}", "results", json_loads(text, 0, NULL));
    mb_finished_run *run = self->list[self->count] = &self->runs[self->count];
    *run = (mb_finished_run){
        "made-up",
        record,
        json_object_get(record, "results"),
        json_pack("[{s{si} s{si}}]", "problem", "measure_every", 1, "simulation", "beta_points", 3),
        GROUPS,
        GROUPS * self->count++,
        mb_findings_new()};
    mb_findings_add_table(run->tables, "thermo",
                          "beta,energy,energy_error,specific_heat,specific_heat_error,"
                          "thermalisation_steps,production_steps");
    mb_findings_add_table(run->tables, "jackknife", "beta,sample,factor,energy,specific_heat");
    return run;
}

/* Each run's shifts are orthogonal to the others', and give an error of 1. */
static double shift_of(const mb_finished_run *run, size_t group)
{
    return (group >> run->first_walker / GROUPS & 1 ? 1 : -1) / sqrt(GROUPS - 1);
}

/* The stated error of the specific heat is √2, so its allowance is 1. NaN withholds the row. */
static void add_row(const mb_finished_run *run, double beta, double energy, double steps,
                    const char *status)
{
    mb_result_table_add_status((mb_result_table *)mb_findings_find(run->tables, "thermo"),
                               (double[]){beta, energy, 1, 5, G_SQRT2, 100, steps}, status);
    for (size_t k = 0; !isnan(energy) && k <= GROUPS; k++) {
        const double shift = k ? shift_of(run, k) : 0;
        mb_result_table_add(
            (mb_result_table *)mb_findings_find(run->tables, "jackknife"),
            (double[]){beta, (double)k, k ? 1 - 1.0 / GROUPS : 0, energy + shift, 5 + shift});
    }
}

static const mb_result_table *merge_rows(scene *self)
{
    mb_error error = {0};
    self->findings = mb_findings_new();
    self->rows = mb_merge_rows((mb_finished_runs){self->list, self->count},
                               (mb_merged_model){.same_dynamics = true}, self->findings, &error);
    assert_ok(self->rows, error);
    return mb_findings_find(self->findings, "thermo");
}

static void systematic_allowances_stay(G_GNUC_UNUSED void **state)
{
    for (int first_order = 0; first_order < 2; first_order++) {
        g_auto(scene) self = {0};
        for (int i = 0; i < 4; i++)
            add_row(add_run(&self, first_order ? "{'transition': 'first-order'}"
                                               : "{'transition': 'continuous'}"),
                    0.5, i, 10, MB_ROW_OK);
        const double *row = mb_result_table_row(merge_rows(&self), 0);
        assert_near(row[ENERGY], 1.5, 1e-12);
        assert_near(row[ENERGY_ERROR], 0.5, 1e-6);
        assert_near(row[HEAT_ERROR], hypot(0.5, first_order ? 1 : 0.5), 1e-6);
    }
}

static void rows_are_matched_and_judged(G_GNUC_UNUSED void **state)
{
    const struct {
        double beta, energies[2], steps[2];
        const char *statuses[2];
        double energy;
        const char *status;
    } cases[] = {
        {1, {0, 2}, {30, 10}, {"ok", "ok"}, 0.5, "ok"},
        {2, {0, 12}, {10, 10}, {"ok", "ok"}, NAN, "the runs disagree"},
        {3, {NAN, 2}, {10, 20}, {"too short", "ok"}, 2, "ok"},
        {4, {NAN, 2}, {20, 10}, {"too short", "ok"}, NAN, "most of the production was withheld"},
        {5, {NAN, NAN}, {10, 10}, {"too short", "frozen"}, NAN, "too short"},
        {6, {1, 1}, {10, 10}, {"no excitation seen", "ok"}, 1, "ok"},
        {7,
         {1, 1},
         {10, 10},
         {"ordered branch only", "disordered branch only"},
         NAN,
         "the runs are on different branches"},
        {1,
         {6, 8},
         {10, 10},
         {"ordered branch only", "ordered branch only"},
         7,
         "ordered branch only"},
    };
    g_auto(scene) self = {0};
    for (size_t i = 0; i < 2; i++) {
        const mb_finished_run *run = add_run(&self, "{}");
        for (size_t k = 0; k < G_N_ELEMENTS(cases); k++)
            add_row(run, cases[k].beta, cases[k].energies[i], cases[k].steps[i],
                    cases[k].statuses[i]);
    }
    const mb_result_table *thermo = merge_rows(&self);
    assert_int_equal(mb_result_table_rows(thermo), G_N_ELEMENTS(cases));
    for (size_t k = 0; k < G_N_ELEMENTS(cases); k++) {
        const double energy = mb_result_table_row(thermo, k)[ENERGY];
        assert_string_equal(mb_result_table_status(thermo, k), cases[k].status);
        assert_true(isnan(cases[k].energy) ? isnan(energy)
                                           : fabs(energy - cases[k].energy) < 1e-12);
    }
    assert_contains(self.findings->failure.text, "no result at 4 of 8 temperatures");
}

static void a_run_without_results_changes_nothing(G_GNUC_UNUSED void **state)
{
    g_auto(scene) self = {0};
    add_row(add_run(&self, "{}"), 1, 3, 1000, MB_ROW_OK);
    add_row(add_run(&self, "{}"), 1, NAN, 10, "too short");
    assert_near(mb_result_table_row(merge_rows(&self), 0)[ENERGY_ERROR], 1, 1e-9);
}

static void disorder_counts_by_samples(G_GNUC_UNUSED void **state)
{
    g_auto(scene) self = {0};
    add_row(add_run(&self, "{'disordered': true}"), 1, 0, 1000, MB_ROW_OK);
    add_row(add_run(&self, "{'disordered': true}"), 1, 2, 10, MB_ROW_OK);
    assert_near(mb_result_table_row(merge_rows(&self), 0)[ENERGY], 1, 1e-12);
}

/* The second run has a shorter series, and only the colder of the two temperatures. */
static void series_are_joined_and_thinned(G_GNUC_UNUSED void **state)
{
    g_auto(scene) self = {0};
    const size_t lengths[] = {10, 4};
    for (size_t i = 0; i < 2; i++) {
        const mb_finished_run *run = add_run(&self, "{}");
        mb_result_table *index = mb_findings_add_table(run->tables, "series", MB_SERIES_COLUMNS);
        for (size_t beta = 1 + i; beta <= 2; beta++) {
            add_row(run, (double)beta, 0, 10, MB_ROW_OK);
            mb_result_table_add_status(index, (double[]){(double)beta, (double)lengths[i], 5},
                                       MB_ROW_OK);
        }
    }
    merge_rows(&self);
    mb_error error = {0};
    mb_merged_series merged = {{self.list, 2}, .rows = self.rows};
    assert_ok(mb_merged_series_begin(&merged, 2 * 2 * GROUPS * 4 * 8, self.findings, &error),
              error);
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(mb_npy) own =
            mb_npy_new(MB_NPY_FLOAT32, 4, (size_t[]){2 - i, GROUPS, lengths[i], 2});
        for (size_t k = 0; k < mb_npy_count(own); k++)
            ((float *)own->data)[k] = (float)k;
        assert_ok(mb_merged_series_add(&merged, i, own, &error), error);
    }
    assert_memory_equal(merged.array->shape, ((size_t[]){2, 2 * (size_t)GROUPS, 4, 2}),
                        4 * sizeof(size_t));
    const float(*points)[2 * GROUPS][4][2] = merged.array->data;
    assert_near(points[1][1][3][1], ((GROUPS + 1) * 10 + 9) * 2 + 1, 0);
    assert_near(points[1][GROUPS + 1][1][0], (4 + 3) * 2, 0);
    assert_true(isnan(points[1][GROUPS + 1][2][0]) && isnan(points[0][GROUPS][0][0]));
    const double *row = mb_result_table_row(mb_findings_find(self.findings, "series"), 1);
    assert_near(row[1], 4, 0);
    assert_near(row[2], 15, 0);
}

/* Four runs of two levels. ln g of the upper has an error of 0.01, as have |m| and the drift. */
static const char *density_status(scene *self, double ln_g_apart, double m_apart, double drift)
{
    mb_error error = {0};
    for (int i = 0; i < 4; i++) {
        mb_finished_run *run =
            add_run(self, "{'sites': 4, 'cut_above': true, 'production_steps': 9,"
                          "'model': {'energy_spacing': 4, 'reach': 1}}");
        json_t *factors = json_array();
        for (int k = 0; k < GROUPS; k++)
            json_array_append_new(factors, json_real(1 - 1.0 / GROUPS));
        json_object_set_new((json_t *)run->results, "jackknife_factors", factors);
        mb_result_table *dos = mb_findings_add_table(run->tables, "dos", "E,ln_g,error");
        mb_result_table *drifts = mb_findings_add_table(run->tables, "drift", MB_DRIFT_COLUMNS);
        for (int level = 0; level < 2; level++) {
            mb_result_table_add(dos, (double[]){4.0 * level, level * (1 + i * ln_g_apart), 0.01});
            mb_result_table_add(drifts, (double[]){4.0 * level, drift, 0.01});
        }
    }
    g_autoptr(mb_merged_density) merged = mb_merged_density_new(
        (mb_finished_runs){self->list, 4}, mb_findings_find(self->runs[0].tables, "dos"), &error);
    assert_ok(merged, error);
    for (size_t i = 0; i < 4; i++) {
        g_autoptr(mb_npy) samples = mb_npy_new(MB_NPY_FLOAT64, 3, (size_t[]){1 + GROUPS, 2, 5});
        double(*cells)[2][5] = samples->data;
        for (size_t k = 0; k <= GROUPS; k++) {
            const double shift = k ? 0.01 * shift_of(&self->runs[i], k) : 0;
            const double m = 0.5 + (double)i * m_apart + shift;
            memcpy(cells[k][1],
                   (double[]){1 + (double)i * ln_g_apart + shift, k ? 150 : 160, m, 1, 1},
                   sizeof cells[k][1]);
        }
        assert_ok(mb_merged_density_add(merged, i, samples, self->runs[i].tables, &error), error);
    }
    self->findings = mb_findings_new();
    mb_merged_density_conclude(merged, self->findings);
    return self->findings->failure.text;
}

static void densities_are_merged_and_judged(G_GNUC_UNUSED void **state)
{
    g_auto(scene) fine = {0}, ln_g = {0}, order = {0}, drifting = {0};
    assert_string_equal(density_status(&fine, 0.01, 0.01, 0.01), "");
    const double *dos = mb_result_table_row(mb_findings_find(fine.findings, "dos"), 1);
    assert_near(dos[1], 1.015, 1e-12);
    assert_near(dos[2], 0.005, 1e-9);
    const double *moments = mb_result_table_row(mb_findings_find(fine.findings, "moments"), 1);
    assert_near(moments[1], 640, 0);
    assert_near(moments[2], 0.515, 1e-12);
    assert_near(moments[3], 0.005, 1e-4);
    assert_contains(density_status(&ln_g, 0.04, 0, 0), "disagree on ln g");
    assert_null(mb_findings_find_array(ln_g.findings, "jackknife"));
    assert_contains(density_status(&order, 0, 0.04, 0), "disagree on |m|");
    assert_contains(density_status(&drifting, 0, 0, 0.02), "still drifts, by 4.0 times");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_runs_leave_no_bias),
        cmocka_unit_test(errors_match_the_scatter),
        cmocka_unit_test(few_groups_stay_widened),
        cmocka_unit_test(systematic_allowances_stay),
        cmocka_unit_test(rows_are_matched_and_judged),
        cmocka_unit_test(a_run_without_results_changes_nothing),
        cmocka_unit_test(disorder_counts_by_samples),
        cmocka_unit_test(series_are_joined_and_thinned),
        cmocka_unit_test(densities_are_merged_and_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
