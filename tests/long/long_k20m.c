/* Fed the weights of cudamuca's run on a Tesla K20m, every iteration gives that run's histogram. */
#include "physics/density_of_states/weights_file.h"
#include "physics/methods/multicanonical/private.h"
#include "tests/support/simulate.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

#define RECORDED "../shared/data/k20m/run_iterations.dat"

enum { ITERATIONS = 85, EXACT_ITERATIONS = 3, BINS = 257 };

static char **blocks; /* block k + 1 is iteration k, after "#NITER" */

static mb_segment next_with_recorded_weights(void *method)
{
    mb_muca *muca = method;
    size_t before = mb_muca_iterations(method);
    mb_segment segment = mb_muca_method.next(method);
    size_t k = mb_muca_iterations(method);
    if (k > before && segment.steps > 0) {
        mb_error error = {0};
        g_autofree char *rows = g_strconcat("#NITER", blocks[k + 1], NULL);
        assert_ok(mb_weights_parse(&muca->model.spectrum, rows, muca->ln_w, &error), error);
        muca->model.set_weights(&muca->model, muca->ln_w, true);
    }
    return segment;
}

/* Σ|ΔH| / ΣH */
static double distance(const char *block, const uint64_t *histogram)
{
    double difference = 0;
    double total = 0;
    for (char *row = strchr(block, '\n'); row[1]; row = strchr(row, '\n')) {
        long bin = (strtol(row, &row, 10) + 512) / 4;
        assert_in_range(bin, 0, BINS - 1);
        (void)strtod(row, &row);
        double count = strtod(row, &row);
        difference += fabs(count - (double)histogram[bin]);
        total += count;
    }
    return difference / total;
}

static void all_histograms_agree(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_run) run =
        mb_test_run("{'L': 16, 'walkers': 26624, 'rounds': 7}",
                    "{'method': 'cudamuca', 'production': 0, 'max_iterations': 85}");
    static mb_method fed;
    fed = *run->method;
    fed.next = next_with_recorded_weights;
    run->method = &fed;
    mb_findings_free(mb_test_finish(run));
    assert_int_equal(mb_muca_iterations(run->method_data), ITERATIONS);

    double worst = 0;
    for (size_t k = 0; k < ITERATIONS; k++) {
        double apart = distance(blocks[k + 1], mb_muca_record_at(run->method_data, k).histogram);
        assert_true(k < EXACT_ITERATIONS ? apart == 0 : isfinite(apart));
        worst = fmax(worst, apart);
    }
    double flips = 26624 * (double)run->steps;
    print_message("85 histograms within %.3f%%; %.4g flips in %.2f s, %.4f ns/flip, on %s\n",
                  100 * worst, flips, run->wall_s, 1e9 * run->wall_s / flips,
                  mb_test_device()->label);
    assert_true(worst <= 0.002);
}

int main(void)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(RECORDED, &text, NULL, NULL)) {
        puts("skipped: " RECORDED " is absent");
        return 77;
    }
    g_auto(GStrv) parts = blocks = g_strsplit(text, "#NITER", -1);
    g_assert(g_strv_length(parts) == ITERATIONS + 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_histograms_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
