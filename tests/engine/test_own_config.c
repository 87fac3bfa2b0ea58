/* The description of a user's kernel: what it means, what is refused, and what its hash covers. */
#include "engine/custom_kernel/private.h"
#include "engine/device/source.h"
#include "engine/device/source_hash.h"
#include "tests/support/home.h"
#include "tests/support/own_kernel.h"
#include "tests/support/testing.h"

#include <glib/gstdio.h>
#include <string.h>

#define IN "kernel.arguments.in"
#define FROM(file) "problem.n=4;" IN "={type: int, count: n, file: " file "}"

static mb_error error;

static void assert_refused(const char *sets, const char *message)
{
    g_autoptr(mb_config) config = mb_test_own_config(sets, &error);
    if (config)
        fail_msg("accepted: %s", sets);
    assert_contains(error.text, message);
    assert_int_equal(error.fault, MB_BAD_INPUT);
}

static void slips_are_named(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"kernel.globl=n", "Did you mean 'global'"},
        {"updates=n", "It belongs under 'kernel:'"},
        {"kernel.budget=1s", "It belongs at the top level"},
        {"workload=ising2d", "either this or `kernel`"},
        {"kernel.file=absent.cl", "absent.cl: No such file"},
        {"kernel.file=.", "is a folder"},
        {"kernel.name=a-b", "cannot name a kernel"},
        {"kernel.unit=a b", "cannot name a unit"},
        {"kernel.options=-I.", "only -w"},
        {"kernel.options=-w -cl-std=CL2.0", "only -w"},
        {"kernel.global=[1, 1, 1, 1]", "at most 3 dimensions"},
        {"kernel.global=[n, n]", "own.yaml:7: local: it has 1 sizes"},
        {"kernel.global=n * grup", "kernel.global: 'n * grup': unknown name 'grup'"},
        {"kernel.global=n * factor", "problem.factor is not an integer"},
        {"kernel.updates=n * group", "it depends on group"},
        {"kernel.updates=1 / (n - 10)", "divides by zero"},
        {"kernel.updates=1,000", "ambiguous"},
        {"problem.n=0", "own.yaml:8: kernel.updates: 'n' is 0"},
        {"problem.n=1.5", "n is not an integer"},
        {"problem.factor=2,5", "may be one number or two"},
        {"problem.m=1", "problem.m: this key has no effect"},
        {"problem.walkers=auto", "List some counts"},
        {"problem.group=1", "own.yaml:5: group: formulas have this name"},
        {"kernel.knobs.unroll=[1, 2]", "Use the macro UNROLL in own.cl"},
        {"kernel.knobs.group=[1, wide]", "either integers or words"},
        {"kernel.constraints=group > 8", "no variant meets the constraint 'group > 8'"},
        {"kernel.constraints=[n > 1, grp > 8]", "kernel.constraints: 'grp > 8'"},
        {"kernel.defines.GROUP=2", "the knob group is this macro already"},
        {"kernel.arguments=[a, b]", "no dash in front"},
        {IN ".type=half", "unknown value 'half'"},
        {IN ".value=1", "exactly one of"},
        {IN ".count=group", "it depends on group"},
        {IN ".fill=zero", "own.yaml:10: low: it is for random values"},
        {IN ".file=x", "own.yaml:10: fill: the buffer is read from a file"},
        {IN ".among=[1]", "`among` lists the values"},
        {IN ".among=1,2", "among: '1,2' is ambiguous"},
        {IN ".low=10", "it is above `high`"},
        {IN ".high=2^31", "int cannot hold 2147483648"},
        {IN ".compare=no;" IN ".tolerance=1", "'compare: false'"},
        {"kernel.arguments.n.fill=random", "only for buffers"},
        {"kernel.arguments.n.value=-1", "uint cannot hold -1"},
        {"kernel.arguments.factor.value=1 / n", "drop the remainder"},
        {"kernel.arguments.factor.value=1e39", "float cannot hold"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], cases[i][1]);

    const char text[] =
        "kernel: {file: own.cl, name: scale, knobs: {a: 1}, global: a, updates: 1,\n"
        "         arguments: {out: {type: int, count: 1}}}";
    assert_null(mb_config_parse("a.yaml", text, strlen(text), NULL, NULL, &error));
    assert_contains(error.text, "a.yaml:2: nothing would check the results");
}

static void plans_follow_the_formulas(G_GNUC_UNUSED void **state)
{
    g_autoptr(mb_config) config = mb_test_own_config(
        "kernel.knobs.mode=off, Rows;kernel.defines={N: n * group, F: factor};problem.factor=2.0;"
        "kernel.global=[n, 3 + (mode == Rows)];kernel.local=[group, 3];kernel.options=-w;"
        "kernel.constraints=group < 8 || device == cpu",
        &error);
    assert_ok(config, error);
    const json_t *problem = json_array_get(config->problems, 0);
    mb_device device = {.type = MB_GPU, .max_group = 64, .local_bytes = 16};
    json_auto_t *knobs = json_pack("{si ss}", "group", 4, "mode", "Rows");
    mb_plan plan;
    assert_ok(mb_workload_plan(config->workload, problem, knobs, &device, &plan, &error), error);
    assert_string_equal(plan.options, "-cl-std=CL1.2 -w -DN=40 -DF=2.0 -DMODE_OFF=0 -DMODE_ROWS=2 "
                                      "-DGROUP=4 -DMODE=MODE_ROWS");
    json_auto_t *shape = mb_plan_shape(&plan);
    g_autofree char *sizes = mb_json_text(shape);
    assert_string_equal(sizes, "{\"global\":[12,6],\"local\":[4,3]}");
    assert_int_equal(plan.global, 72);

    json_object_set_new(knobs, "group", json_integer(8));
    assert_false(mb_workload_plan(config->workload, problem, knobs, &device, &plan, &error));
    assert_contains(error.text, "breaks the constraint");
    device.type = MB_CPU;
    assert_false(mb_workload_plan(config->workload, problem, knobs, &device, &plan, &error));
    assert_contains(error.text, "local memory too small: needs 32 bytes");
    assert_false(mb_config_fits(config, &device, &error));
    assert_contains(error.text, "own.yaml:10: kernel.arguments.in.count: too large");
}

static void assert_holds_the_four(const char *sets)
{
    static const int32_t four[] = {1, -2, 3000, 4};
    g_autoptr(mb_config) config = mb_test_own_config(sets, &error);
    assert_ok(config, error);
    const mb_scope scope = {.custom = config->custom,
                            .problem = json_array_get(config->problems, 0)};
    int32_t data[G_N_ELEMENTS(four)] = {0};
    assert_ok(mb_data_read(&scope, &config->custom->parameters[0], "file", data, &error), error);
    assert_memory_equal(data, four, sizeof four);
}

static void write_numpy(const char *path, const char *dtype)
{
    g_autoptr(GString) file = g_string_new_len("\x93NUMPY\1\0\x76\0", 10);
    g_autofree char *header =
        g_strdup_printf("{'descr': '%s', 'fortran_order': False, 'shape': (2, 2), }", dtype);
    g_string_append_printf(file, "%-117s\n", header);
    const int32_t values[] = {1, -2, 3000, 4};
    g_string_append_len(file, (const char *)values, sizeof values);
    assert_true(g_file_set_contents(path, file->str, (gssize)file->len, NULL));
    assert_true(g_file_set_contents("in.BIN", file->str + 128, 16, NULL));
}

static void data_files_are_read(G_GNUC_UNUSED void **state)
{
    mb_test_write("in-4.csv", "\xEF\xBB\xBF# a, title\r\n1;-2\r\n\r\n3.000000e+03,\t4 # end");
    write_numpy("in.npy", "<i4");
    write_numpy("real.npy", "<f4");
    assert_holds_the_four(FROM("in-$n.csv"));
    assert_holds_the_four(FROM("in.npy"));
    assert_holds_the_four(FROM("in.BIN"));
    static const char *const tables[] = {
        "Run 3\nx,y\n\"1\",\"-2\"\n\"3000\",\"4\"\n,\n",
        "1,−2 3000,4",
        "1,0;-2,0\r3000,0;4,0\r",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        mb_test_write("table.csv", tables[i]);
        assert_holds_the_four(FROM("table.csv"));
    }
    mb_test_write("table.csv", "one,-2\n3000,4\n");
    assert_refused(FROM("table.csv"), "Line 1 has a word, and was taken for a title");
    mb_test_write("table.csv", "1,-2\n#DIV/0!,0\n3000,4\n");
    assert_refused(FROM("table.csv"), "table.csv:2: '#DIV/0!'");

    assert_refused(FROM("real.npy"), "Save it with .astype('<i4'");
    assert_refused(FROM("in.BIN") ";problem.n=5",
                   "holds 4 values of the type int, and `count` is 5");
    assert_refused(FROM("in-$n.csv") ";problem.n=[4, 5]", "in-5.csv: No such file");
    mb_test_write("in.txt", "1 2\n3 4.5\n");
    assert_refused(FROM("in.txt"), "in.txt:2: '4.5'");
    mb_test_write("short.npy", "\x93NUMPY\1\1\xff\xff....");
    assert_refused(FROM("short.npy"), "not a NumPy file");
    assert_int_equal(g_rename("in.npy", "in.dat"), 0);
    assert_refused(FROM("in.dat"), "If it is binary");
}

enum { DRAWS = 6000 };

static void draw(const char *sets, void *elements)
{
    g_autoptr(mb_config) config = mb_test_own_config(sets, &error);
    assert_ok(config, error);
    const mb_scope scope = {.custom = config->custom,
                            .problem = json_array_get(config->problems, 0)};
    assert_true(mb_data_draw(&scope, &config->custom->parameters[0], elements, DRAWS, &error));
}

static void random_buffers_are_seeded_and_even(G_GNUC_UNUSED void **state)
{
    static int8_t first[DRAWS], again[DRAWS], other[DRAWS], signs[DRAWS];
    static float reals[DRAWS];
#define THREE IN "={type: char, count: n, fill: random, low: -1, high: 1}"
    draw(THREE, first);
    draw(THREE ";problem.seed=0", again);
    draw(THREE ";problem.seed=1", other);
    draw(IN "={type: char, count: n, fill: random, among: [-1, 1]}", signs);
    draw(IN ".type=float", reals);
    assert_memory_equal(first, again, DRAWS);
    assert_memory_not_equal(first, other, DRAWS);
    int pairs[9] = {0}, ups = 0, lower = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        assert_true(abs(first[i]) <= 1 && abs(signs[i]) == 1 && reals[i] >= 1 && reals[i] <= 9);
        pairs[3 * first[i] + first[(i + 1) % DRAWS] + 4]++;
        ups += signs[i] > 0;
        lower += reals[i] < 3;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        assert_in_range(pairs[i], DRAWS / 9 - 120, DRAWS / 9 + 120);
    assert_in_range(ups, DRAWS / 2 - 160, DRAWS / 2 + 160);
    assert_in_range(lower, DRAWS / 4 - 140, DRAWS / 4 + 140);
}

/* Whether the hash is one that has not come before. */
static bool is_new(GHashTable *seen, const char *sets)
{
    g_autoptr(mb_config) config = mb_test_own_config(sets, &error);
    assert_ok(config, error);
    g_autofree char *source = mb_workload_source(config->workload, &error);
    return g_hash_table_add(seen, mb_source_hash(source));
}

static void every_edit_changes_the_hash(G_GNUC_UNUSED void **state)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    assert_true(is_new(seen, ""));
    assert_false(is_new(seen, "budget=1s;knobs.group=8;problem.n=20;kernel.knobs.group=[4, 16]"));
    assert_false(is_new(seen, IN ".low=1")); /* an argument that is set keeps its place */
    static const char *const edits[] = {
        "kernel.name=plain",      "kernel.updates=2 * n", "kernel.global=n + 1",
        "kernel.defines.A=1",     IN ".high=8",           IN ".tolerance=1",
        "kernel.reference=scale", "kernel.options=-w",    "kernel.baseline.group=8"};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++)
        assert_true(is_new(seen, edits[i]));

    assert_int_equal(g_mkdir("sub", 0777), 0);
    mb_test_write("sub/main.cl", "#include \"../own.cl\"\n#include <deep.h>\n");
    mb_test_write("sub/deep.h", "#include \"../top.h\"\n#include \"main.cl\"\n");
    static const char *const files[] = {"top.h", "in.txt", "out.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        mb_test_write(files[i], "1 2 3 4");
    const char *sets =
        FROM("in.txt") ";kernel.file=sub/main.cl;kernel.arguments.out.expect=out.txt";
    assert_true(is_new(seen, sets));
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        assert_false(is_new(seen, sets));
        mb_test_write(files[i], "1 2 3 5");
        assert_true(is_new(seen, sets));
    }
}

static void no_include_is_left_to_the_driver(G_GNUC_UNUSED void **state)
{
    mb_test_write("lost.cl", "\n#include \"absent.h\"\n#include NAME\n");
    g_autofree char *here = g_get_current_dir();
    g_autofree char *source = mb_source_flatten_file(here, "lost.cl", &error);
    assert_ok(source, error);
    assert_contains(source, "\"lost.cl\"\n\n#error no such file");
    assert_null(strstr(source, "#include"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slips_are_named),
        cmocka_unit_test(plans_follow_the_formulas),
        cmocka_unit_test(data_files_are_read),
        cmocka_unit_test(random_buffers_are_seeded_and_even),
        cmocka_unit_test(every_edit_changes_the_hash),
        cmocka_unit_test(no_include_is_left_to_the_driver),
    };
    mb_test_private_home();
    mb_test_own_kernel();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
