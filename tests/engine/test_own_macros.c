/* Knobs and keys must reach a user's kernel as what they are, or be refused. */
#include "engine/workload/knob_macros.h"
#include "tests/support/home.h"
#include "tests/support/own_kernel.h"
#include "tests/support/testing.h"

#include <string.h>

typedef struct {
    const char *sets, *source;
    const char *refusal; /* NULL if it is accepted */
} example;

static mb_error error;

/* The knob `group` and the key `n` are used in the launch. */
static void check(const example *examples, size_t count)
{
    for (const example *e = examples; e < examples + count; e++) {
        mb_test_write("own.cl", e->source);
        g_autoptr(mb_config) config = mb_test_own_config(e->sets, &error);
        if (config ? e->refusal != NULL : !e->refusal || !strstr(error.text, e->refusal))
            fail_msg("%s with %s: %s", e->source, e->sets, config ? "accepted" : error.text);
        assert_true(config || error.fault == MB_BAD_INPUT);
    }
}

#define FAST "kernel.knobs.fast=[0, 1]"

static void knobs_must_arrive(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"", "\n#ifndef group\n#define group 1\n#endif\nint a[group];",
         "own.yaml:5: kernel.knobs.group: own.cl:2: the source has the macro group, but is given "
         "GROUP"},
        {"", "#if Group > 4\n#endif\nint a[GROUP];", "has the macro Group"},
        {"", "#define group 4\nint a[group];", "in place of this line"},
        {"", "#define group GROUP\n#ifndef group\n#define group 1\n#endif\nint a[group];", NULL},
        {"", "#ifndef group\n#define group GROUP\n#endif\n", NULL},
        {"kernel.defines.group=group", "#ifndef group\n#define group 1\n#endif\nint a[group];",
         NULL},
        {"", "int group = get_group_id(0);", NULL},
        {"", "#define group get_group_id(0)\n", NULL},
        {"", "/* a\nb */ #define GROUP 4\nint a[GROUP];", "own.cl:2: this replaces the value"},
        {"", "#ifndef kernel_tuner\n#define GROUP 4\n#endif\n", "this replaces the value"},
        {"", "#undef GROUP\n#if GROUP\n#endif\n", "own.cl:1: this takes away the value"},
        {"", "int a[GROUP];\n#undef GROUP\n", NULL},
        {"", "#if !defined(GROUP)\n#define GROUP 4\n#endif\n", NULL},
        {"", "#ifdef STANDALONE\n#define GROUP 4\n#endif\n", NULL},
        {"", "#if GROUP > 4\n#undef GROUP\n#define GROUP 4\n#endif\nint a[GROUP];", NULL},
        {FAST, "#ifndef GROUP\n#define GROUP 4\n#define FAST 0\n#endif\nint a = FAST;", NULL},
        {FAST, "// FAST\n/* FAST */ constant char s[] = \"FAST\";", "this knob has no effect"},
        {FAST, "#ifndef FAST\n#define FAST 0\n#endif\n", "this knob has no effect"},
        {FAST, "#if 0\nint a = FAST;\n#endif\n", "this knob has no effect"},
        {FAST ";kernel.defines.QUICK=fast", "", "this knob has no effect"},
        {FAST ";kernel.knobs.m=[fast, slow];kernel.constraints=m == fast", "",
         "fast: this knob has no"},
        {FAST ";kernel.constraints=fast < 2", "#ifdef FAST\n#endif\n", "Test it with '#if FAST'"},
        {FAST ";kernel.constraints=fast < 2", "", NULL},
        {FAST ";kernel.arguments.slip.value=fast", "", NULL},
        {FAST ";kernel.defines.QUICK=fast", "int a = QUICK;", NULL},
        {FAST, "#ifdef cl_khr_fp64\n#elif FAST\n#endif\n", NULL},
        {FAST, "_Pragma(\"unroll FAST\")", NULL},
        {FAST, "#define A \\\r\n FAST\r\n", NULL},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void settings_must_arrive(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"", "#ifndef N\n#define N 64\n#endif\n", "problem.n: own.cl:1: the macro N does not get"},
        {"", "#ifndef N\n#define N 10\n#endif\n", NULL},
        {"problem.n=[10, 20]", "#ifndef N\n#define N 10\n#endif\n", "Add 'N: n' under `defines`"},
        {"", "#define factor 0.25f\n", "and remove this line"},
        {"", "#define N 3\n", NULL},
        {"kernel.defines.N=n", "#ifndef N\n#define N 64\n#endif\n", NULL},
        {"kernel.defines.N=n", "#define N 64\n", "kernel.defines.N: own.cl:1: this replaces"},
        {"kernel.defines.SIZE=n", "#if size\n#endif\n", "has the macro size, but is given SIZE"},
        {"problem.m=2;kernel.defines.M=m", "", "problem.m: this key has no effect"},
        {"problem.m=2;kernel.defines.M=m", "int a[M];", NULL},
    };
    check(examples, G_N_ELEMENTS(examples));
}

#define REAL "kernel.knobs.real=[float, double]"
#define SWITCH "kernel.knobs.on=[false, true]"
#define COMPARED "#if REAL == REAL_DOUBLE\n#endif\n"
#define NOT_TEXT "is a number that stands for a word"

static void words_are_only_compared(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {REAL, "int a = sizeof(REAL);", "own.cl:1: REAL " NOT_TEXT},
        {REAL, "int a = SIZE_OF(REAL);", NOT_TEXT},
        {REAL, COMPARED "int a = sizeof(REAL);", "own.cl:3: REAL " NOT_TEXT},
        {REAL, COMPARED "#define T REAL\nint a = sizeof(T);", "T " NOT_TEXT},
        {REAL, COMPARED "typedef REAL real;", NOT_TEXT},
        {REAL, COMPARED "int a = (REAL)-b;", NOT_TEXT},
        {REAL, COMPARED "int a = REAL(b);", NOT_TEXT},
        {REAL, "#if REAL == double\n#endif\n", "REAL is compared with double"},
        {REAL, "#if REAL == REAL_DUBLE\n#endif\n", "as in 'REAL == REAL_DOUBLE'"},
        {REAL, "#define DOUBLE 1\n#if DOUBLE != (REAL)\n#endif\n", "compared with DOUBLE"},
        {REAL, "#if REAL == 0\n#endif\n", "compared with 0"},
        {REAL, "#if REAL\n#endif\n", NOT_TEXT},
        {REAL, COMPARED "#ifdef REAL_FLOAT\n#endif\n", "REAL_FLOAT is defined in every variant"},
        {REAL, COMPARED "#define REAL_FLOAT 2\n", "REAL_FLOAT and REAL_DOUBLE get the same number"},
        {REAL, "#define REAL_FLOAT 0\n#define REAL_DOUBLE 1\n#if REAL\n#endif\n", NULL},
        {REAL, "#define REAL_FLOAT float\n#define REAL_DOUBLE double\nREAL a;", NULL},
        {REAL, "#if defined(REAL_FLOAT) && REAL == REAL_FLOAT\n#endif\n", NULL},
        {"kernel.knobs.on=yes", "#if ON\n#endif\n", NULL},
        {REAL, COMPARED "#if REAL == REAL_HALF\n#endif\n", NULL},
        {REAL, "int a = 4 * (REAL_DOUBLE == REAL) + 4;", NULL},
        {REAL, "switch (REAL) { case REAL_FLOAT: f(REAL); }", NULL},
        {REAL, "#define KIND (REAL)\nint a = KIND == REAL_FLOAT;", NULL},
        {SWITCH, "#if ON\nint a = 2 * ON;\n#endif\nif (ON) a++;", NULL},
        {SWITCH, "#if ON == 1 || ON == false\n#endif\n", NULL},
        {SWITCH, "#ifdef ON\n#endif\n", "Test it with '#if ON'"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void macros_do_not_collide(G_GNUC_UNUSED void **state)
{
    static const example examples[] = {
        {"kernel.knobs.k=[A, a]", "", "the word 'A' of k and the word 'a' of k would both be"},
        {REAL ";kernel.knobs.real_float=1", "", "and the knob real_float would both be"},
        {"kernel.knobs={a: [b_c], a_b: [c]}", "", "would both be the macro A_B_C"},
        {"kernel.knobs={a: 1, A: 2}", "", "duplicate key 'A'"},
        {REAL ";kernel.defines.REAL_FLOAT=2", "", "the word 'float' of real is this macro"},
        {"kernel.knobs.k=[no, off]", "", "'no' and 'off' would both be 0"},
        {"kernel.knobs.int=[min, max]", "", "INT_MIN, which is built in"},
        {"kernel.knobs.inline=[0, 1]", "#include \"kernels/common/vector.cl\"\n", "this replaces"},
    };
    check(examples, G_N_ELEMENTS(examples));
}

static void true_words_are_one(G_GNUC_UNUSED void **state)
{
    json_auto_t *knobs =
        json_pack("{s[ss] s[sss]}", "a", "false", "true", "b", "auto", "off", "on");
    g_autoptr(GString) options = g_string_new("");
    mb_define_words(options, knobs);
    assert_string_equal(options->str, " -DA_FALSE=0 -DA_TRUE=1 -DB_AUTO=3 -DB_OFF=0 -DB_ON=1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(knobs_must_arrive),       cmocka_unit_test(settings_must_arrive),
        cmocka_unit_test(words_are_only_compared), cmocka_unit_test(macros_do_not_collide),
        cmocka_unit_test(true_words_are_one),
    };
    mb_test_private_home();
    mb_test_own_kernel();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
