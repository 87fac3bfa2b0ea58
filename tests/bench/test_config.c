/* Configs and variants files are read as meant, and each mistake is named with its line. */
#include "bench/config/config.h"
#include "bench/config/variants.h"
#include "bench/config/yaml.h"
#include "bench/registry/workloads.h"
#include "engine/tune/space/space.h"
#include "tests/support/testing.h"

#include <string.h>

#define HEAD "workload: muca-ising2d\n"
#define SMALL HEAD "problem: {L: 8}\n"
#define PROBLEM "problem:\n  L: [8, 16, 32, 64]\n  walkers: 1000000\n"
#define REST "devices: [cpu]\nbudget: 90s\nsearch: random\ncoverage: false\n"
#define CLEAN HEAD PROBLEM REST

static mb_error error;

static const mb_setting *simulation(G_GNUC_UNUSED const mb_workload *workload)
{
    static const mb_setting settings[] = {
        {"beta", MB_REAL, "0.1..0.3 step 0.1", -9, 9, .list = true},
        {"error", MB_REAL, "0.5", .high = 1},
        {"weights_from", MB_PATH, .fallback = ""},
        {0},
    };
    return settings;
}

static mb_config *parse_with(const char *text, const char *set)
{
    char *sets[] = {(char *)set, NULL};
    mb_arguments arguments = {.sets = sets};
    return mb_config_parse("a.yaml", text, strlen(text), &arguments, simulation, &error);
}

static void assert_reads_as_clean(const char *bytes, size_t size)
{
    g_autoptr(mb_config) clean = parse_with(CLEAN, NULL);
    g_autoptr(mb_config) config = mb_config_parse("b", bytes, size, NULL, simulation, &error);
    if (!config || !json_equal(config->values, clean->values))
        fail_msg("%s\n%s", bytes, config ? "was misread" : error.text);
}

static void assert_value(const char *text, const char *set, const char *path, const char *expected)
{
    g_autoptr(mb_config) config = parse_with(text, set);
    assert_ok(config, error);
    g_auto(GStrv) keys = g_strsplit(path, ".", -1);
    const json_t *value = config->values;
    for (char **key = keys; *key; key++)
        value = json_object_get(value, *key);
    g_autofree char *got = mb_json_text(value);
    assert_string_equal(got, expected);
}

static void assert_refused(const char *text, const char *set, const char *message)
{
    g_autoptr(mb_config) config = parse_with(text, set);
    if (config)
        fail_msg("accepted: %.200s %s", text, set ? set : "");
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, message);
}

static void values_and_defaults_are_read(G_GNUC_UNUSED void **state)
{
    assert_value(CLEAN, NULL, "budget", "90.0");
    assert_value(CLEAN, NULL, "problem.L", "[8,16,32,64]");
    assert_value(CLEAN, NULL, "problem.walkers", "[1000000]");
    assert_value(CLEAN, NULL, "coverage", "false");
    assert_value(SMALL, NULL, "coverage", "true");
    assert_value(SMALL "devices: AMD_gpu, intel, 0,2", NULL, "devices",
                 "[\"amd-gpu\",\"intel\",\"0,2\"]");
    assert_value(SMALL, NULL, "problem.walkers", "[\"auto\"]");
    assert_value(SMALL, NULL, "simulation.beta", "[0.1,0.2,0.3]");
    assert_value(SMALL "simulation:\n  error: 0,25", NULL, "simulation.error", "0.25");
    assert_value(SMALL "simulation:\n  beta: 0,5, 0,75", NULL, "simulation.beta", "[0.5,0.75]");
    assert_value(SMALL "simulation:\n  weights_from: mes données/a b.dat", NULL,
                 "simulation.weights_from", "mes données/a b.dat");
    g_autoptr(mb_config) config = parse_with(CLEAN, "problem.rounds=10,7");
    assert_int_equal(json_array_size(config->problems), 8);
    assert_int_equal(mb_int(json_array_get(config->problems, 3), "L"), 16);
    assert_int_equal(mb_int(json_array_get(config->problems, 3), "rounds"), 7);
}

static void commas_in_lists_of_reals_are_never_guessed_at(G_GNUC_UNUSED void **state)
{
    static const char *const read[][2] = {
        {"0.4,0.5", "[0.4,0.5]"},
        {"0.5,1,2", "[0.5,1.0,2.0]"},
        {"1,2,3", "[1.0,2.0,3.0]"},
        {"1, 2", "[1.0,2.0]"},
        {"0.1,0.2, 0.3", "[0.1,0.2,0.3]"},
        {"0.1..0.2 step 0.1,1", "[0.1,0.2,1.0]"},
        {"[1,2]", "[1.0,2.0]"},
        {"[0.5,1,2]", "[0.5,1.0,2.0]"},
        {"0,5", "[0.5]"},
        {"1,05", "[1.05]"},
        {"0,5, 1, 1,5", "[0.5,1.0,1.5]"},
        {"1,1..1,2 step 0,1", "[1.1,1.2]"},
    };
    static const char *const ambiguous[] = {"1,2",   "1,2, 3",     "0.4, 0,5", "0,4,0,5",
                                            "[0,5]", "[1,2, 1,4]", "['1,2']",  "1,2..4 step 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(read); i++) {
        g_autofree char *set = g_strconcat("simulation.beta=", read[i][0], NULL);
        assert_value(SMALL, set, "simulation.beta", read[i][1]);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ambiguous); i++) {
        g_autofree char *text = g_strconcat(SMALL "simulation:\n  beta: ", ambiguous[i], NULL);
        assert_refused(text, NULL, "ambiguous");
    }
    const char *ising = "workload: ising2d\nproblem: {L: 8}\n";
    assert_value(ising, "problem.beta=0.25,0.5", "problem.beta", "[0.25,0.5]");
    assert_refused(ising, "problem.beta=1,2", "'1,2' is ambiguous");
}

static void ways_of_typing_give_one_result(G_GNUC_UNUSED void **state)
{
    static const char *const texts[] = {
        "\xEF\xBB\xBF" CLEAN,
        "# caf\xE9, in Windows-1252\n" CLEAN,
        "%YAML 1.1\n---\n" CLEAN "...\n",
        "---\n" CLEAN "---\n",
        "\t\n\t# a comment\n" CLEAN "knobs:\n#  lanes: 4\n\t",
        HEAD REST "problem:\n\xC2\xA0\xC2\xA0L:\xC2\xA0[8, 16, 32, 64]\n  walkers: 1e6",
        HEAD REST "problem:\n  L:\t['8', \"16\", 32.0, 0x40,]\t# sides\n  walkers: 1_000_000",
        HEAD REST "problem:\n  L:\n  - 8\n  - +16\n  - !!int 32\n  - 2^6\n  walkers: [1.0E+6]",
        HEAD REST "problem:\n  L: 8, 16, 32, 64\n  walkers: '1e6'",
        HEAD REST "problem: {l: 8..64 x2, Walkers: 1e6}",
        HEAD REST "problem: {L: [8 .. 16 step 8, 16 to 64 times 2], walkers: 1e6}",
        "x-l: &l [16, 32]\n" HEAD REST "problem: {L: [8, *l, 64], walkers: 1e6}",
        "common: &c {L: 4, walkers: 1e6}\n" HEAD REST "problem:\n  <<: *c\n  L: 8..64 *2",
        ".a: &a {walkers: 1e6}\n.b: &b {walkers: 2, L: 8..64x2}\n" HEAD REST
        "problem: {<<: [*a, *b]}",
        "Workload: MUCA_Ising2D\n" PROBLEM
        "devices: cpu\nbudget: 1m30s\nsearch: RANDOM\ncoverage: No",
        HEAD PROBLEM "devices: cpu\nbudget: 1,5 min\nsearch: [random]\ncoverage: 'off'",
        HEAD PROBLEM "devices: cpu\nbudget: 0:01:30\nsearch: >\n  random\ncoverage: FALSE",
        "{\n\t\"workload\": \"muca-ising2d\", \"devices\": [\"cpu\"], \"budget\": 90,\n"
        "\t\"search\": \"random\", \"coverage\": false,\n"
        "\t\"problem\": {\"L\": [8,16,32,64], \"walkers\": 1000000}}",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_reads_as_clean(texts[i], strlen(texts[i]));

    g_auto(GStrv) lines = g_strsplit(CLEAN, "\n", -1);
    g_autofree char *windows = g_strjoinv("\r\n", lines), *mac = g_strjoinv("\r", lines);
    gsize size = 0;
    g_autofree char *wide = g_convert(windows, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
    assert_reads_as_clean(windows, strlen(windows));
    assert_reads_as_clean(mac, strlen(mac));
    assert_reads_as_clean(wide, size);
}

static void mistakes_name_line_and_cause(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"", "a.yaml is empty"},
        {"# nothing\n---\n", "a.yaml is empty"},
        {"- a\n", "a.yaml:1: expected keys, not a list"},
        {HEAD "problem:\n\tL: 8\n", "a.yaml:3: this line is indented with a tab"},
        {HEAD "problem:\n  L: 8\n\twalkers: 4\n", "a.yaml:4: this line is indented with a tab"},
        {SMALL "---\n" SMALL, "a.yaml:3: a second document"},
        {SMALL "budget: 1m\nbudget: 2m", "a.yaml:4: duplicate key 'budget', first set on line 3"},
        {HEAD "problem: {L: 8, l: 16}", "a.yaml:2: duplicate key 'l'"},
        {SMALL "budgte: 1m", "a.yaml:3: unknown key 'budgte'. Did you mean 'budget'?"},
        {SMALL "budgt: &b 1m\nrun_deadline: *b", "Did you mean 'budget'?"},
        {"worklod: muca-ising2d", "Did you mean 'workload'?"},
        {"budget: 1m", "workload: this key is required"},
        {"workload: muca-ising", "a.yaml:1: workload: unknown value 'muca-ising'. Did you mean"},
        {HEAD "problem:\n  walker: 8", "a.yaml:3: unknown problem key 'walker'. Did you mean"},
        {SMALL "L: 8", "a.yaml:3: unknown key 'L'. It belongs under 'problem:'"},
        {HEAD "problem:\n  L: 8\n  budget: 1m", "a.yaml:4: unknown problem key 'budget'. It bel"},
        {HEAD "problem:\n  walkers: 8", "a.yaml:2: L: this key is required"},
        {HEAD "problem:\n  L:8", "space after the colon"},
        {SMALL "budget:3m\nsearch: random", "a.yaml:3: a key needs a colon and a space"},
        {HEAD "problem:\n  L: [8, 16\nbudget: 1m", "that starts on line 3"},
        {HEAD "problem:\n  L: [8, 15]", "a.yaml:3: L: "},
        {HEAD "problem:\n  L:\n   - 8\n   - 2", "a.yaml:5: L: 2 is out of range. Give an integer"},
        {HEAD "problem: {L: big}", "L: 'big' is not a whole number"},
        {HEAD "problem: {L: 8.5}", "L: '8.5' is not a whole number"},
        {HEAD "problem: {L: []}", "L: the value is missing"},
        {HEAD "problem: {L: {from: 8}}", "L: expected a value, not keys"},
        {HEAD "problem: {L: 8-64}", "'8-64' is ambiguous as a range"},
        {HEAD "problem: {L: 64..8}", "runs backwards"},
        {HEAD "problem: {L: 8..64 x1}", "never reaches its end"},
        {HEAD "problem: {L: 8, walkers: atuo}", "'atuo' is not 'auto'"},
        {HEAD "problem:\n  L: 8\n  walkers: 26,624", "a.yaml:4: walkers: '26,624' is ambiguous"},
        {HEAD "problem: {L: 8, walkers: 1.000}", "'1.000' is ambiguous"},
        {HEAD "problem: {L: 8, walkers: [1,024]}", "'024' is ambiguous"},
        {SMALL "budget:", "a.yaml:3: budget: the value is missing"},
        {SMALL "budget: [1m, 2m]", "expected one value, not a list"},
        {SMALL "budget: 1:30", "'1:30' is ambiguous"},
        {SMALL "budget: 0", "out of range"},
        {SMALL "coverage: maybe", "Write true or false"},
        {SMALL "simulation: {beta: [0,4, 0,5]}", "ambiguous"},
        {SMALL "knobs: {weights: imag2d}", "Did you mean 'image2d'?"},
        {SMALL "knobs: {workgroup: 4}", "Did you mean 'work_group'?"},
        {SMALL "knobs: {work_group: 0}", "work_group: 0 is out of range"},
        {SMALL "knobs: {histogram: global, copies: 4}", "'copies == 1 || histogram == local'"},
        {SMALL "devices: &a [*a]", "a.yaml:3: the alias *a is inside its own anchor"},
        {SMALL "devices: [amd-gup, any]", "a.yaml:3: devices: unknown selector 'amd-gup'. Did"},
        {SMALL "devices: *gpu", "has no anchor"},
        {SMALL "devices: \"a\\0b\"", "holds a NUL"},
        {SMALL "devices: !include x", "tag"},
        {SMALL "devices: a\x01", "a.yaml:3: control characters"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
    assert_null(mb_config_parse("a.yaml", CLEAN "\0x", sizeof CLEAN + 1, NULL, NULL, &error));
    assert_contains(error.text, "NUL");
}

static void limits_are_enforced(G_GNUC_UNUSED void **state)
{
    g_autofree char *brackets = g_strnfill(500000, '[');
    assert_refused(brackets, NULL, "nested deeper than the limit of 16");
    g_autoptr(GString) wide = g_string_new(".0: &0 x\n");
    g_autoptr(GString) deep = g_string_new(".0: &0 x\n");
    for (int i = 1; i < 40; i++) {
        g_string_append_printf(wide, ".%d: &%d [*%d, *%d, *%d]\n", i, i, i - 1, i - 1, i - 1);
        g_string_append_printf(deep, ".%d: &%d [*%d]\n", i, i, i - 1);
    }
    assert_refused(wide->str, NULL, "a.yaml:9: more than the limit of 10000 keys and values");
    assert_refused(deep->str, NULL, "nested deeper");
    assert_refused(SMALL, "problem.seed=1..4e9", "limit of 4096 values");
    assert_refused(SMALL, "problem.seed=1..1025", "limit of 1024 problems");
    assert_null(mb_config_read("/dev/zero", NULL, NULL, &error));
    assert_contains(error.text, "larger than the limit");
}

static void the_command_line_overrides_the_file(G_GNUC_UNUSED void **state)
{
    assert_value(CLEAN, "problem.L=[4, 6]", "problem.L", "[4,6]");
    assert_value(CLEAN, "problem.L=4", "problem.walkers", "[1000000]");
    assert_value(CLEAN, "budget = 1h", "budget", "3600.0");
    assert_value(CLEAN, "knobs.work_group=48", "knobs", "{\"work_group\":[48]}");
    assert_value(CLEAN, "knobs.work_group=20..200", "knobs.work_group", "[32,64,128]");
    assert_value(CLEAN, "simulation.weights_from=a: #b=c", "simulation.weights_from", "a: #b=c");
    assert_refused(CLEAN, "problem.L=7", "--set: L: ");
    assert_refused(CLEAN, "L=8", "--set: unknown key 'L'. It belongs under 'problem:'");
    assert_refused(CLEAN, "budget", "is not KEY=VALUE");
    assert_refused(CLEAN, "=1", "the key is missing");
    assert_refused(CLEAN, "budget.a=1", "'budget' has a value, not keys");

    char *sets[] = {"workload=muca-ising2d", "problem.L=8", "devices=gpu, any", NULL};
    mb_arguments arguments = {.sets = sets, .device = "Acme, Inc."};
    g_autoptr(mb_config) config = mb_config_read(NULL, &arguments, NULL, &error);
    assert_ok(config, error);
    g_autofree char *devices = mb_json_text(json_object_get(config->values, "devices"));
    assert_string_equal(devices, "[\"Acme, Inc.\"]");
}

static void problems_and_knobs_are_checked_against_the_device(G_GNUC_UNUSED void **state)
{
    mb_device device = {.type = MB_CPU, .global_bytes = 1 << 30, .max_alloc_bytes = 1 << 28};
    g_autoptr(mb_config) large = parse_with(HEAD "problem:\n L: 1024\n walkers: 1e6", NULL);
    assert_false(mb_config_fits(large, &device, &error));
    assert_int_equal(error.fault, MB_BAD_INPUT);
    assert_contains(error.text, "a.yaml:4: walkers: ");
    g_autoptr(mb_config) narrow = parse_with(SMALL "knobs: {lanes: 16, depth: 8}", NULL);
    assert_ok(mb_config_fits(narrow, &device, &error), error);
    device.type = MB_GPU;
    assert_false(mb_config_fits(narrow, &device, &error));
    assert_contains(error.text, "a.yaml:3: knobs: on a gpu");
}

static void shipped_files_are_valid(G_GNUC_UNUSED void **state)
{
    g_autoptr(GDir) folder = g_dir_open("configs", 0, NULL);
    size_t count = 0;
    for (const char *name = NULL; (name = g_dir_read_name(folder)); count++) {
        g_autofree char *path = g_build_filename("configs", name, NULL);
        g_autoptr(mb_config) config = mb_config_read(path, NULL, NULL, &error);
        assert_ok(config, error);
    }
    assert_true(count >= 6);
    for (const mb_workload *const *workload = mb_workloads; *workload; workload++) {
        json_auto_t *description = mb_variants_read(*workload, &error);
        assert_ok(description, error);
        json_auto_t *given = json_pack("{sisi}", "L", 16, "walkers", 4096);
        json_auto_t *facts = mb_settings_complete((*workload)->settings, given, &error);
        json_object_set_new(facts, "device", json_string("gpu"));
        g_autoptr(mb_space) space = mb_space_new(description, facts, &error);
        assert_ok(space, error);
    }
    assert_null(mb_config_read("amd", NULL, NULL, &error));
    assert_contains(error.text, "Did you mean configs/amd.yaml?");
}

static void variants_files_are_checked(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"knobs: {a: 1}", "version: this key is required"},
        {"version: 2\nknobs: {a: 1}", "v:1: version: 2 is out of range"},
        {"version: 1", "no knobs"},
        {"version: 1\nknobs: {a b: 1}", "cannot name a knob"},
        {"version: 1\nknobs: {a: [x, y]}\nstart: {gpu: [{a: z}]}", "v:3: a: unknown value 'z'"},
        {"version: 1\nknobs: {a: 1}\npairs: [a]", "exactly two"},
        {"version: 1\nknobs: {a: 1}\nconstraints:\n - !a", "in quotes"},
    };
    const mb_setting none[] = {{0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(mb_variants_parse("v", cases[i][0], none, &error));
        assert_contains(error.text, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_and_defaults_are_read),
        cmocka_unit_test(commas_in_lists_of_reals_are_never_guessed_at),
        cmocka_unit_test(ways_of_typing_give_one_result),
        cmocka_unit_test(mistakes_name_line_and_cause),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(the_command_line_overrides_the_file),
        cmocka_unit_test(problems_and_knobs_are_checked_against_the_device),
        cmocka_unit_test(shipped_files_are_valid),
        cmocka_unit_test(variants_files_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
