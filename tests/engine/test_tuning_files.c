/* Writing and reading the journal, and claiming output folders. */
#include "bench/folders/folder.h"
#include "engine/base/files.h"
#include "engine/tune/records/journal.h"
#include "tests/support/home.h"
#include "tests/support/testing.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define RUN "{\"type\":\"run\",\"format\":1}\n"
#define END "{\"type\":\"end\"}"

static void put_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_mkdir_with_parents(folder, 0777);
    assert_true(mb_write_file(path, text, strlen(text), NULL));
}

static size_t records_in(const char *text)
{
    mb_error error = {0};
    json_auto_t *records = mb_journal_parse(text, strlen(text), "j", &error);
    assert_ok(records, error);
    return json_array_size(records);
}

static void assert_refused(const char *text, const char *cause)
{
    mb_error error = {0};
    assert_null(mb_journal_parse(text, strlen(text), "j", &error));
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, cause);
}

static void test_reading_journals(void **state)
{
    (void)state;
    assert_int_equal(records_in(RUN END), 2);
    assert_int_equal(records_in(RUN "\r\n" END "\r\n"), 2);
    assert_int_equal(records_in(RUN "{\"type\":\"from the future\"}\n{\"type\":\"en"), 2);
    assert_refused("", "no journal");
    assert_refused("workload: toy\n" RUN, "no journal");
    assert_refused("{\"type\":\"run\"}\n", "j:1: the run has no format");
    assert_refused(RUN "{\"type\":\"run\",\"format\":3}\n", "j:2: the journal has format 3");

    const char damaged[] = RUN "{\"ty\n[]\n" END "\n";
    json_auto_t *records = mb_journal_parse(damaged, strlen(damaged), "j", NULL);
    assert_true(mb_is(json_array_get(records, 1), "type", "end"));
    assert_contains(mb_text(json_array_get(records, 2), "text"), "j:2: the journal is damaged");
    assert_contains(mb_journal_damage(json_array_get(records, 3)), "j:3: the journal is damaged");
}

static void test_a_journal_cut_anywhere_can_be_continued(void **state)
{
    (void)state;
    const char whole[] = RUN "{\"type\":\"warning\",\"text\":\"a\\nb \xC3\xA9\"}\n" END "\n";
    json_auto_t *run = json_loads(RUN, 0, NULL);
    for (size_t size = 0, lines = 0; size < sizeof whole; lines += whole[size++] == '\n') {
        g_autofree char *part = g_strndup(whole, size);
        put_file("cut", MB_JOURNAL_FILE, part);
        assert_int_equal(mb_journal_lacks_first_record("cut"), size + 1 < strlen(RUN));
        g_autoptr(mb_journal) journal = mb_journal_open("cut", NULL);
        assert_true(mb_journal_write(journal, run, NULL));
        json_auto_t *records = mb_journal_read("cut", NULL);
        size_t kept = lines + (whole[size] == '\n'); /* a record needs no newline to be whole */
        assert_int_equal(json_array_size(records), kept + 1);
        assert_true(json_equal(json_array_get(records, kept), run));
    }
}

static void test_damage_to_one_line_leaves_the_others_intact(void **state)
{
    (void)state;
    const char middle[] = "{\"type\":\"candidate\",\"knobs\":{\"a\":[1,2.5e3,\"\\u00e9\"]}}";
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 5000; trial++) {
        g_autoptr(GString) text = g_string_new(RUN);
        g_string_append_printf(text, "%s\n" END "\n", middle);
        for (int hits = g_rand_int_range(random, 1, 5); hits > 0; hits--)
            text->str[strlen(RUN) + (size_t)g_rand_int_range(random, 0, sizeof middle - 1)] =
                (char)g_rand_int_range(random, 0, 256);
        json_auto_t *records = mb_journal_parse(text->str, text->len, "j", NULL);
        assert_in_range(json_array_size(records), 3, 7); /* the line, or a warning for each piece */
        size_t end = mb_is(json_array_get(records, 2), "cause", "damaged") ? 1 : 2;
        assert_true(mb_is(json_array_get(records, end), "type", "end"));
    }
}

static mb_folder *claim(const char *out, bool resume, const char *expected, bool resumed)
{
    mb_error error = {0};
    mb_folder *folder = mb_folder_claim(out, "c", "marker", resume, &error);
    assert_ok(folder, error);
    assert_string_equal(folder->path, expected);
    assert_int_equal(folder->resumed, resumed);
    return folder;
}

static void assert_not_claimed(const char *out, bool resume, const char *cause)
{
    mb_error error = {0};
    assert_null(mb_folder_claim(out, "c", "marker", resume, &error));
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, cause);
}

static void test_default_folders(void **state)
{
    (void)state;
    mb_folder *first = claim(NULL, true, "results/c", false);
    mb_folder_release(claim(NULL, false, "results/c-2", false));
    put_file(first->path, "marker", "");
    assert_not_claimed(NULL, true, "another run is using results/c");
    mb_folder_release(first);
    mb_folder_release(claim(NULL, true, "results/c", true));
    mb_folder_release(claim(NULL, false, "results/c-2", false));
    put_file("results/c-2", "marker", "");
    mb_folder_release(claim(NULL, true, "results/c-2", true));
    mb_folder_release(claim(NULL, false, "results/c-3", false));

    assert_int_equal(rename("results/c", "results/kept"), 0);
    put_file("results/c-64", "marker", "{\"config_name\": \"c-64\"}\n{}\n");
    mb_folder_release(claim(NULL, true, "results/c-2", true));
    mb_folder_release(claim(NULL, false, "results/c-3", false));
}

static void test_named_folders(void **state)
{
    (void)state;
    put_file("mine", "notes.txt", "");
    mb_folder *folder = claim("mine", false, "mine", false);
    assert_not_claimed("mine", false, "another run");
    put_file("mine", MB_SCALING_FILE, "");
    mb_folder_release(folder);
    assert_not_claimed("mine", true, "earlier run");
    put_file("mine", "marker", "");
    assert_not_claimed("mine", false, "--resume");
    mb_folder_release(claim("mine", true, "mine", true));
    assert_not_claimed("mine/notes.txt/below", false, "cannot write");
}

static bool is_locked_for_others(const char *file)
{
    const pid_t child = fork();
    if (child == 0) {
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        _exit(fcntl(open(file, O_RDWR), F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) && WEXITSTATUS(status) == 1;
}

static void test_a_second_claim_leaves_the_lock_in_place(void **state)
{
    (void)state;
    mb_folder *folder = claim("twice", false, "twice", false);
    assert_not_claimed("./twice/", false, "another run");
    assert_true(is_locked_for_others("twice/" MB_LOCK_FILE));
    mb_folder_release(folder);
    assert_false(is_locked_for_others("twice/" MB_LOCK_FILE));
}

int main(void)
{
    mb_test_private_home();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_reading_journals),
        cmocka_unit_test(test_a_journal_cut_anywhere_can_be_continued),
        cmocka_unit_test(test_damage_to_one_line_leaves_the_others_intact),
        cmocka_unit_test(test_default_folders),
        cmocka_unit_test(test_named_folders),
        cmocka_unit_test(test_a_second_claim_leaves_the_lock_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
