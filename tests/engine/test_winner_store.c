/* The store of winners: what it keeps, and which winner a look-up finds. */
#include "engine/base/files.h"
#include "engine/tune/job/stored_variant.h"
#include "engine/tune/records/winner_store.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"
#include "tests/support/toy.h"

#include <string.h>

#define FORMAT_1_NAME "8e34adcb7a81fe8a69c2d6e1-6.json"
#define FORMAT_2_NAME "7e867aee785c25c55e2155c2-6.json"
static char *format_1_entry, *format_2_entry;

static void put_file(const char *name, const char *text)
{
    g_autofree char *folder = mb_data_folder("winners");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    assert_true(mb_write_file(path, text, strlen(text), NULL));
}

static int empty_store(void **state)
{
    (void)state;
    mb_test_empty_store();
    return 0;
}

static json_t *key(const char *driver, const char *hash, int size, int walkers, int seed)
{
    mb_device device = {.name = "a/b, \"c\""};
    g_strlcpy(device.driver, driver, sizeof device.driver);
    json_auto_t *problem = json_pack("{si si si}", "size", size, "walkers", walkers, "seed", seed);
    return mb_store_key(&mb_toy, problem, &device, hash);
}

/* These take the key's reference. */
static bool store(json_t *where, int lanes, uint64_t saturation)
{
    json_auto_t *owned = where;
    json_auto_t *winner = json_pack("{s{si} sf}", "knobs", "lanes", lanes, "ns", 1.0 / lanes);
    return mb_store_put(owned, winner, saturation, NULL);
}

static int64_t stored_lanes(json_t *where)
{
    json_auto_t *owned = where;
    json_auto_t *entry = mb_store_find(owned);
    return mb_int(json_object_get(entry, "knobs"), "lanes");
}

static void test_the_key_of_the_store(void **state)
{
    (void)state;
    assert_true(store(key("1", "aa", 1, 4096, 1), 4, 512));
    assert_true(store(key("1", "aa", 1, 1000, 1), 8, 0));
    assert_int_equal(stored_lanes(key("1", "aa", 1, 4000, 2)), 4);
    assert_int_equal(stored_lanes(key("1", "aa", 1, 1024, 1)), 8);
    assert_int_equal(stored_lanes(key("1", "aa", 1, 512, 1)), 4);
    assert_int_equal(stored_lanes(key("1", "aa", 1, 256, 1)), 0);
    assert_int_equal(stored_lanes(key("2", "aa", 1, 4096, 1)), 0);
    assert_int_equal(stored_lanes(key("1", "bb", 1, 4096, 1)), 0);
    assert_int_equal(stored_lanes(key("1", "aa", 2, 4096, 1)), 0);

    put_file("damaged.json", "{\"format\":1,\"kno");
    put_file("newer.json", "{\"format\":3,\"knobs\":{},\"problem\":{},\"ns\":1}");
    json_auto_t *entries = mb_store_list();
    assert_int_equal(json_array_size(entries), 2);
}

static json_t *key_on(const char *name, const char *chip)
{
    json_t *made = key("1", "aa", 1, 64, 1);
    json_object_set_new(json_object_get(made, "device"), "name", json_string(name));
    json_object_set_new(json_object_get(made, "device"), "chip", json_string(chip));
    return made;
}

static size_t lenders(json_t *where)
{
    json_auto_t *owned = where;
    json_auto_t *entries = mb_store_entries();
    json_auto_t *nearest = mb_store_nearest(entries, owned, 9);
    return json_array_size(nearest);
}

static void test_the_chip_distinguishes_devices_of_one_name(G_GNUC_UNUSED void **state)
{
    assert_true(store(key_on("AMD Radeon Graphics", "gfx942:xnack-"), 4, 0));
    assert_true(store(key_on("AMD Radeon Graphics", "gfx950"), 8, 0));
    assert_int_equal(stored_lanes(key_on("AMD Radeon Graphics", "gfx942:xnack+")), 4);
    assert_int_equal(stored_lanes(key_on("AMD Radeon Graphics", "gfx950")), 8);
    assert_int_equal(lenders(key_on("AMD Radeon Graphics", "gfx90a")), 0);
    assert_int_equal(lenders(key_on("AMD Instinct MI355X", "gfx950")), 1);
}

static void test_a_file_named_without_the_chip_stays_in_use(G_GNUC_UNUSED void **state)
{
    put_file(FORMAT_2_NAME, format_2_entry);
    json_auto_t *old = json_loads(format_2_entry, 0, NULL);
    assert_int_equal(stored_lanes(json_incref(old)), 1);

    json_t *same_name = json_deep_copy(old);
    json_object_set_new(json_object_get(same_name, "device"), "chip", json_string("another"));
    assert_int_equal(stored_lanes(json_incref(same_name)), 0);
    assert_true(store(same_name, 2, 0));
    assert_int_equal(stored_lanes(json_incref(old)), 1);

    assert_true(store(json_incref(old), 4, 0));
    assert_int_equal(stored_lanes(json_incref(old)), 4);
    g_autofree char *path = mb_data_folder("winners");
    g_autofree char *file = g_build_filename(path, FORMAT_2_NAME, NULL);
    assert_false(g_file_test(file, G_FILE_TEST_EXISTS));
}

static json_t *key_at(double beta, int bond_seed)
{
    json_t *made = key("1", "aa", 1, 64, 1);
    json_object_set_new(json_object_get(made, "problem"), "beta", json_real(beta));
    json_object_set_new(json_object_get(made, "problem"), "bond_seed", json_integer(bond_seed));
    return made;
}

static void test_settings_that_are_not_compiled_in_have_winners_of_their_own(void **state)
{
    (void)state;
    assert_true(store(key_at(0.1 + 0.2, 1), 2, 16));
    assert_true(store(key_at(0.6, 1), 4, 16));
    assert_int_equal(stored_lanes(key_at(0.1 + 0.2, 7)), 2);
    assert_int_equal(stored_lanes(key_at(0.6, 1)), 4);
    assert_int_equal(stored_lanes(key_at(0.5, 1)), 0);
}

static size_t files_in_store(void)
{
    g_autofree char *folder = mb_data_folder("winners");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    size_t count = 0;
    while (g_dir_read_name(listing))
        count++;
    return count;
}

static void test_an_entry_of_format_1_is_found_and_then_replaced(void **state)
{
    (void)state;
    json_auto_t *old = json_loads(format_1_entry, 0, NULL);
    json_auto_t *other = json_deep_copy(old);
    json_object_set_new(json_object_get(other, "problem"), "beta", json_real(0.5));
    put_file(FORMAT_1_NAME, format_1_entry);
    json_auto_t *found = mb_store_get(old);
    assert_true(json_equal(found, old));
    assert_null(mb_store_get(other));

    json_object_del(other, "format");
    assert_true(store(json_incref(other), 2, 0));
    assert_int_equal(files_in_store(), 2);
    json_object_del(old, "format");
    assert_true(store(json_incref(old), 4, 0));
    assert_int_equal(files_in_store(), 2);

    put_file(FORMAT_1_NAME, format_1_entry);
    assert_int_equal(stored_lanes(json_incref(old)), 4);
    json_auto_t *entries = mb_store_list();
    assert_int_equal(json_array_size(entries), 2);
}

static void test_the_nearest_entries(void **state)
{
    (void)state;
    json_t *another_device = key_at(0.4, 1);
    json_object_set_new(json_object_get(another_device, "device"), "name", json_string("other"));
    assert_true(store(another_device, 99, 0));
    static const struct {
        const char *driver, *hash;
        int size, walkers;
        double beta;
    } in_order[] = {{"1", "aa", 16, 64, 0.4}, {"1", "aa", 16, 128, 0.4}, {"1", "bb", 16, 64, 0.4},
                    {"2", "bb", 16, 64, 0.4}, {"1", "aa", 16, 64, 0.5},  {"1", "aa", 16, 64, 2},
                    {"1", "aa", 24, 64, 0.4}, {"1", "aa", 4, 64, 0.4}};
    json_auto_t *keys = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++) {
        json_t *made =
            key(in_order[i].driver, in_order[i].hash, in_order[i].size, in_order[i].walkers, 1);
        json_object_set_new(json_object_get(made, "problem"), "beta", json_real(in_order[i].beta));
        json_array_append(keys, made);
        assert_true(store(made, (int)i + 1, 0));
    }
    json_auto_t *entries = mb_store_entries();
    json_auto_t *all = mb_store_nearest(entries, json_array_get(keys, 0), 100);
    assert_int_equal(json_array_size(all), G_N_ELEMENTS(in_order));
    for (size_t i = 0; i < G_N_ELEMENTS(in_order); i++)
        assert_int_equal(mb_int(json_object_get(json_array_get(all, i), "knobs"), "lanes"), i + 1);
    json_auto_t *two = mb_store_nearest(entries, json_array_get(keys, 0), 2);
    assert_int_equal(json_array_size(two), 2);
}

static void test_tried_variants_are_kept_for_searches_alone(void **state)
{
    (void)state;
    json_auto_t *winner =
        json_pack("{s{} sf s[i {sf}]}", "knobs", "ns", 1.0, "tried", 5, "ns", 1.0);
    for (int i = 1; i < 2 * MB_STORE_MAX_TRIED; i++)
        json_array_append_new(json_object_get(winner, "tried"),
                              json_pack("{s{si} sf}", "knobs", "lanes", i, "ns", (double)i));
    json_auto_t *where = key_at(1, 1);
    assert_true(mb_store_put(where, winner, 0, NULL));
    json_auto_t *entry = mb_store_get(where);
    const json_t *tried = json_object_get(entry, "tried");
    assert_int_equal(json_array_size(tried), MB_STORE_MAX_TRIED);
    assert_true(
        json_equal(json_array_get(tried, 0), json_array_get(json_object_get(winner, "tried"), 2)));
    json_auto_t *entries = mb_store_entries();
    json_auto_t *nearest = mb_store_nearest(entries, where, 1);
    assert_true(json_equal(json_array_get(nearest, 0), entry));
    json_auto_t *listed = mb_store_list();
    assert_int_equal(json_array_size(listed), 1);
    assert_null(json_object_get(json_array_get(listed, 0), "tried"));
}

/* What becomes of a winner with 16 lanes in groups of 256, which had `groups` work-groups. */
static void assert_fitted(mb_device_type type, int walkers, int groups, const char *expected)
{
    const mb_device device = {.type = type, .units = 8, .max_group = 256};
    json_auto_t *space = json_loads(
        "{\"knobs\": {\"table\": [\"plain\", \"wide\", \"huge\"], \"lanes\": [1, 2, 4, 8, 16],"
        " \"work_group\": [1, 8, 32, 64, 256]},"
        " \"constraints\": [\"table != wide || lanes >= 4\", \"size < 2 || lanes <= 8\"]}",
        0, NULL);
    json_auto_t *problem =
        json_pack("{si si}", "size", 1 + (walkers > 1 << 20), "walkers", walkers);
    json_auto_t *entry = json_pack("{s{ss si si si} s{si} si si}", "knobs", "table", "wide",
                                   "lanes", 16, "work_group", 256, "retired", 1, "problem",
                                   "walkers", 4096 * groups, "global", 256 * groups, "local", 256);
    mb_error error = {0};
    g_autoptr(mb_tuner_job) job = mb_job_new(&mb_toy, problem, space, &device, &error);
    assert_ok(job, error);
    json_auto_t *knobs = mb_fitted_winner(job, entry);
    g_autofree char *name = mb_job_variant_name(job, knobs);
    assert_string_equal(name, expected);
}

static void test_a_borrowed_winner_fits_the_space_and_fills_the_device(void **state)
{
    (void)state;
    assert_fitted(MB_GPU, 8 * 4096, 64, "wide-16-256");
    assert_fitted(MB_GPU, 4096, 1, "wide-16-256");
    assert_fitted(MB_GPU, 1 << 21, 64, "wide-8-256");
    assert_fitted(MB_GPU, 8 * 1024, 64, "wide-4-256");
    assert_fitted(MB_GPU, 16, 64, "plain-1-32");
    assert_fitted(MB_CPU, 8 * 16, 64, "wide-16-1");
    assert_fitted(MB_CPU, 8 * 2, 64, "plain-2-1");
    assert_fitted(MB_CPU, 128, 1, "wide-16-8");
}

static void *store_and_read(void *lanes)
{
    for (int i = 0; i < 40; i++)
        if (!store(key("1", "cc", 1, 64, 1), *(int *)lanes, 0) ||
            stored_lanes(key("1", "cc", 1, 64, 1)) == 0)
            return NULL;
    return lanes;
}

static void test_concurrent_writers_never_leave_a_broken_entry(void **state)
{
    (void)state;
    int lanes[] = {1, 1000000};
    GThread *other = g_thread_new("other", store_and_read, &lanes[0]);
    assert_non_null(store_and_read(&lanes[1]));
    assert_non_null(g_thread_join(other));
}

int main(void)
{
    format_1_entry = mb_read_file("tests/data/formats/store-1/" FORMAT_1_NAME, 1 << 20, NULL, NULL);
    format_2_entry = mb_read_file("tests/data/formats/store-2/" FORMAT_2_NAME, 1 << 20, NULL, NULL);
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(test_the_key_of_the_store, empty_store),
        cmocka_unit_test_setup(test_settings_that_are_not_compiled_in_have_winners_of_their_own,
                               empty_store),
        cmocka_unit_test_setup(test_an_entry_of_format_1_is_found_and_then_replaced, empty_store),
        cmocka_unit_test_setup(test_the_chip_distinguishes_devices_of_one_name, empty_store),
        cmocka_unit_test_setup(test_a_file_named_without_the_chip_stays_in_use, empty_store),
        cmocka_unit_test_setup(test_the_nearest_entries, empty_store),
        cmocka_unit_test_setup(test_tried_variants_are_kept_for_searches_alone, empty_store),
        cmocka_unit_test(test_a_borrowed_winner_fits_the_space_and_fills_the_device),
        cmocka_unit_test_setup(test_concurrent_writers_never_leave_a_broken_entry, empty_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
