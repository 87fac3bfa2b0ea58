/* The search strategies find fast variants in made-up spaces, with and without priors. */
#include "engine/tune/search/gaussian_process.h"
#include "engine/tune/search/search.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>

static const uint16_t OPTIMUM[] = {2, 1, 6, 3, 0, 1, 2, 1};

static mb_space *space_of(const char *description_text)
{
    mb_error error = {0};
    json_auto_t *description = json_loads(description_text, 0, NULL);
    mb_space *space = mb_space_new(description, NULL, &error);
    assert_ok(space, error);
    return space;
}

/* Tens of thousands of points, shaped like a kernel's space. */
static mb_space *large_space(void)
{
    return space_of(
        "{\"knobs\": {\"a\": [\"p\", \"q\", \"r\", \"s\"], \"b\": [\"p\", \"q\", \"r\"],"
        " \"c\": [1, 2, 4, 8, 16, 32, 64, 128, 256], \"d\": [1, 2, 4, 8, 16],"
        " \"e\": [1, 2, 4, 8], \"f\": [0, 1], \"g\": [\"p\", \"q\", \"r\"],"
        " \"h\": [1, 4, 16, 32]}, \"constraints\": [\"b != p || g == p\"]}");
}

/* 1 at the optimum, and over 10 for most points. Some fail. */
static double time_of(const mb_space *space, size_t point)
{
    const uint16_t *indices = mb_space_indices(space, point);
    double ln_time = 0;
    for (size_t knob = 0; knob < G_N_ELEMENTS(OPTIMUM); knob++) {
        int distance = abs(indices[knob] - OPTIMUM[knob]);
        bool words = json_is_string(json_array_get(mb_space_knob_values(space, knob), 0));
        ln_time += words ? 0.7 * (distance > 0) : 0.25 * distance;
    }
    return indices[2] + indices[3] > 10 ? NAN : exp(ln_time);
}

enum { SEEDS = 8 };

typedef double timing(const mb_space *space, size_t point);

/* The best time among so many proposals. Two are outstanding, and the times reported have 3% noise.
 */
static double best_found(mb_search *search, const mb_space *space, timing *time, int evaluations)
{
    g_autoptr(GRand) noise = g_rand_new_with_seed(1);
    double best = INFINITY;
    size_t point = (size_t)mb_search_next(search);
    for (int i = 0; i < evaluations; i++) {
        size_t ahead = (size_t)mb_search_next(search);
        mb_search_tell(search, point, time(space, point) * g_rand_double_range(noise, 0.95, 1.05));
        best = fmin(best, time(space, point));
        point = ahead;
    }
    return best;
}

typedef void preparation(mb_search *search, const mb_space *space, uint32_t seed);

/* The mean fraction of the optimum. `prepare` may be NULL. */
static double success(mb_strategy strategy, preparation *prepare, int evaluations)
{
    g_autoptr(mb_space) space = large_space();
    double sum = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(mb_search) search = mb_search_new(space, strategy, seed);
        if (prepare)
            prepare(search, space, seed);
        sum += 1 / best_found(search, space, time_of, evaluations);
    }
    return sum / SEEDS;
}

static void learning_beats_chance(G_GNUC_UNUSED void **state)
{
    double learning = success(MB_SEARCH_LEARNING, NULL, 60);
    double chance = success(MB_SEARCH_RANDOM, NULL, 60);
    print_message("learning %.3f, random %.3f\n", learning, chance);
    assert_true(learning >= 0.95 && chance <= 0.6);
}

static void report_start(mb_search *search, const mb_space *space, G_GNUC_UNUSED uint32_t seed)
{
    size_t start = (size_t)mb_space_find_indices(space, (uint16_t[]){0, 1, 4, 3, 1, 1, 2, 1});
    mb_search_tell(search, start, time_of(space, start));
}

static void trust_start(mb_search *search, const mb_space *space, uint32_t seed)
{
    report_start(search, space, seed);
    mb_search_trust_start(search);
}

static void the_search_improves_on_a_trusted_start(G_GNUC_UNUSED void **state)
{
    double trusted = success(MB_SEARCH_LEARNING, trust_start, 15);
    double untrusted = success(MB_SEARCH_LEARNING, report_start, 15);
    print_message("with a trusted start %.3f, with the same one merely reported %.3f\n", trusted,
                  untrusted);
    assert_true(trusted >= 0.6 && trusted > 1.2 * untrusted);
}

/* Adds a prior of random points, with their times raised to `power`, in another unit, and blurred.
 */
static void add_prior(mb_search *search, const mb_space *space, GRand *random, size_t count,
                      double power)
{
    g_autofree size_t *points = g_new(size_t, count);
    g_autofree double *times = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        points[i] = (size_t)g_rand_int_range(random, 0, (gint32)mb_space_size(space));
        times[i] =
            1e6 * pow(time_of(space, points[i]), power) * g_rand_double_range(random, 1, 1.2);
    }
    mb_search_add_prior(search, points, times, count);
}

static void add_true_prior(mb_search *search, const mb_space *space, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    add_prior(search, space, random, 100, 1);
}

static void add_reversed_prior(mb_search *search, const mb_space *space, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    add_prior(search, space, random, 100, -1);
}

static void add_mixed_priors(mb_search *search, const mb_space *space, uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    add_prior(search, space, random, 30, -1);
    add_prior(search, space, random, 30, 0);
    add_prior(search, space, random, 100, 1);
}

static void a_related_problem_shortens_the_search(G_GNUC_UNUSED void **state)
{
    double alone = success(MB_SEARCH_LEARNING, NULL, 12);
    double guided = success(MB_SEARCH_LEARNING, add_true_prior, 12);
    double mixed = success(MB_SEARCH_LEARNING, add_mixed_priors, 12);
    print_message("alone %.3f, guided %.3f, among false guides %.3f\n", alone, guided, mixed);
    assert_true(guided >= 0.8 && guided > 2 * alone && mixed > 1.5 * alone);
}

static void a_misleading_problem_is_overruled(G_GNUC_UNUSED void **state)
{
    double misled = success(MB_SEARCH_LEARNING, add_reversed_prior, 40);
    double alone = success(MB_SEARCH_LEARNING, NULL, 40);
    print_message("misled %.3f, alone %.3f\n", misled, alone);
    assert_true(misled >= 0.9 * alone);
}

/* Too many problems, too many points, repeated points, equal times, failures alone, and nothing. */
static void odd_priors_are_tolerated(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space = large_space();
    g_autoptr(mb_search) search = mb_search_new(space, MB_SEARCH_LEARNING, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    mb_search_add_prior(search, NULL, NULL, 0);
    mb_search_add_prior(search, (size_t[]){1, 2}, (double[]){NAN, NAN}, 2);
    mb_search_add_prior(search, (size_t[]){3, 3, 3}, (double[]){0, 0, 1e308}, 3);
    add_prior(search, space, random, 1000, 1);
    for (int i = 0; i < 20; i++)
        add_prior(search, space, random, 1, 1);
    assert_true(best_found(search, space, time_of, 40) < 1.3);
}

/* Costs of a vector kernel on a CPU. The fastest needs seven knobs right at once, since the
 * constraints and the costs tie them together. */
static double vector_time(const mb_space *space, size_t point)
{
    json_auto_t *knobs = mb_space_knobs(space, point);
    double lanes = mb_real(knobs, "lanes"), depth = mb_real(knobs, "depth");
    bool batch = mb_is(knobs, "sites", "batch");
    double random = 3 / pow(fmin(lanes, 12), 0.85) / pow(depth, 0.25) * (batch ? 0.55 : 1);
    double spins = mb_is(knobs, "lattice", "bytes")
                       ? 2
                       : (batch ? 2.4 : 5) / pow(lanes, 0.8) / sqrt(fmin(depth, 4));
    double lookup = (mb_is(knobs, "lookup", "permute") ? 0.1 : 0.6) *
                    (mb_is(knobs, "weights", "image") ? 9 : 1);
    double counts = (mb_is(knobs, "histogram", "private") ? 0.6 : 4) *
                    (mb_is(knobs, "counting", "quads") && depth >= 4 ? 0.35 : 1);
    return (random + spins + lookup + counts + 0.1) * (lanes * depth > 64 ? 1.25 : 1);
}

static void knobs_that_only_pay_together_are_found(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space = space_of(
        "{\"knobs\": {\"weights\": [\"global\", \"constant\", \"local\", \"image\"],"
        " \"histogram\": [\"global\", \"local\", \"private\"], \"lanes\": [1, 2, 4, 8, 16],"
        " \"work_group\": [1, 2, 4, 8, 16, 32, 64, 128, 256], \"depth\": [1, 2, 4, 8],"
        " \"lattice\": [\"bytes\", \"bits\"], \"counting\": [\"each\", \"runs\", \"quads\"],"
        " \"copies\": [1, 4, 16, 32], \"sites\": [\"own\", \"batch\", \"shared\"],"
        " \"lookup\": [\"lanes\", \"gather\", \"permute\"]},"
        " \"constraints\": [\"histogram != global || counting != quads\","
        " \"copies == 1 || histogram == local\", \"lanes * depth * work_group <= 1024\","
        " \"lookup == lanes || lanes >= 8\", \"lookup != permute || (depth >= 4 && lattice == "
        "bits)\"]}");
    double optimum = INFINITY;
    for (size_t point = 0; point < mb_space_size(space); point++)
        optimum = fmin(optimum, vector_time(space, point));
    assert_true(vector_time(space, 0) > 10 * optimum);
    int near = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        g_autoptr(mb_search) search = mb_search_new(space, MB_SEARCH_LEARNING, seed);
        mb_search_tell(search, 0, vector_time(space, 0));
        near += best_found(search, space, vector_time, 80) < 1.1 * optimum;
    }
    print_message("%d of %d runs end within 10%% of the best of %zu\n", near, SEEDS,
                  mb_space_size(space));
    assert_true(near >= SEEDS * 3 / 4);
}

/* Two knobs matter, and only together. Once the model learns that, it predicts other points. */
static void the_model_learns_which_knobs_matter(G_GNUC_UNUSED void **state)
{
    enum { KNOWN = 40, LESSONS = 5 };
    g_autoptr(mb_space) space = large_space();
    mb_features *traits = mb_features_new(space);
    mb_gp *model = mb_gp_new(traits);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint32_t points[2 * KNOWN];
    double values[2 * KNOWN], errors[LESSONS + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(points); i++) {
        points[i] = (uint32_t)g_rand_int_range(random, 0, (gint32)mb_space_size(space));
        const uint16_t *indices = mb_space_indices(space, points[i]);
        values[i] = indices[0] % 2 == indices[5] ? 1 : -1;
        if (i < KNOWN)
            mb_gp_add(model, points[i]);
    }
    mb_gp_set_values(model, values);
    for (size_t lesson = 0; lesson <= LESSONS; lesson++) {
        for (size_t i = KNOWN; i < G_N_ELEMENTS(points); i++) {
            double miss = mb_gp_predict(model, &(mb_probe){.point = points[i]}).mean - values[i];
            errors[lesson] += miss * miss / KNOWN;
        }
        mb_gp_learn(model, values);
    }
    mb_gp_free(model);
    mb_features_free(traits);
    print_message("mean square error %.3f, then %.3f\n", errors[0], errors[LESSONS]);
    assert_true(errors[LESSONS] < errors[0] / 4);
}

/* It outgrows the model, with proposals outstanding, failures and exclusions on the way. */
static void every_open_point_is_proposed_once(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space = space_of("{\"knobs\": {\"a\": [1,2,3,4,5,6,7,8], \"b\": [0],"
                                         " \"c\": [1,2,3,4,5,6,7,8], \"d\": [1,2,3,4,5,6,7,8]}}");
    for (int strategy = MB_SEARCH_LEARNING; strategy <= MB_SEARCH_EXHAUSTIVE; strategy++) {
        g_autoptr(mb_search) search = mb_search_new(space, (mb_strategy)strategy, 1);
        int proposals[512] = {0};
        mb_search_exclude(search, 7);
        mb_search_tell(search, 9, 1.5);
        for (int64_t point = 0, earlier = -1; (point = mb_search_next(search)) >= 0;) {
            proposals[point]++;
            assert_true(strategy != MB_SEARCH_EXHAUSTIVE || point > earlier);
            if (earlier >= 0)
                mb_search_tell(search, (size_t)earlier, earlier % 5 ? (double)(earlier % 37) : NAN);
            earlier = point;
        }
        for (int point = 0; point < 512; point++)
            assert_int_equal(proposals[point], point != 7 && point != 9);
    }
}

static void a_single_point_is_a_space(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_space) space = space_of("{\"knobs\": {\"a\": [1]}}");
    g_autoptr(mb_search) search = mb_search_new(space, MB_SEARCH_LEARNING, 1);
    mb_search_trust_start(search);
    assert_int_equal(mb_search_next(search), 0);
    assert_int_equal(mb_search_next(search), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learning_beats_chance),
        cmocka_unit_test(the_search_improves_on_a_trusted_start),
        cmocka_unit_test(a_related_problem_shortens_the_search),
        cmocka_unit_test(a_misleading_problem_is_overruled),
        cmocka_unit_test(odd_priors_are_tolerated),
        cmocka_unit_test(knobs_that_only_pay_together_are_found),
        cmocka_unit_test(the_model_learns_which_knobs_matter),
        cmocka_unit_test(every_open_point_is_proposed_once),
        cmocka_unit_test(a_single_point_is_a_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
