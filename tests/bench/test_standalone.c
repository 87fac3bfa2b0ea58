/* `best` on a real run: the store, and what it exports, built into a program of its own. */
#include "engine/base/files.h"
#include "kernels/muca-ising2d/model.h"
#include "tests/support/testing.h"

#include <sys/wait.h>

enum { WALKERS = 1024, STEPS = 203, SEED = 7 };

static char *folder;
static char said[4096]; /* by the last command, on either stream */

/* Run a command in the test's folder, with a store and a cache of its own. */
G_GNUC_PRINTF(2, 3) static void shell(int expected, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *command = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *script = g_strdup_printf(
        "root=$PWD; cd \"$0\"; export XDG_DATA_HOME=$0/data XDG_CACHE_HOME=$0/cache; exec 2>&1; %s",
        command);
    char *words[] = {"/bin/sh", "-ec", script, folder, NULL};
    g_autofree char *output = NULL;
    int status = 0;
    assert_true(g_spawn_sync(NULL, words, NULL, 0, NULL, NULL, &output, NULL, &status, NULL));
    g_strlcpy(said, output, sizeof said);
    if (!WIFEXITED(status) || WEXITSTATUS(status) != expected)
        fail_msg("%s\n%s", command, output);
}

static int tune(void **unused)
{
    (void)unused;
    folder = g_dir_make_tmp(NULL, NULL);
    shell(0,
          "echo '{workload: muca-ising2d, devices: [any], problem: {L: [8, 16], walkers: %d},"
          " evaluations: 1, budget: 4s, coverage: false, floors: false, knobs: {weights: global,"
          " histogram: local, work_group: 2, lanes: 4, depth: 2, lattice: bits}}' >small.yaml;"
          "\"$MUCA_BENCH\" small.yaml --out run",
          WALKERS);
    return 0;
}

static int clean_up(void **unused)
{
    (void)unused;
    shell(0, "rm -rf \"$0\"");
    g_free(folder);
    return 0;
}

static void write_field(const mb_state *state, const char *name)
{
    const mb_field *field = mb_state_field(state, name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    mb_error error = {0};
    assert_ok(mb_write_file(path, field->data, field->count * field->size, &error), error);
}

static void assert_field_left(const mb_state *state, const char *name)
{
    const mb_field *field = mb_state_field(state, name);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t size = 0;
    g_autofree char *bytes = mb_read_file(path, SIZE_MAX / 2, &size, NULL);
    assert_int_equal(size, field->count * field->size);
    assert_memory_equal(bytes, field->data, size);
}

static void compile(const char *program)
{
    shell(0,
          "${CC:-cc} -std=c99 -Wall -Wextra -Werror -I. -o %s \"$root/tests/standalone/%s.c\""
          " $(${PKG_CONFIG:-pkg-config} --cflags --libs OpenCL)",
          program, program);
}

/* The command takes the steps and the seed next. */
static void assert_matches_reference(const char *command, int L)
{
    json_auto_t *problem =
        json_pack("{si si si si ss si ss}", "L", L, "walkers", WALKERS, "seed", SEED, "rounds", 10,
                  "measure", "histogram", "group_size", 0, "acceptance", "threshold");
    g_autoptr(mb_problem) typed = mb_problem_new(&mb_muca_ising2d, problem);
    g_autoptr(mb_state) state = mb_typical_state(typed, NULL);
    write_field(state, "spins");
    write_field(state, "bin");
    write_field(state, "table");
    shell(0, "%s %d %d", command, STEPS, SEED);
    mb_reference(typed, state, STEPS);
    assert_field_left(state, "spins");
    assert_field_left(state, "bin");
    assert_field_left(state, "tally");
}

/* `device` is empty, or the variables that imitate one. */
static void assert_shipped_matches_reference(const char *device, int L, const char *report)
{
    g_autofree char *command = g_strdup_printf("%s ./shipped %d %d", device, L, WALKERS);
    assert_matches_reference(command, L);
    assert_contains(said, report);
}

static void one_program_serves_every_size_and_device(void **unused)
{
    (void)unused;
    shell(0, "OCL_ICD_VENDORS=/nonexistent \"$MUCA_BENCH\" best run --format ship --out .");
    compile("shipped");
    assert_shipped_matches_reference("", 8, "match: device, tuned at L=8, verified: 1, timed: 1");
    assert_shipped_matches_reference("", 16, "match: device, tuned at L=16, verified: 1, timed: 1");
    assert_shipped_matches_reference("", 24, "match: device, tuned at L=16, verified: 0, timed: 0");
    assert_shipped_matches_reference("SHIM_DEVICES=m1-max LD_PRELOAD=$BUILD/tests/shim.so", 12,
                                     "match: default, tuned at L=0, verified: 0, timed: 0");
    shell(1, "./shipped 16 1000 1 1");
    assert_contains(said, "finding a launch failed");
    shell(1, "./shipped 16 0 1 1 -DL=32");
    assert_contains(said, "an option was changed, added or left out");
}

static void a_source_for_one_launch_gives_the_references_bits(void **unused)
{
    (void)unused;
    shell(0,
          "for format in header cl; do \"$MUCA_BENCH\" best -L 10 --format $format --out .; done");
    compile("walk");
    assert_matches_reference("./walk 10", 10);
    shell(0, "\"$MUCA_BENCH\" best -L 10 --walkers 4096 --format options");
    assert_contains(said, "no winner at L=10, so this is the nearest, from L=8");
    assert_contains(said, " -DL=10 ");
    assert_contains(said, "-DMUCA_BENCH_WALKERS=4096 ");
    shell(1, "\"$MUCA_BENCH\" best -L 9 --format options");
    assert_contains(said, "is odd");
}

static void the_store_needs_no_driver(void **unused)
{
    (void)unused;
    shell(0, "export OCL_ICD_VENDORS=/nonexistent;"
             "test \"$(\"$MUCA_BENCH\" best -L 8 --format options)\" ="
             " \"$(\"$MUCA_BENCH\" best run -L 8 --format options)\"; \"$MUCA_BENCH\" best");
    assert_contains(said, " -DL=8 ");
    assert_null(g_strrstr(said, "stale"));
}

static void a_new_source_or_driver_makes_an_entry_stale(void **unused)
{
    (void)unused;
    shell(0, "mkdir -p edited/kernels/muca-ising2d; echo >edited/kernels/muca-ising2d/kernel.cl;"
             "MUCA_BENCH_SOURCES=edited \"$MUCA_BENCH\" best");
    assert_contains(said, "is stale: it was tuned on kernel source");
    shell(0, "cp -R data old; for file in old/muca-bench/winners/*.json; do"
             " sed 's/\"driver\":\"/&0.0-/' \"$file\" >entry; mv entry \"$file\"; done;"
             "XDG_DATA_HOME=$PWD/old \"$MUCA_BENCH\" best");
    assert_contains(said, "is stale: it was tuned on driver 0.0-");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_program_serves_every_size_and_device),
        cmocka_unit_test(a_source_for_one_launch_gives_the_references_bits),
        cmocka_unit_test(the_store_needs_no_driver),
        cmocka_unit_test(a_new_source_or_driver_makes_an_entry_stale),
    };
    return cmocka_run_group_tests(tests, tune, clean_up);
}
