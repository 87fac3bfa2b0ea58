/* Each check of a user's kernel catches what it is meant for, on a device. Faults are planted
 * through an argument, so that few programs are built. */
#include "engine/verify/verify.h"
#include "physics/random/random.h"
#include "tests/support/home.h"
#include "tests/support/own_kernel.h"
#include "tests/support/testing.h"

#define ARGUMENT "kernel.arguments."
/* The reference has the baseline's group of 4, and so stays right. */
#define SLIP(number) ARGUMENT "slip.value=(group == 8) * " #number
#define FROM_FILES \
  "problem.n=3;" ARGUMENT "in={type: int, count: n, file: in.txt};" ARGUMENT "out.expect=out.txt"

static mb_error error;

/* Verify the variant with groups of 8, and run it three times more. */
static mb_status outcome(const mb_config *config)
{
    g_autoptr(mb_queue) queue = mb_test_queue();
    const json_t *problem = json_array_get(config->problems, 0);
    json_auto_t *knobs = json_pack("{si}", "group", 8);
    g_autoptr(mb_program) program =
        mb_instance_build(queue, config->workload, problem, knobs, NULL, &error);
    assert_ok(program, error);
    g_autoptr(mb_verifier) verifier = mb_verifier_new(config->workload, problem, &error);
    g_autoptr(mb_instance) verified = NULL;
    mb_status status = verifier
                           ? mb_verify_program(verifier, queue, program, knobs, &verified, &error)
                           : MB_STATUS_FAILED;
    mb_timing timing = {0};
    if (status == MB_STATUS_OK) {
        assert_ok(mb_instance_launch(verified, 3, &timing, &error), error);
        assert_ok(mb_verify_launch(verifier, verified, 3, &error) == MB_STATUS_OK, error);
        assert_true(timing.seconds > 0);
    }
    return status;
}

static void assert_outcome(const char *sets, mb_status expected, const char *message)
{
    error = (mb_error){0};
    g_autoptr(mb_config) config = mb_test_own_config(sets, &error);
    assert_ok(config, error);
    if (outcome(config) != expected)
        fail_msg("%s is not %s: %s", sets, mb_status_name(expected), error.text);
    assert_contains(error.text, message);
    assert_int_equal(error.fault == MB_BAD_INPUT, expected == MB_STATUS_FAILED);
}

/* The kernel adds to its output, so it passes only if every launch starts afresh. */
static void wrong_variants_are_caught(G_GNUC_UNUSED void **state)
{
    assert_outcome("", MB_STATUS_OK, "");
    assert_outcome(SLIP(1), MB_STATUS_WRONG, "writes past the end: of out, at element 10");
    assert_outcome(SLIP(2), MB_STATUS_WRONG, "out[9] is 0 where");
    assert_outcome(SLIP(3), MB_STATUS_WRONG, "10 of 10 elements differ");
    assert_outcome(SLIP(3) ";" ARGUMENT "out.relative_tolerance=0.0011", MB_STATUS_OK, "");
    assert_outcome(SLIP(3) ";" ARGUMENT "out.relative_tolerance=0.0009", MB_STATUS_WRONG,
                   "by more than the tolerance");
    assert_outcome(SLIP(3) ";" ARGUMENT "out.tolerance=0.005", MB_STATUS_OK, "");
    assert_outcome(SLIP(4), MB_STATUS_WRONG, "in[7] is");
    assert_outcome(SLIP(4) ";" ARGUMENT "in.compare=false", MB_STATUS_OK, "");
    assert_outcome(SLIP(5) ";" ARGUMENT "out.tolerance=0.1", MB_STATUS_WRONG, "out[7] is nan");
}

static void expected_files_are_checked(G_GNUC_UNUSED void **state)
{
    mb_test_write("in.txt", "2 3 -4");
    mb_test_write("out.txt", "1 1.5 -2");
    assert_outcome(FROM_FILES, MB_STATUS_OK, "");
    g_autoptr(mb_config) earlier = mb_test_own_config(FROM_FILES, &error);
    mb_test_write("out.txt", "1 1.5 2");
    assert_outcome(FROM_FILES, MB_STATUS_WRONG, "expected file: out[2] is -2 where 2 is expected");
    assert_int_equal(outcome(earlier), MB_STATUS_FAILED);
    assert_contains(error.text, "out.txt was changed during the run");
}

static void faults_of_the_description_are_refused(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"kernel.name=scales", "kernel.name: own.cl has no kernel 'scales'"},
        {"kernel.reference.name=plane", "kernel.reference.name: own.cl has no kernel"},
        {ARGUMENT "more={type: int, value: 1}", "there are 7, and scale takes 6"},
        {ARGUMENT "in.type=float", "in.type: it is float, and scale has 'int* in'"},
        {ARGUMENT "n.type=ulong", "n.type: it is ulong"},
        {ARGUMENT "room={type: uint, count: 8}", "Give it `local`, not `count`"},
        {"kernel.arguments={in: {type: int, count: n}, out: {type: float, count: n}, "
         "room: {type: uint, local: 8}, slip: {type: uint, value: 0}, "
         "factor: {type: float, value: factor}, n: {type: uint, value: n}}",
         "slip: it is argument 4, where scale has n"},
        {"kernel.reference.global=n + 1", "kernel.reference: writes past the end"},
        {ARGUMENT "in={type: int, count: n}", "does nothing would pass"},
        {ARGUMENT "out.tolerance=5", "does nothing would pass"},
        {ARGUMENT "in.low=0;" ARGUMENT "in.high=0;" ARGUMENT "slip.value=6", "hold a NaN"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_outcome(cases[i][0], MB_STATUS_FAILED, cases[i][1]);
}

/* Every include that the manual names, and stream.cl against the host's streams. */
static void includes_give_the_hosts_numbers(G_GNUC_UNUSED void **state)
{
    mb_test_write(
        "draw.cl",
        "#include <Random123/threefry.h>\n#include <Random123/u01fixedpt.h>\n"
        "#include \"kernels/common/stream.cl\"\n#include \"kernels/common/vector.cl\"\n"
        "#include \"kernels/common/philox.cl\"\n"
        "kernel void draw(global uint *out)\n{\n"
        "    uint i = get_global_id(0), word = mb_random(7, i, ((ulong)i << 33) + i);\n"
        "    vstore3((uint3)(word, mb_below(word, 6), mb_uniform(word) * 64), i, out);\n}\n");
    g_autoptr(GString) expected = g_string_new("");
    for (uint32_t i = 0; i < 8; i++) {
        uint64_t step = ((uint64_t)i << 33) + i;
        uint32_t word = mb_stream_block(10, i, mb_stream_counter(7, 0, step)).word[step % 4];
        g_string_append_printf(expected, "%u %u %u\n", word, (unsigned)(6 * 0x1p-32 * word),
                               word >> 26);
    }
    mb_test_write("words.txt", expected->str);
    assert_outcome("problem={};kernel={file: draw.cl, name: draw, knobs: {group: 8}, global: 8, "
                   "local: group, updates: 8, defines: {LANES: 4, DEPTH: 1, ROUNDS: 10}, "
                   "arguments: {out: {type: uint, count: 24, expect: words.txt}}}",
                   MB_STATUS_OK, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_variants_are_caught),
        cmocka_unit_test(expected_files_are_checked),
        cmocka_unit_test(faults_of_the_description_are_refused),
        cmocka_unit_test(includes_give_the_hosts_numbers),
    };
    mb_test_private_home();
    mb_test_own_kernel();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
