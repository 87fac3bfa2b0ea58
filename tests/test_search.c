#include "engine/tune/search.h"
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

/* The mean fraction of the optimum over ten seeds. */
static double success(mb_strategy strategy, bool from_start, int evaluations)
{
    g_autoptr(mb_space) space = large_space();
    size_t start = (size_t)mb_space_find_indices(space, (uint16_t[]){0, 1, 4, 3, 1, 1, 2, 1});
    double sum = 0;
    for (uint32_t seed = 0; seed < 10; seed++) {
        g_autoptr(mb_search) search = mb_search_new(space, strategy, seed);
        double best = INFINITY;
        if (from_start) {
            mb_search_tell(search, start, best = time_of(space, start));
            mb_search_trust_start(search);
        }
        for (int i = 0; i < evaluations; i++) {
            size_t point = (size_t)mb_search_next(search);
            mb_search_tell(search, point, time_of(space, point));
            best = fmin(best, time_of(space, point));
        }
        sum += 1 / best;
    }
    return sum / 10;
}

static void learning_beats_chance(G_GNUC_UNUSED void **state)
{
    double learning = success(MB_SEARCH_LEARNING, false, 80);
    double chance = success(MB_SEARCH_RANDOM, false, 80);
    print_message("learning %.3f, random %.3f\n", learning, chance);
    assert_true(learning >= 0.95 && chance <= 0.6);
}

static void a_trusted_start_is_climbed_from(G_GNUC_UNUSED void **state)
{
    double with = success(MB_SEARCH_LEARNING, true, 15);
    double without = success(MB_SEARCH_LEARNING, false, 15);
    print_message("with a start %.3f, without %.3f\n", with, without);
    assert_true(with >= 0.7 && with > 2 * without);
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
        cmocka_unit_test(a_trusted_start_is_climbed_from),
        cmocka_unit_test(every_open_point_is_proposed_once),
        cmocka_unit_test(a_single_point_is_a_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
