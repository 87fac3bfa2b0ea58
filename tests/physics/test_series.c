/* The series and the jackknife samples of the canonical method, on a model whose measurements are a
 * known function of the step. */
#include "bench/config/config.h"
#include "physics/methods/canonical/canonical.h"
#include "physics/random/random.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

enum { INTERVAL = 10, HEADER = 128, MOST_RUNGS = 4 };

#define GIVEN "'thermalisation': 100, 'start': 'ordered', "

typedef struct {
    size_t chains;
    uint64_t unsettled;  /* until this step, the energy drifts */
    double error_factor; /* 0 for none */
    size_t rungs;        /* 0 without a ladder. Rung 1 is a helper */
} toy;

typedef struct {
    toy toy;
    json_t *settings;
    mb_canonical_values values;
    mb_checkpoint kept;
    void *method;
    mb_segment segment;
} run;

static float uniform(uint64_t step, size_t chain, size_t rung, size_t moment)
{
    const mb_block counter = {{(uint32_t)step, (uint32_t)chain, (uint32_t)rung}};
    return (float)(mb_stream_block(10, 1, counter).word[moment] >> 8) / (1 << 24);
}

static void measure(const mb_canonical_model *model, size_t chain, size_t rung, double *moments)
{
    const uint64_t step = model->state->step;
    const uint64_t unsettled = ((const toy *)model->data)->unsettled;
    const double drift = step < unsettled ? (double)(unsettled - step) : 0;
    mb_magnet_moments(uniform(step, chain, rung, 0) + drift, uniform(step, chain, rung, 1),
                      moments);
}

static void start(G_GNUC_UNUSED const mb_canonical_model *model, G_GNUC_UNUSED bool ordered)
{
}

static void set_beta(G_GNUC_UNUSED const mb_canonical_model *model, G_GNUC_UNUSED double beta)
{
}

static double error_factor(const mb_canonical_model *model, G_GNUC_UNUSED double beta,
                           G_GNUC_UNUSED const double *observables,
                           G_GNUC_UNUSED const double *errors)
{
    return ((const toy *)model->data)->error_factor;
}

/* `given` is the members of a JSON object, with single quotes. */
static run *run_new(toy chosen, const char *given)
{
    static const double ladder[MOST_RUNGS] = {1, 2, 3, 4};
    static const bool helpers[MOST_RUNGS] = {[1] = true};
    run *self = g_new0(run, 1);
    self->toy = chosen;
    g_autofree char *quoted = g_strdelimit(g_strconcat("{", given, "}", NULL), "'", '"');
    json_auto_t *values = json_loads(quoted, 0, NULL);
    self->settings = mb_settings_complete(mb_canonical_settings, values, NULL);
    mb_settings_fill(mb_canonical_settings, self->settings, &self->values);
    self->kept =
        (mb_checkpoint){json_pack("{si}", "simulation.thermalisation", 0), json_object(),
                        json_object(), json_object(), .state = mb_state_new(0, chosen.chains)};
    mb_canonical_model model = mb_magnet_model(NULL, self->kept.state, 1, 1);
    model.beta = 1;
    model.measure_every = INTERVAL;
    model.data = &self->toy;
    model.start = start;
    model.set_beta = set_beta;
    model.measure = measure;
    model.error_factor = chosen.error_factor > 0 ? error_factor : NULL;
    model.rungs = chosen.rungs;
    model.ladder = chosen.rungs ? ladder : NULL;
    model.helper_rungs = chosen.rungs ? helpers : NULL;
    self->method = mb_canonical_new(&model, &self->values, &self->kept, NULL);
    return self;
}

static void run_free(run *self)
{
    mb_canonical_free(self->method);
    mb_checkpoint_clear(&self->kept);
    json_decref(self->settings);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(run, run_free)

/* Until it has made at least so many steps in all, or has finished. */
static run *advance(run *self, uint64_t steps)
{
    if (self->segment.steps == 0)
        self->segment = mb_canonical_next(self->method);
    while (self->segment.steps > 0 && self->kept.state->step < steps) {
        self->kept.state->step += self->segment.steps;
        self->segment = mb_canonical_next(self->method);
    }
    return self;
}

static run *finish(run *self)
{
    return advance(self, UINT64_MAX);
}

/* Through a checkpoint, which lacks the last `lacking` of its arrays. It releases `earlier`. */
static run *resume(run *earlier, const char *given, size_t lacking)
{
    mb_error error = {0};
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, MB_CHECKPOINT_FILE, NULL);
    mb_checkpoint written = earlier->kept;
    written.array_count -= lacking;
    assert_ok(mb_checkpoint_write(&written, folder, &error), error);
    run *self = run_new(earlier->toy, given);
    self->segment = earlier->segment;
    run_free(earlier);
    assert_ok(mb_checkpoint_restore(&self->kept, folder, &(bool){false}, &error) &&
                  mb_canonical_resume(self->method, &self->kept, &self->segment, &error),
              error);
    assert_true(remove(path) == 0 && remove(folder) == 0);
    return self;
}

static mb_findings *findings_of(const run *self)
{
    mb_findings *findings = mb_findings_new();
    mb_canonical_analyse(self->method, findings);
    mb_canonical_add_series(self->method, findings);
    return findings;
}

static mb_findings *conclude(run *self)
{
    g_autoptr(run) ended = finish(self);
    return findings_of(ended);
}

static const mb_npy *series_of(const mb_findings *findings)
{
    const mb_npy *series = mb_findings_find_array(findings, "series");
    assert_non_null(series);
    return series;
}

static float value_at(const mb_npy *series, size_t row, size_t chain, size_t index, size_t moment)
{
    const size_t *shape = series->shape;
    return (
        (const float *)series->data)[((row * shape[1] + chain) * shape[2] + index) * 2 + moment];
}

/* `first` is the step of the first measurement. */
typedef struct {
    double beta;
    size_t count;
    uint64_t first, apart;
    const char *status;
    size_t rung;
} expected_row;

static void assert_row(const mb_findings *findings, size_t row, expected_row expected)
{
    const mb_npy *series = series_of(findings);
    const mb_result_table *index = mb_findings_find(findings, "series");
    assert_int_equal(series->shape[0], mb_result_table_rows(index));
    assert_near(*mb_test_cell(findings, "series", row, "beta"), expected.beta, 0);
    assert_near(*mb_test_cell(findings, "series", row, "measurements"), (double)expected.count, 0);
    if (expected.count)
        assert_near(*mb_test_cell(findings, "series", row, "steps_apart"), (double)expected.apart,
                    0);
    assert_string_equal(mb_result_table_status(index, row), expected.status);
    for (size_t chain = 0; chain < series->shape[1]; chain++) {
        for (size_t i = 0; i < 2 * series->shape[2]; i++) {
            const float value = value_at(series, row, chain, i / 2, i % 2);
            const uint64_t step = expected.first + i / 2 * expected.apart;
            if (i / 2 < expected.count)
                assert_near(value, uniform(step, chain, expected.rung, i % 2), 0);
            else
                assert_true(isnan(value));
        }
    }
}

static void assert_same_table(const mb_findings *a, const mb_findings *b, const char *name)
{
    const GArray *cells = mb_findings_find(a, name)->cells;
    assert_int_equal(cells->len, mb_findings_find(b, name)->cells->len);
    assert_memory_equal(cells->data, mb_findings_find(b, name)->cells->data,
                        cells->len * sizeof(double));
}

static void assert_same_series(const mb_findings *a, const mb_findings *b)
{
    assert_same_table(a, b, "series");
    g_autoptr(GString) first = mb_npy_encode(series_of(a));
    g_autoptr(GString) second = mb_npy_encode(series_of(b));
    assert_true(g_string_equal(first, second));
}

/* With the limit that just holds so many measurements of all rows' chains together. */
static char *with_room(const char *given, size_t points, int spare_bytes)
{
    return g_strdup_printf("%s, 'series_mib': %.17g", given,
                           ((double)(HEADER + 8 * points) + spare_bytes) / (1 << 20));
}

static void every_measurement_is_kept(G_GNUC_UNUSED void **state)
{
    enum { CHAINS = 17, TAKEN = 50 };
    g_autoptr(mb_findings) found = conclude(
        run_new((toy){.chains = CHAINS}, GIVEN "'measurements': 50, 'betas': [1.0, 2.0, 1.0]"));
    for (size_t row = 0; row < 3; row++) {
        assert_row(
            found, row,
            (expected_row){row == 1 ? 2 : 1, TAKEN, 600 * row + 110, INTERVAL, .status = "ok"});
        for (size_t moment = 0; moment < 2; moment++) {
            double sum = 0;
            for (size_t i = 0; i < (size_t)CHAINS * TAKEN; i++)
                sum += value_at(series_of(found), row, i / TAKEN, i % TAKEN, moment);
            assert_near(sum / (CHAINS * TAKEN),
                        mb_test_thermo(found, row, moment ? "abs_m" : "energy"), 1e-14);
        }
    }
}

static void thinning_meets_the_limit_and_changes_no_result(G_GNUC_UNUSED void **state)
{
    const char *lengths = GIVEN "'measurements': 100, 'betas': [1.0, 2.0]";
    g_autoptr(mb_findings) whole = conclude(run_new((toy){.chains = 16}, lengths));
    const struct {
        size_t room;
        int spare_bytes;
        size_t count, stride;
    } cases[] = {
        {100, 0, 100, 1}, {100, -1, 50, 2}, {13, 0, 13, 8}, {12, 0, 7, 16}, {1, 0, 1, 128}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *given = with_room(lengths, 32 * cases[i].room, cases[i].spare_bytes);
        g_autoptr(mb_findings) found = conclude(run_new((toy){.chains = 16}, given));
        assert_row(
            found, 1,
            (expected_row){2, cases[i].count, 1210, cases[i].stride * INTERVAL, .status = "ok"});
        g_autoptr(GString) file = mb_npy_encode(series_of(found));
        assert_int_equal(file->len, HEADER + 256 * cases[i].count);
        assert_same_table(whole, found, "thermo");
        assert_same_table(whole, found, "jackknife");
    }

    g_autofree char *too_little = with_room(lengths, 32, -1);
    g_autofree char *off = with_room(lengths, 0, -HEADER);
    const char *const without[] = {off, too_little};
    for (size_t i = 0; i < 2; i++) {
        g_autoptr(mb_findings) found = conclude(run_new((toy){.chains = 16}, without[i]));
        assert_true(found->arrays->len == 0 && !mb_findings_find(found, "series"));
        assert_int_equal(json_array_size(found->warnings), i);
        assert_same_table(whole, found, "thermo");
    }

    g_autofree char *thirds =
        with_room(GIVEN "'measurements': 100, 'series_every': 3", 16 * 20UL, 0);
    g_autoptr(mb_findings) asked = conclude(run_new((toy){.chains = 16}, thirds));
    assert_row(asked, 0, (expected_row){1, 17, 110, 6UL * INTERVAL, .status = "ok"});
}

static void thermalisation_and_pilots_are_left_out(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_findings) late = conclude(run_new((toy){.chains = 16, .unsettled = 3000}, ""));
    const uint64_t thermalised = (uint64_t)mb_test_thermo(late, 0, "thermalisation_steps");
    assert_true(thermalised > 11000);
    assert_row(late, 0, (expected_row){1, 1024, thermalised + INTERVAL, INTERVAL, .status = "ok"});

    run *piloted =
        advance(run_new((toy){.chains = 16}, "'thermalisation': 9000, 'measurements': 8"), 8000);
    g_autoptr(mb_findings) in_pilot = findings_of(piloted);
    assert_int_equal(in_pilot->arrays->len, 0);
    g_autoptr(mb_findings) after = conclude(piloted);
    assert_row(after, 0, (expected_row){1, 8, 9010, INTERVAL, .status = "ok"});
}

static void a_cut_changes_nothing(G_GNUC_UNUSED void **state)
{
    const toy toys[] = {{2, .unsettled = 3000}, {16, .rungs = 4}};
    g_autofree char *given = with_room("'betas': [1.0, 2.0]", 1000, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(toys); i++) {
        g_autoptr(mb_findings) whole = conclude(run_new(toys[i], given));
        run *cut = run_new(toys[i], given);
        for (uint64_t steps = 500; advance(cut, steps)->segment.steps > 0; steps += 2777)
            cut = resume(cut, given, 0);
        g_autoptr(mb_findings) found = conclude(resume(cut, given, 0));
        assert_same_series(whole, found);
        assert_true(*mb_test_cell(found, "series", 1, "steps_apart") > INTERVAL);
    }
}

static void rows_under_way_and_withheld_ones_say_so(G_GNUC_UNUSED void **state)
{
    g_autoptr(run) half = advance(
        run_new((toy){.chains = 16}, GIVEN "'measurements': 50, 'betas': [1.0, 2.0, 3.0]"), 900);
    g_autoptr(mb_findings) found = findings_of(half);
    assert_int_equal(series_of(found)->shape[0], 2);
    assert_row(found, 0, (expected_row){1, 50, 110, INTERVAL, .status = "ok"});
    assert_row(found, 1, (expected_row){2, 20, 710, INTERVAL, .status = "under way"});

    g_autoptr(mb_findings) failed =
        conclude(run_new((toy){.chains = 16, .unsettled = 500}, GIVEN "'measurements': 50"));
    const char *reason = mb_result_table_status(mb_findings_find(failed, "thermo"), 0);
    assert_true(failed->failure.fault);
    assert_string_equal(mb_result_table_status(mb_findings_find(failed, "series"), 0), reason);
    assert_int_equal(mb_result_table_rows(mb_findings_find(failed, "jackknife")), 0);
}

static void a_resumed_run_shares_the_limit_anew(G_GNUC_UNUSED void **state)
{
    g_autofree char *one = with_room(GIVEN "'measurements': 40, 'betas': [2.0]", 16 * 40UL, 0);
    g_autofree char *two = with_room(GIVEN "'measurements': 40, 'betas': [1.0, 2.0]", 16 * 40UL, 0);
    run *self = finish(resume(finish(run_new((toy){.chains = 16}, one)), two, 0));
    g_autoptr(mb_findings) added = findings_of(self);
    assert_row(added, 0, (expected_row){1, 20, 610, 20, .status = "ok"});
    assert_row(added, 1, (expected_row){2, 20, 110, 20, .status = "ok"});

    self = advance(resume(self, GIVEN "'measurements': 100, 'betas': [1.0, 2.0]", 0), 1200);
    g_autoptr(mb_findings) raised = findings_of(self);
    assert_row(raised, 0, (expected_row){1, 30, 610, 20, .status = "under way"});
    assert_row(raised, 1, (expected_row){2, 20, 110, 20, .status = "under way"});

    self = resume(self, GIVEN "'measurements': 100, 'betas': [1.0, 2.0], 'series_every': 3", 0);
    g_autoptr(mb_findings) sparser = findings_of(self);
    assert_row(sparser, 0, (expected_row){1, 15, 610, 40, .status = "under way"});
    g_autoptr(mb_findings) off = conclude(
        resume(self, GIVEN "'measurements': 100, 'betas': [1.0, 2.0], 'series_mib': 0.0", 0));
    assert_int_equal(off->arrays->len, 0);
}

static void a_checkpoint_without_series_gives_the_rest(G_GNUC_UNUSED void **state)
{
    const char *given = GIVEN "'measurements': 400, 'betas': [1.0, 2.0]";
    const struct {
        size_t chains, left;
        const char *status;
    } cases[] = {
        {16, 5, "ok"}, {2, 300, "ok"}, {2, 5, "too short for the errors of so few walkers"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const uint64_t cut = 8200 - cases[i].left * INTERVAL;
        g_autoptr(mb_findings) whole = conclude(run_new((toy){.chains = cases[i].chains}, given));
        g_autoptr(mb_findings) found = conclude(
            resume(advance(run_new((toy){.chains = cases[i].chains}, given), cut), given, 2));
        assert_row(found, 0, (expected_row){1, .status = "measured without a series"});
        assert_row(
            found, 1,
            (expected_row){2, cases[i].left, cut + INTERVAL, INTERVAL, .status = cases[i].status});
        assert_same_table(whole, found, "jackknife");
    }
}

static void a_ladder_keeps_no_helpers_and_inherits(G_GNUC_UNUSED void **state)
{
    g_autofree char *first = with_room(GIVEN "'measurements': 60", 16 * 120UL, 0);
    g_autofree char *second = with_room(GIVEN "'measurements': 24", 16 * 120UL, 0);
    g_autoptr(run) earlier = finish(run_new((toy){.chains = 16, .rungs = 3}, first));
    g_autoptr(mb_findings) before = findings_of(earlier);
    assert_int_equal(series_of(before)->shape[0], 2);
    assert_row(before, 1, (expected_row){3, 60, 110, INTERVAL, "ok", .rung = 2});

    run *longer = run_new((toy){.chains = 16, .rungs = 4}, second);
    mb_canonical_inherit(longer->method, earlier->method);
    longer = resume(advance(longer, 200), second, 0);
    g_autoptr(mb_findings) during = findings_of(longer);
    assert_int_equal(series_of(during)->shape[0], 5);
    assert_row(during, 4, (expected_row){4, 10, 110, INTERVAL, "under way", .rung = 3});
    g_autoptr(mb_findings) after = conclude(longer);
    assert_int_equal(series_of(after)->shape[0], 3);
    assert_row(after, 1, (expected_row){3, 15, 110, 4UL * INTERVAL, "ok", .rung = 2});
    assert_row(after, 2, (expected_row){4, 24, 110, INTERVAL, "ok", .rung = 3});
}

static void the_samples_give_the_errors(G_GNUC_UNUSED void **state)
{
    const struct {
        toy toy;
        size_t groups;
    } cases[] = {
        {{.chains = 3}, 48}, {{.chains = 20, .error_factor = 1.5}, 20}, {{.chains = 203}, 68}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(mb_findings) found = conclude(run_new(cases[i].toy, GIVEN "'measurements': 333"));
        const mb_result_table *table = mb_findings_find(found, "jackknife");
        assert_int_equal(mb_result_table_rows(table), 1 + cases[i].groups);
        assert_int_equal(g_strv_length(table->columns), 3 + 6);
        for (size_t column = 3; table->columns[column]; column++) {
            const double *stated = mb_test_cell(found, "thermo", 0, table->columns[column]);
            assert_near(mb_result_table_row(table, 0)[column], stated[0], 0);
            double squares = 0;
            for (size_t k = 0; k <= cases[i].groups; k++) {
                const double *sample = mb_result_table_row(table, k);
                assert_near(sample[1], (double)k, 0);
                squares += sample[2] * pow(sample[column] - stated[0], 2);
            }
            assert_near(sqrt(squares) / stated[1], 1, 1e-12);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_measurement_is_kept),
        cmocka_unit_test(thinning_meets_the_limit_and_changes_no_result),
        cmocka_unit_test(thermalisation_and_pilots_are_left_out),
        cmocka_unit_test(a_cut_changes_nothing),
        cmocka_unit_test(rows_under_way_and_withheld_ones_say_so),
        cmocka_unit_test(a_resumed_run_shares_the_limit_anew),
        cmocka_unit_test(a_checkpoint_without_series_gives_the_rest),
        cmocka_unit_test(a_ladder_keeps_no_helpers_and_inherits),
        cmocka_unit_test(the_samples_give_the_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
