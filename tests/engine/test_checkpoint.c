/* Checkpoints restore what was written, and one that is damaged or of another run is refused. */
#include "engine/simulate/checkpoint.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

enum { DIGEST_BYTES = 32 };

static char *folder, *last, *previous;

static int make_folder(G_GNUC_UNUSED void **state)
{
    folder = g_dir_make_tmp("checkpoint-XXXXXX", NULL);
    last = g_build_filename(folder, MB_CHECKPOINT_FILE, NULL);
    previous = g_build_filename(folder, MB_PREVIOUS_CHECKPOINT_FILE, NULL);
    return 0;
}

/* Fails if anything else was left behind. */
static int remove_folder(G_GNUC_UNUSED void **state)
{
    g_unlink(last);
    g_unlink(previous);
    int status = g_rmdir(folder);
    g_free(folder);
    g_free(last);
    g_free(previous);
    return status;
}

/* Every part of it depends on `mark`. */
static mb_checkpoint example(uint32_t mark)
{
    mb_checkpoint checkpoint = {.identity = json_pack("{sisf}", "L", 4, "beta", 0.1 + 0.2),
                                .notes = json_pack("{si}", "mark", (int)mark),
                                .state = mb_state_new(0, 3)};
    assert_true(mb_state_add(checkpoint.state, "bin", MB_SUMMARY, 4, 1, NULL));
    ((uint32_t *)checkpoint.state->fields[0].data)[2] = mark;
    checkpoint.state->step = (uint64_t)mark << 40;
    ((double *)mb_checkpoint_array(&checkpoint, "weights", 8, 2))[1] = mark;
    GArray *list = mb_checkpoint_list(&checkpoint, "history", 4);
    for (uint32_t i = 1; i <= mark; i++)
        g_array_append_val(list, i);
    return checkpoint;
}

static void write_example(uint32_t mark)
{
    g_auto(mb_checkpoint) checkpoint = example(mark);
    mb_error error = {0};
    assert_ok(mb_checkpoint_write(&checkpoint, folder, &error), error);
}

static void assert_restores(uint32_t mark)
{
    g_auto(mb_checkpoint) expected = example(mark);
    g_auto(mb_checkpoint) got = example(0);
    bool found = false;
    mb_error error = {0};
    assert_ok(mb_checkpoint_restore(&got, folder, &found, &error), error);
    assert_int_equal(found, mark > 0);
    assert_ok(mb_state_equal(expected.state, got.state, MB_EVERYTHING, &error), error);
    assert_true(got.state->step == expected.state->step && json_equal(got.notes, expected.notes));
    assert_memory_equal(got.arrays[0].items->data, expected.arrays[0].items->data, 16);
    assert_int_equal(got.arrays[1].items->len, mark);
    assert_true(mark == 0 || g_array_index(got.arrays[1].items, uint32_t, mark - 1) == mark);
}

static void assert_refused(mb_checkpoint *checkpoint, const char *cause, bool offers)
{
    bool found = false;
    mb_error error = {0};
    assert_false(mb_checkpoint_restore(checkpoint, folder, &found, &error));
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, last);
    assert_contains(error.text, cause);
    assert_int_equal(strstr(error.text, previous) != NULL, offers);
}

static void the_last_two_are_kept(G_GNUC_UNUSED void **state)
{
    assert_restores(0);
    for (uint32_t mark = 1; mark <= 3; mark++) {
        write_example(mark);
        assert_restores(mark);
    }
    g_unlink(last);
    assert_restores(2);
}

static void damage_is_refused_and_the_one_before_offered(G_GNUC_UNUSED void **state)
{
    write_example(1);
    write_example(2);
    g_auto(mb_checkpoint) checkpoint = example(0);
    assert_true(g_file_set_contents(last, "muca-bench checkpoint 3\n", -1, NULL));
    assert_refused(&checkpoint, "format 3", true);
    assert_true(g_file_set_contents(last, "", 0, NULL));
    assert_refused(&checkpoint, "damaged", true);
    assert_true(g_file_set_contents(previous, "", 0, NULL));
    assert_refused(&checkpoint, "damaged", false);
}

static void another_run_is_refused_by_its_setting(G_GNUC_UNUSED void **state)
{
    write_example(1);
    g_auto(mb_checkpoint) other = example(0);
    json_object_set_new(other.identity, "L", json_integer(6));
    assert_refused(&other, "L is 4 there, and 6 here", false);
    json_object_del(other.identity, "L");
    assert_refused(&other, "another run", false);
    g_auto(mb_checkpoint) longer = example(0);
    g_array_set_size(longer.arrays[0].items, 3);
    assert_refused(&longer, "'weights' does not fit", false);
    g_auto(mb_checkpoint) richer = example(0);
    mb_checkpoint_array(&richer, "counts", 4, 1);
    assert_refused(&richer, "other arrays", false);
}

static bool parses(char *bytes, size_t size)
{
    g_auto(mb_checkpoint) checkpoint = example(0);
    FILE *stream = fmemopen(bytes, size, "rb");
    mb_error error = {0};
    bool ok = mb_checkpoint_parse(&checkpoint, stream, &error);
    assert_int_equal(fclose(stream), 0);
    assert_true(ok || (error.fault == MB_BAD_INPUT && checkpoint.arrays[1].items->len == 0));
    return ok;
}

static void every_flipped_byte_and_every_cut_is_refused(G_GNUC_UNUSED void **state)
{
    write_example(5);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(last, &bytes, &size, NULL) && parses(bytes, size));
    for (size_t at = 0; at < size; at++) {
        assert_false(at > 0 && parses(bytes, at));
        bytes[at] = (char)(bytes[at] ^ 1 << at % 8);
        assert_false(parses(bytes, size));
        bytes[at] = (char)(bytes[at] ^ 1 << at % 8);
    }
}

/* With a true checksum, only the header's own checks stand between a count and the memory. */
static void mangled_headers_are_read_safely(G_GNUC_UNUSED void **state)
{
    static const char letters[] = "0123456789-\"{}[],:\n e";
    write_example(5);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    int accepted = 0;
    for (int trial = 0; trial < 3000; trial++) {
        g_autofree char *bytes = NULL;
        gsize size = 0;
        assert_true(g_file_get_contents(last, &bytes, &size, NULL));
        size_t length = size - DIGEST_BYTES;
        bytes[g_rand_int(random) % length] = letters[g_rand_int(random) % (sizeof letters - 1)];
        g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
        g_checksum_update(checksum, (guchar *)bytes, (gssize)length);
        g_checksum_get_digest(checksum, (guint8 *)bytes + length, &(gsize){DIGEST_BYTES});
        accepted += parses(bytes, size);
    }
    assert_in_range(accepted, 100, 1500);
}

static void a_full_disk_leaves_both_whole(G_GNUC_UNUSED void **state)
{
    write_example(1);
    write_example(2);
    g_auto(mb_checkpoint) large = example(10000);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    (void)signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 0; room <= 40000; room += 10000) {
        mb_error error = {0};
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        bool ok = mb_checkpoint_write(&large, folder, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_true(!ok && error.fault == MB_FAILED);
        assert_contains(error.text, last);
        assert_restores(2);
    }
    g_unlink(last);
    assert_restores(1);
}

int main(void)
{
#define in_a_folder(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)
    const struct CMUnitTest tests[] = {
        in_a_folder(the_last_two_are_kept),
        in_a_folder(damage_is_refused_and_the_one_before_offered),
        in_a_folder(another_run_is_refused_by_its_setting),
        in_a_folder(every_flipped_byte_and_every_cut_is_refused),
        in_a_folder(mangled_headers_are_read_safely),
        in_a_folder(a_full_disk_leaves_both_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
