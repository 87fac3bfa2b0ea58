/* A variant must write its outputs in full, and may still add to zeros where its kernel is meant
 * to. An argument chooses what the kernels do, so that few programs are built. */
#include "engine/verify/verify.h"
#include "tests/support/home.h"
#include "tests/support/own_kernel.h"
#include "tests/support/testing.h"

/* The input is 0 3 0 0 5 2 0 0, and a kernel has one work-item. */
static const char SOURCE[] =
    "enum { WRITE, LAZY, ADD, INSIDE, INSIDE_LAZY, MIXED, MIXED_LAZY, CLEAR, IDLE, FLIP, STALE,\n"
    "       SHORT, SPOIL, COUNT, LARGEST, COUNT_AND_LAZY, LOCK };\n"
    "#define ARGUMENTS global const int *in, global T *out, global int *other, int how, int own\n"
    "void work(global const int *in, global T *out, global int *other, int how)\n"
    "{\n"
    "    for (int i = 0; i < 8; i++) {\n"
    "        bool inside = i > 0 && i < 7, lazy = in[i] != 0;\n"
    "        if (how == STALE) other[i] = 1 + out[i];\n"
    "        if (how == ADD || ((how == MIXED || how == MIXED_LAZY) && i % 2)) out[i] += in[i];\n"
    "        else if (how == LAZY || how == MIXED_LAZY) { if (lazy) out[i] = in[i]; }\n"
    "        else if (how == INSIDE) { if (inside) out[i] = in[i]; }\n"
    "        else if (how == INSIDE_LAZY) { if (inside && i != 3) out[i] = in[i]; }\n"
    "        else if (how == CLEAR) out[i] = 0;\n"
    "        else if (how == FLIP) out[i] = lazy == (out[i] == 0);\n"
    "        else if (how == SHORT) { if (i != 5) out[i] = in[i]; }\n"
    "#ifdef ATOMICS\n"
    "        else if (how == COUNT_AND_LAZY && i > 3) { if (lazy) out[i] = in[i]; }\n"
    "        else if (how == COUNT || how == COUNT_AND_LAZY) atomic_add(out + i, in[i]);\n"
    "        else if (how == LARGEST) { if (lazy) atomic_max(out + i, in[i]); }\n"
    "#endif\n"
    "        else if (how != IDLE) out[i] = in[i];\n"
    "        if (how != STALE && how != LOCK) other[i] = 1;\n"
    "    }\n"
    "    if (how == SPOIL) out[0] = 9, ((global int *)in)[1] = 4;\n"
    "#ifdef ATOMICS\n"
    "    if (how == LOCK) {\n"
    "        while (atomic_cmpxchg(other, 0, 1)) {}\n"
    "        atomic_xchg(other, 0);\n"
    "    }\n"
    "#endif\n"
    "}\n"
    "kernel void tuned(ARGUMENTS) { work(in, out, other, how); }\n"
    "kernel void plain(ARGUMENTS) { work(in, out, other, own); }\n";

// clang-format off
enum { WRITE, LAZY, ADD, INSIDE, INSIDE_LAZY, MIXED, MIXED_LAZY, CLEAR, IDLE, FLIP, STALE,
       SHORT, SPOIL, COUNT, LARGEST, COUNT_AND_LAZY, LOCK };
// clang-format on

enum { NO_REFERENCE = -1 };

typedef struct {
    int reference, baseline, variant;
    const char *reason; /* NULL if the variant is right */
    const char *keys;   /* of `out` */
} output_case;

static mb_error error;

static mb_config *config_for(const char *file, const char *type, const output_case *t)
{
    g_autofree char *text = g_strdup_printf(
        "kernel:\n  file: %s\n  name: tuned\n  knobs: {changed: [0, 1]}\n  global: 1\n  local: 1\n"
        "  updates: 1\n  %s\n  arguments:\n    in: {type: int, count: 8, file: in.txt}\n"
        "    out: {type: %s, count: 8, %s}\n    other: {type: int, count: 8}\n"
        "    how: {type: int, value: %d * changed + %d * !changed}\n"
        "    own: {type: int, value: %d}\n",
        file, t->reference == NO_REFERENCE ? "" : "reference: plain", type, t->keys ? t->keys : "",
        t->variant, t->baseline, t->reference);
    mb_test_write("own.yaml", text);
    mb_config *config = mb_test_own_config("", &error);
    assert_ok(config, error);
    return config;
}

static mb_status verify(mb_verifier *verifier, mb_queue *queue, mb_program *program, int changed)
{
    json_auto_t *knobs = json_pack("{si}", "changed", changed);
    g_autoptr(mb_instance) verified = NULL;
    return mb_verify_program(verifier, queue, program, knobs, &verified, &error);
}

/* Each verdict is asked for twice, and the baseline must stay right. */
static void run_cases(const char *type, const char *file, const char *lines,
                      const output_case *cases, size_t count)
{
    g_autofree char *source = g_strconcat("#define T ", type, "\n", lines, SOURCE, NULL);
    mb_test_write(file, source);
    g_autoptr(mb_queue) queue = mb_test_queue();
    g_autoptr(mb_program) program = NULL;
    for (const output_case *t = cases; t < cases + count; t++) {
        g_autoptr(mb_config) config = config_for(file, type, t);
        json_auto_t *knobs = json_pack("{si}", "changed", 0);
        if (!program)
            program = mb_instance_build(queue, config->workload,
                                        json_array_get(config->problems, 0), knobs, NULL, &error);
        assert_ok(program, error);
        /* One source for all, so that the driver compiles the reference once. */
        json_auto_t *description = json_deep_copy(mb_custom_description(config->custom));
        json_object_set_new(description, "source", json_string(source));
        g_autoptr(mb_custom) custom = mb_custom_new(description, &error);
        g_autoptr(mb_verifier) verifier = mb_verifier_new(
            mb_custom_workload(custom), json_array_get(config->problems, 0), &error);
        assert_ok(verifier, error);
        verify(verifier, queue, program, 0);
        for (int visit = 0; visit < 2; visit++) {
            mb_status status = verify(verifier, queue, program, 1);
            if (status != (t->reason ? MB_STATUS_WRONG : MB_STATUS_OK))
                fail_msg("case %td is %s: %s", t - cases, mb_status_name(status), error.text);
            assert_contains(error.text, t->reason ? t->reason : "");
        }
        if (t->baseline != t->variant)
            assert_ok(verify(verifier, queue, program, 0) == MB_STATUS_OK, error);
    }
}

#define ALL_ZEROS "leaves output unwritten: out[0] keeps what the buffer held, as 5 of 8"

static void outputs_must_be_written(G_GNUC_UNUSED void **state)
{
    static const output_case cases[] = {
        {WRITE, WRITE, WRITE, .reason = NULL},
        {WRITE, WRITE, LAZY, .reason = ALL_ZEROS},
        {WRITE, LAZY, LAZY, .reason = ALL_ZEROS},
        {WRITE, WRITE, LAZY, ALL_ZEROS, "tolerance: 1.5"},
        {WRITE, WRITE, LAZY, NULL, "fill: zero"},
        {WRITE, WRITE, LAZY, NULL, "compare: false"},
        {WRITE, WRITE, LAZY, "seem unwritten", "fill: random, among: [7]"},
        {WRITE, WRITE, LAZY, ALL_ZEROS, "expect: in.txt"},
        {NO_REFERENCE, WRITE, LAZY, ALL_ZEROS, "expect: in.txt"},
        {NO_REFERENCE, INSIDE, INSIDE, NULL, "expect: in.txt"},
        {WRITE, WRITE, SHORT, .reason = "1 of 8 elements differ, and seem unwritten"},
        {CLEAR, CLEAR, IDLE, .reason = "as 8 of 8"},
        {INSIDE, INSIDE, INSIDE, .reason = NULL},
        {INSIDE, INSIDE, WRITE, .reason = NULL},
        {INSIDE, INSIDE, INSIDE_LAZY, .reason = "out[3] keeps what the buffer held, as 1 of 8"},
        {MIXED, MIXED, MIXED, .reason = NULL},
        {MIXED, MIXED, MIXED_LAZY, .reason = "out[0] keeps what the buffer held, as 3 of 8"},
        {ADD, ADD, LAZY, .reason = NULL},
        {WRITE, ADD, ADD, .reason = NULL},
        {WRITE, WRITE, ADD, .reason = "reads output before writing it"},
        {WRITE, WRITE, ADD, "reads output before writing it", "tolerance: 1.5"},
        {WRITE, WRITE, STALE, .reason = "reads output before writing it"},
        {STALE, STALE, STALE, .reason = NULL},
        {FLIP, FLIP, FLIP, .reason = NULL},
        {IDLE, IDLE, SPOIL, .reason = "in[1] is 4"},
    };
    run_cases("int", "int.cl", "", cases, G_N_ELEMENTS(cases));
}

static void tolerances_hide_nothing(G_GNUC_UNUSED void **state)
{
    static const output_case cases[] = {
        {WRITE, WRITE, LAZY, .reason = ALL_ZEROS},
        {WRITE, WRITE, LAZY, ALL_ZEROS, "tolerance: 1.5"},
        {WRITE, WRITE, ADD, "reads output before writing it", "relative_tolerance: 0.9"},
        {MIXED, MIXED, MIXED, NULL, "tolerance: 1.5"},
    };
    run_cases("float", "float.cl", "", cases, G_N_ELEMENTS(cases));
}

static void atomics_may_add_to_zeros(G_GNUC_UNUSED void **state)
{
    static const output_case cases[] = {
        {COUNT, COUNT, COUNT, .reason = NULL},
        {WRITE, WRITE, COUNT, .reason = NULL},
        {WRITE, WRITE, LARGEST, .reason = NULL},
        {LOCK, LOCK, LOCK, .reason = NULL},
        {WRITE, WRITE, LAZY, .reason = ALL_ZEROS},
        {WRITE, WRITE, COUNT_AND_LAZY, .reason = "out[6] keeps what the buffer held, as 2 of 8"},
    };
    run_cases("int", "atomics.cl", "#define ATOMICS 1\n", cases, G_N_ELEMENTS(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outputs_must_be_written),
        cmocka_unit_test(tolerances_hide_nothing),
        cmocka_unit_test(atomics_may_add_to_zeros),
    };
    mb_test_private_home();
    mb_test_write("in.txt", "0 3 0 0 5 2 0 0");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
